import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { DIST } from '../../build/sources.ts';
import type { Ran } from '../support/actor.ts';
import { CLI, prepareRelay, type TestRelay } from '../support/relay.ts';

/** These would lead an installation out of its scratch home. */
const NO_OTHER_HOMES = { CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined };

/** An empty home folder and a free port, on which nothing is installed yet. */
export class Machine {
  readonly shim: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(readonly relay: TestRelay) {
    this.env = relay.env;
    this.shim = join(relay.home.dir, 'bin/chrome-relay');
  }

  static async create(env?: NodeJS.ProcessEnv): Promise<Machine> {
    return new Machine(await prepareRelay({ ...NO_OTHER_HOMES, ...env }));
  }

  path(name = ''): string {
    return join(this.env.HOME, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  /** Everything in the home folder, folders included. */
  entries(): string[] {
    const found = readdirSync(this.path(), { recursive: true, withFileTypes: true });
    return found.map((entry) => relative(this.path(), join(entry.parentPath, entry.name))).sort();
  }

  run(command: string, args: string[], { env = {}, cwd = this.relay.dir } = {}): Promise<Ran> {
    return new Promise((resolve) => {
      const options = { env: { ...this.env, ...env }, cwd };
      const child = execFile(command, args, options, (_error, stdout, stderr) =>
        resolve({ stdout, stderr, code: child.exitCode }),
      );
      child.stdin?.end();
    });
  }

  /** The checkout's command. */
  cli(...args: string[]): Promise<Ran> {
    return this.run(process.execPath, [CLI, ...args]);
  }

  /** Fails the test unless the command succeeds. */
  async json(...args: string[]) {
    return JSON.parse(succeeded(await this.cli(...args, '--json')));
  }

  /** What `/health` says, or nothing while no relay answers. Unlike a command, this starts none. */
  health() {
    return fetch(`${this.relay.origin}/health`, { headers: { connection: 'close' } }).then(
      (response) => response.json(),
      () => undefined,
    );
  }

  /** Writes the build to a folder of its own as if it were other code, and returns its command. */
  otherBuild(build: string): string {
    const folder = this.relay.folder('other-build');
    const current = readFileSync(join(DIST, 'extension/build.txt'), 'utf8').trim();
    cpSync(join(DIST, 'extension'), join(folder, 'extension'), { recursive: true });
    const stamped = [
      ...readdirSync(DIST).filter((name) => name.endsWith('.cjs')),
      'extension/build.txt',
      'extension/worker.js',
    ];
    for (const name of stamped) {
      writeFileSync(join(folder, name), readFileSync(join(DIST, name), 'utf8').replaceAll(current, build));
    }
    return join(folder, 'cli.cjs');
  }

  async dispose(): Promise<void> {
    await this.cli('stop');
    await this.relay.dispose();
  }
}

export function succeeded({ code, stdout, stderr }: Ran): string {
  if (code !== 0) throw new Error(`The command exited with ${code}:\n${stdout}\n${stderr}`);
  return stdout;
}
