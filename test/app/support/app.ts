import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import { DIST, ROOT } from '../../../build/sources.ts';
import { eventually } from '../../support/processes.ts';

/** With `ELECTRON_OVERRIDE_DIST_PATH` set there is always a path, so a wrong one fails the tests. */
export const ELECTRON = spawnSync(process.execPath, ['-p', "require('electron')"], { cwd: ROOT, timeout: 300_000 })
  .stdout.toString()
  .match(/^\/.+/m)?.[0];

export const NO_ELECTRON = 'Electron could not be downloaded, and ELECTRON_OVERRIDE_DIST_PATH names no copy';

export const ELECTRON_FLAGS = ['--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

/** The real app from `dist/app`. */
export class App {
  electron!: ElectronApplication;
  popover!: Page;
  /** What its views threw or logged as errors, which includes every breach of the content policy. */
  readonly errors: string[] = [];

  async start(env: NodeJS.ProcessEnv, flags: string[] = []) {
    const args = ['-r', join(ROOT, 'test/app/support/observe.cjs'), join(DIST, 'app'), ...ELECTRON_FLAGS, ...flags];
    this.electron = await _electron.launch({ executablePath: ELECTRON, args, env, timeout: 60_000 });
    const context = this.electron.context();
    context.on('weberror', (error) => this.errors.push(String(error.error())));
    context.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    this.popover = await this.#view('#popover');
    return this;
  }

  #view(hash: string) {
    return eventually(() => this.electron.windows().find((page) => page.url().endsWith(hash)));
  }

  async tray() {
    const { icon, toolTip, menu } = await this.electron.evaluate(() => ({
      ...globalThis.tray,
      menu: globalThis.tray.menu.items.map(({ label }) => label).filter(Boolean),
    }));
    return { icon: basename(icon, '.png'), toolTip, menu };
  }

  /** Chooses an item of the tray's menu once it is there, through any submenus. */
  choose(...labels: string[]) {
    const click = (_, path) => {
      const item = path.reduce((parent, label) => parent?.submenu.items.find((child) => child.label === label), {
        submenu: globalThis.tray.menu,
      });
      item?.click();
      return Boolean(item);
    };
    return eventually(() => this.electron.evaluate(click, labels));
  }

  isPopoverOpen() {
    return this.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().some((view) => view.webContents.getURL().endsWith('#popover') && view.isFocused()),
    );
  }

  async openPopover() {
    await this.choose('Show Requests and Agents');
    await eventually(() => this.isPopoverOpen());
    return this.popover;
  }

  async closePopover() {
    await this.popover.keyboard.press('Escape');
    await eventually(async () => !(await this.isPopoverOpen()));
  }

  async openPage(name: string) {
    await this.choose(name === 'Settings' ? 'Settings…' : name);
    const window = await this.window();
    await window.getByRole('heading', { name, level: 1 }).waitFor();
    return window;
  }

  async window() {
    const window = await this.#view('#window');
    const isInFront = ({ BrowserWindow }) => BrowserWindow.getFocusedWindow()?.webContents.getURL().endsWith('#window');
    await eventually(() => this.electron.evaluate(isInFront));
    return window;
  }

  async closeWindow() {
    for (const page of this.electron.windows()) if (page !== this.popover) await page.close();
  }

  /** Stands in for the person in the system's next file dialogs. */
  pickFile(path: string) {
    return this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  }

  dispose() {
    return this.electron?.close();
  }
}
