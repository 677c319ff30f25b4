import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST } from '../../build/sources.ts';
import { findBrowser } from '../../relay/protocol/find-browser.ts';
import { EXTENSION_ID, PAIRING_FILE } from '../../relay/protocol/pairing.ts';
import { ensureSecrets } from '../../relay/protocol/secrets.ts';
import { Cdp } from './cdp.ts';
import type { Desktop } from './desktop.ts';
import { eventually, stop } from './processes.ts';
import { OFFLINE_FLAGS, type TestRelay } from './relay.ts';

export interface ChromeOptions {
  /** Its data folder's name. The same name is the same profile. */
  name?: string;
  /** The folders of the extensions to load, in place of a paired copy of ours alone. */
  extensions?: string[];
  flags?: string[];
  preferences?: object;
}

/** A copy of the built extension that is paired with this relay. */
export function pairedExtension(relay: TestRelay) {
  const dir = join(relay.dir, 'paired-extension');
  if (existsSync(dir)) return dir;
  cpSync(join(DIST, 'extension'), dir, { recursive: true });
  writeFileSync(
    join(dir, PAIRING_FILE),
    JSON.stringify({ port: relay.port, secret: ensureSecrets(relay.home).pairing }),
  );
  return dir;
}

/**
 * The person's Chrome: headed, with none of the flags by which test tools switch background throttling off. The test
 * plays the person through its debugging port, and never attaches to an agent's tab that way.
 */
export class Chrome {
  cdp!: Cdp;
  /** Chrome's own DevTools address. */
  endpoint = '';
  readonly dir: string;
  #process!: ChildProcess;

  constructor(
    private readonly desktop: Desktop,
    private readonly relay: TestRelay,
    private readonly options: ChromeOptions = {},
  ) {
    this.dir = relay.folder(options.name ?? 'chrome');
    // "Ask where to save each file" makes any download that reaches Chrome open a native dialog.
    const preferences = {
      download: { prompt_for_download: true },
      extensions: { ui: { developer_mode: true } },
      ...options.preferences,
    };
    mkdirSync(join(this.dir, 'Default'), { recursive: true });
    writeFileSync(join(this.dir, 'Default/Preferences'), JSON.stringify(preferences));
  }

  get pid() {
    return this.#process.pid;
  }

  async start(moreFlags = ['about:blank']) {
    const { extensions = [pairedExtension(this.relay)], flags = [] } = this.options;
    const portFile = join(this.dir, 'DevToolsActivePort');
    rmSync(portFile, { force: true });
    const args = [
      ...OFFLINE_FLAGS,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...[
        '--no-first-run',
        '--no-default-browser-check',
        '--disable-gpu',
        '--window-size=1100,800',
        '--remote-debugging-port=0',
      ],
      // Parts of Chrome's own interface that each cost a process at start-up, and that no test looks at.
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI',
      `--user-data-dir=${this.dir}`,
      `--load-extension=${extensions.join(',')}`,
      ...flags,
      ...moreFlags,
    ];
    const env = { ...this.desktop.env, HOME: this.relay.env.HOME };
    this.#process = spawn(findBrowser(), args, { env, stdio: 'ignore' });
    const [port, path] = await eventually(() => /^(\d+)\n(.+)/.exec(readFileSync(portFile, 'utf8'))?.slice(1), 60_000);
    this.endpoint = `ws://127.0.0.1:${port}${path}`;
    this.cdp = await Cdp.connect(this.endpoint);
    return this;
  }

  /** Opens a tab of the person's own, in front. */
  open(url: string) {
    return this.cdp.open(url);
  }

  async worker() {
    const isOurs = ({ type, url }) => type === 'service_worker' && url.includes(EXTENSION_ID);
    return eventually(async () => (await this.cdp.send('Target.getTargets')).targetInfos.find(isOurs));
  }

  /** Runs a function in our extension's worker, where it can ask Chrome about tabs, groups and windows. */
  async inExtension(code, ...args) {
    const worker = await this.cdp.attach((await this.worker()).targetId);
    try {
      await worker.waitFor('Boolean(globalThis.chrome?.tabs)');
      return await worker.evaluate(`(${code})(...${JSON.stringify(args)})`);
    } finally {
      await this.cdp.send('Target.detachFromTarget', { sessionId: worker.sessionId });
    }
  }

  /** Events often pass the debugger's replies on their way to an extension. This makes them do so until it is undone. */
  async delayReplies(ms: number) {
    await this.inExtension((ms) => {
      globalThis.sendPromptly = chrome.debugger.sendCommand;
      const late = () => new Promise((resolve) => setTimeout(resolve, ms));
      chrome.debugger.sendCommand = (...args) => globalThis.sendPromptly(...args).finally(late);
    }, ms);
    return () => this.inExtension(() => void Object.assign(chrome.debugger, { sendCommand: globalThis.sendPromptly }));
  }

  tabs() {
    return this.inExtension(() => chrome.tabs.query({}));
  }

  groups() {
    return this.inExtension(() => chrome.tabGroups.query({}));
  }

  /** The tabs in a group, which in most tests are the agents' and the spare. */
  async groupedTabs() {
    return (await this.tabs()).filter(({ groupId }) => groupId !== -1);
  }

  async activeTab() {
    return (await this.tabs()).find(({ active }) => active);
  }

  /** Records every tab that comes to the front from now on, however briefly. Read it before the worker stops. */
  async watchTabs() {
    await this.inExtension(() => {
      if (!globalThis.fronted) chrome.tabs.onActivated.addListener(({ tabId }) => globalThis.fronted.push(tabId));
      globalThis.fronted = [];
    });
    return () => this.inExtension(() => globalThis.fronted);
  }

  /** Presses Cancel on the debugging bar, by keyboard: F6 reaches the bar, whose first button that is. */
  async cancelDebugging(hasWorked: () => Promise<boolean>) {
    const window = await this.desktop.run('xdotool', 'search', '--onlyvisible', '--pid', String(this.pid));
    await this.desktop.run('xdotool', 'windowactivate', '--sync', window);
    await eventually(async () => {
      await this.desktop.run('xdotool', 'key', 'alt+shift+a', 'space');
      return hasWorked();
    });
  }

  async stopWorker() {
    await this.cdp.send('Target.closeTarget', { targetId: (await this.worker()).targetId });
  }

  /** Quits as the person would, so that the session is saved. */
  async quit() {
    const exited = once(this.#process, 'exit');
    this.cdp.socket.send(JSON.stringify({ id: 0, method: 'Browser.close' }));
    await exited;
  }

  dispose() {
    return stop(this.#process, 'SIGKILL');
  }
}
