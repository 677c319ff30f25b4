import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { eventually, run, stop } from './processes.ts';

/** A display of the test's own, with a window manager that decides about focus as a real one does. */
export class Desktop {
  display = '';
  readonly #dir = mkdtempSync(join(tmpdir(), 'desktop-'));
  readonly #children: ChildProcess[] = [];

  get env() {
    return { PATH: process.env.PATH, HOME: this.#dir, DISPLAY: this.display, LANG: 'C.UTF-8' };
  }

  async start() {
    const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp', '-noreset'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.#children.push(xvfb);
    this.display = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
    this.spawn('openbox');
    await eventually(async () => (await this.run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')).includes('window id'));
    return this;
  }

  spawn(command: string, ...args: string[]) {
    const child = spawn(command, args, { env: this.env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.#children.push(child);
    return child;
  }

  async run(command: string, ...args: string[]) {
    return (await run(command, args, { env: this.env })).stdout.trim();
  }

  activeWindow() {
    return this.run('xdotool', 'getactivewindow');
  }

  /** The ids of the windows that the window manager knows, which include every dialog. */
  async windows() {
    return (await this.run('xprop', '-root', '_NET_CLIENT_LIST')).match(/0x[0-9a-f]+/g) ?? [];
  }

  /** Opens a terminal in front, as the window that the person is working in. */
  async openEditor() {
    const file = join(this.#dir, `typed-${this.#children.length}`);
    const xterm = this.spawn('xterm', '-T', file, '-e', `stty -icanon; cat > ${file}`);
    const id = await eventually(() => this.run('xdotool', 'search', '--name', file));
    await eventually(() => existsSync(file));
    const activate = () =>
      eventually(async () => (await this.run('xdotool', 'windowactivate', id, 'getactivewindow')) === id);
    await activate();
    return {
      id,
      activate,
      type: (text: string, delayMs = 20) => this.run('xdotool', 'type', '--delay', String(delayMs), text),
      text: () => readFileSync(file, 'utf8'),
      close: () => stop(xterm),
    };
  }

  /** Records every window that becomes active from now on, however briefly. */
  async watchFocus() {
    const spy = this.spawn('xprop', '-root', '-spy', '_NET_ACTIVE_WINDOW');
    const lines = createInterface(spy.stdout);
    let [current] = await once(lines, 'line');
    const changes: string[] = [];
    lines.on('line', (line) => {
      if (line !== current) changes.push(line);
      current = line;
    });
    return { changes, stop: () => stop(spy) };
  }

  async setClipboard(text: string) {
    this.spawn('xclip', '-selection', 'clipboard', '-quiet').stdin.end(text);
    await eventually(async () => (await this.clipboard()) === text);
  }

  clipboard() {
    return this.run('xclip', '-selection', 'clipboard', '-out');
  }

  async dispose() {
    for (const child of this.#children.reverse()) await stop(child);
    rmSync(this.#dir, { recursive: true, force: true });
  }
}
