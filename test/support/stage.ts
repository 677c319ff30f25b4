import { join } from 'node:path';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { ROOT } from '../../build/sources.ts';
import { type Actor, startAgent } from './actor.ts';
import { Cdp } from './cdp.ts';
import { Chrome, type ChromeOptions } from './chrome.ts';
import { Desktop } from './desktop.ts';
import { type Person, startPerson } from './person.ts';
import { eventually } from './processes.ts';
import { startRelay, type TestRelay } from './relay.ts';
import { Site } from './site.ts';

export const AGENT_BROWSER = join(ROOT, 'node_modules/agent-browser/bin/agent-browser.js');

/** These are granted from the start, to every agent. Any other `*.test` host is not. */
export const GRANTED_HOSTS = ['app.test', 'two.test', 'three.test'];

export interface StageOptions {
  relayEnv?: NodeJS.ProcessEnv;
  /** What the person does before the first test. */
  prepare?: (stage: Stage) => unknown;
  chrome?: ChromeOptions | ((relay: TestRelay) => ChromeOptions);
}

/** A person's whole set-up: a desktop, the relay, their Chrome with the extension, and web sites. */
export class Stage {
  desktop!: Desktop;
  relay!: TestRelay;
  person!: Person;
  chrome!: Chrome;
  site!: Site;
  readonly #parts: { dispose(): unknown }[] = [];

  async start({ relayEnv, chrome, prepare }: StageOptions = {}) {
    this.desktop = this.own(await new Desktop().start());
    this.site = this.own(await new Site().start());
    this.relay = this.own(await startRelay({ DISPLAY: this.desktop.display, ...relayEnv }));
    this.person = this.own(await startPerson(this.relay));
    for (const host of GRANTED_HOSTS) await this.person.call('sites.set', { host, level: 'act' });
    this.chrome = await this.startChrome(typeof chrome === 'function' ? chrome(this.relay) : chrome);
    await prepare?.(this);
    return this;
  }

  /** Another profile. It has connected when this resolves. */
  async startChrome(options?: ChromeOptions) {
    const before = await this.connectedProfiles();
    const chrome = this.own(await new Chrome(this.desktop, this.relay, options).start());
    await eventually(async () => (await this.connectedProfiles()) > before, 60_000);
    return chrome;
  }

  async connectedProfiles() {
    return (await this.status()).profiles.filter(({ connected }) => connected).length;
  }

  status() {
    return this.person.call('status');
  }

  /** Disposes of it with the stage. */
  own<Part extends { dispose(): unknown }>(part: Part): Part {
    this.#parts.push(part);
    return part;
  }

  async startAgent(options?: Parameters<typeof startAgent>[1]) {
    return this.own(withClients(await startAgent(this.relay, options), this.relay));
  }

  async dispose() {
    for (const part of this.#parts.reverse()) await part.dispose();
  }
}

/** Gives an agent each real client, connected as that agent. They are closed with it. */
function withClients(agent: Actor & { id: string }, relay: TestRelay) {
  const closers: (() => Promise<unknown>)[] = [];
  const dispose = agent.dispose.bind(agent);
  const env = { ...agent.env, AGENT_BROWSER_NO_VERSION_CHECK: '1', AGENT_BROWSER_SOCKET_DIR: relay.folder('sockets') };
  const daemons = new Set<string>();
  const agentBrowser = (args: string[]) => agent.run(process.execPath, [AGENT_BROWSER, ...args], { env });
  return Object.assign(agent, {
    async cdp(params?) {
      const cdp = await Cdp.connect(await agent.url(params));
      closers.push(() => cdp.close());
      return cdp;
    },
    async playwright(params?) {
      // Playwright's own folders would be in the test's temporary folder, which is not the agent's.
      const browser = await chromium.connectOverCDP(await agent.url(params), {
        artifactsDir: join(agent.env.TMPDIR, 'playwright'),
      });
      closers.push(() => browser.close());
      return browser.contexts()[0];
    },
    async puppeteer(params?) {
      const browser = await puppeteer.connect({ browserWSEndpoint: await agent.url(params), defaultViewport: null });
      closers.push(() => browser.disconnect());
      return browser;
    },
    /** One agent-browser command, with the flags that the skill teaches. It throws if the command fails. */
    async agentBrowser(...args: string[]) {
      const session = `s${agent.pid}`;
      const { url } = await agent.call('credentials');
      daemons.add(session);
      const { stdout, stderr, code } = await agentBrowser(['--session', session, '--pin-tab', '--cdp', url, ...args]);
      if (code !== 0) throw new Error(stdout + stderr);
      if (args[0] === 'close') daemons.delete(session);
      return stdout.trim();
    },
    async dispose() {
      for (const close of closers.splice(0)) await close();
      for (const session of daemons) await agentBrowser(['--session', session, 'close']);
      daemons.clear();
      await dispose();
    },
  });
}
