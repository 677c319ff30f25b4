import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DIST } from '../../build/sources.ts';
import { findApp, withoutAgentMarkers } from '../../relay/protocol/apps.ts';
import { findBrowser } from '../../relay/protocol/find-browser.ts';
import { type Home, homeFromEnv } from '../../relay/protocol/home.ts';

import { eventually } from './processes.ts';

export const CLI = join(DIST, 'cli.cjs');

/** Keeps a test's browser off the network and away from the keychain. */
export const OFFLINE_FLAGS = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--password-store=basic',
  '--use-mock-keychain',
];

const INHERITED_NOT = /^(CHROME_RELAY_|XDG_|DISPLAY$|WAYLAND_DISPLAY$|DBUS_|ELECTRON_RUN_AS_NODE$)/;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The built relay, in a scratch home on a port of its own. */
export class TestRelay {
  /** A scratch folder, removed with the relay. `HOME` is inside it. */
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'relay-')));
  /** Points any command at this relay. It holds no agent's marker, and no display unless one was given. */
  readonly env: NodeJS.ProcessEnv;
  readonly home: Home;
  readonly origin: string;
  #process?: ChildProcess;

  constructor(
    readonly port: number,
    env: NodeJS.ProcessEnv = {},
  ) {
    const inherited = Object.entries(withoutAgentMarkers(process.env)).filter(([name]) => !INHERITED_NOT.test(name));
    const HOME = this.folder('home');
    const browser = join(this.dir, 'offline-browser');
    const command = [findBrowser(), ...OFFLINE_FLAGS].map((word) => `'${word}'`).join(' ');
    writeFileSync(browser, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    this.env = {
      ...Object.fromEntries(inherited),
      HOME,
      CHROME_RELAY_HOME: join(HOME, '.chrome-relay'),
      CHROME_RELAY_PORT: String(port),
      CHROME_RELAY_BROWSER: browser,
      ...env,
    };
    this.home = homeFromEnv(this.env);
    this.origin = `http://127.0.0.1:${port}`;
  }

  get pid() {
    return this.#process?.pid;
  }

  /** A folder inside the scratch folder. */
  folder(name: string): string {
    mkdirSync(join(this.dir, name), { recursive: true });
    return join(this.dir, name);
  }

  /** The environment of an agent's shell. */
  agentEnv(appKey = 'claude', session: string = randomUUID()): NodeJS.ProcessEnv {
    const app = findApp(appKey);
    if (!app) throw new Error(`No app is called ${appKey}.`);
    const { markers, sessionVariable } = app;
    return { ...this.env, [markers[0]]: '1', ...(sessionVariable && { [sessionVariable]: session }) };
  }

  log(): string {
    return existsSync(this.home.logFile) ? readFileSync(this.home.logFile, 'utf8') : '';
  }

  /** Resolves once it listens, and rejects with its output if it exits first. */
  async start(): Promise<void> {
    const child = spawn(process.execPath, [CLI, 'serve'], {
      env: this.env,
      cwd: this.dir,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = '';
    await new Promise<void>((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (chunk) => {
          output += chunk;
          if (output.includes('is listening on')) resolve();
        });
      }
      child.once('close', (code) => reject(new Error(`The relay exited with ${code}: ${output}`)));
    });
    this.#process = child;
  }

  /** Resolves with the exit code once it has exited. */
  async exited(): Promise<number | null> {
    const child = this.#process;
    if (child && child.exitCode === null && child.signalCode === null) await once(child, 'exit');
    return child?.exitCode ?? null;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.#process?.kill(signal);
    return this.exited();
  }

  kill(): Promise<number | null> {
    return this.stop('SIGKILL');
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async dispose(): Promise<void> {
    await this.stop();
    // A killed browser's helpers go on writing for a moment, and `rmSync` lists a folder only once.
    await eventually(() => rmSync(this.dir, { recursive: true, force: true }) ?? true);
  }
}

/** A relay that is not started yet. */
export async function prepareRelay(env?: NodeJS.ProcessEnv): Promise<TestRelay> {
  return new TestRelay(await freePort(), env);
}

export async function startRelay(env?: NodeJS.ProcessEnv): Promise<TestRelay> {
  const relay = await prepareRelay(env);
  await relay.start();
  return relay;
}
