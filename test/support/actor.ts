import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { ROOT } from '../../build/sources.ts';
import type { ConnectOptions } from '../../relay/client/relay-client.ts';
import type { ControlMethod, ControlParams, ControlResult } from '../../relay/protocol/control.ts';
import { CLI, type TestRelay } from './relay.ts';

export interface ActorOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Gives it a pseudo-terminal. */
  terminal?: boolean;
  connect?: ConnectOptions;
  /** The command that runs its script. */
  runtime?: string[];
}

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
  /** False takes the command away from the actor's terminal. */
  terminal?: boolean;
}

export interface Ran {
  stdout: string;
  stderr: string;
  code: number | null;
}

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * A process that calls the relay for a test. It is no descendant of the test runner, so the relay sees it the same
 * whether a person or an agent runs the tests. After `call('watch')` it emits `state`, `notice` and `close`.
 */
export class Actor extends EventEmitter {
  pid = 0;
  env: NodeJS.ProcessEnv = {};
  cwd = '';
  #socket!: Socket;
  #port?: Promise<number>;
  #lastId = 0;
  readonly #waitingById = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();

  async start(relay: TestRelay, { env = relay.env, cwd = relay.dir, ...options }: ActorOptions = {}): Promise<this> {
    Object.assign(this, { env, cwd });
    const script = join(relay.dir, 'actor.cjs');
    const entryPoints = [join(ROOT, 'test/support/actor-process.ts')];
    if (!existsSync(script)) buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node' });
    const ACTOR_SOCKET = join(mkdtempSync(join(relay.dir, 'a')), 's');
    const server = createServer().listen(ACTOR_SOCKET);

    const command = [...(options.runtime ?? [process.execPath]), script].map(quote).join(' ');
    const onTerminal =
      process.platform === 'darwin' ? `script -q /dev/null ${command}` : `script -qc ${quote(command)} /dev/null`;
    // The shell exits at once, which leaves the actor an orphan.
    const shell = spawn('/bin/sh', ['-c', `${options.terminal ? onTerminal : command} &`], {
      env: { ...env, SHELL: '/bin/sh', ACTOR_SOCKET, ACTOR_OPTIONS: JSON.stringify(options.connect ?? {}) },
      cwd,
      detached: true,
      stdio: 'ignore',
    });
    const connected = once(server, 'connection', { signal: AbortSignal.timeout(60_000) });
    [[this.#socket]] = await Promise.all([connected, once(shell, 'exit')]).finally(() => server.close());

    createInterface(this.#socket)
      .on('line', (line) => this.#receive(JSON.parse(line)))
      .on('error', () => this.#socket.destroy());
    this.#socket.once('close', () => {
      for (const { reject } of this.#waitingById.values()) reject(new Error('The actor has exited.'));
    });
    [this.pid] = await once(this, 'pid');
    return this;
  }

  /** A control call. It reconnects after the relay restarts. */
  call<M extends ControlMethod>(method: M, params = {} as ControlParams<M>, { signal }: { signal?: AbortSignal } = {}) {
    const reply = this.#ask<ControlResult<M>>('call', { method, params });
    const id = this.#lastId;
    signal?.addEventListener('abort', () => this.#ask('cancel', { id }));
    return reply;
  }

  /** Runs a program as its child. Whatever the exit code, it resolves. */
  run(command: string, args: string[] = [], options: RunOptions = {}): Promise<Ran> {
    return this.#ask('run', { command, args, ...options });
  }

  /** Runs `chrome-relay`. */
  cli(...args: string[]): Promise<Ran> {
    return this.run(process.execPath, [CLI, ...args]);
  }

  /** The same address by way of this process, so that a client inside the test counts as this actor. */
  async through(url: string): Promise<string> {
    this.#port ??= this.#ask('forward', {});
    const address = new URL(url);
    address.port = String(await this.#port);
    return address.href;
  }

  /** Its DevTools URL, for a client inside the test. A program that it runs needs only `call('credentials')`. */
  async url(params: ControlParams<'credentials'> = {}): Promise<string> {
    return this.through((await this.call('credentials', params)).url);
  }

  /** Ends the process, and the programs that it is running. */
  async dispose(): Promise<void> {
    if (!this.#socket.closed) await new Promise((resolve) => this.#socket.end().once('close', resolve));
  }

  #ask<Result>(operation: string, input: object): Promise<Result> {
    const id = ++this.#lastId;
    if (!this.#socket.writable) return Promise.reject(new Error('The actor has exited.'));
    this.#socket.write(`${JSON.stringify({ id, operation, input })}\n`);
    return new Promise((resolve, reject) => this.#waitingById.set(id, { resolve, reject }));
  }

  #receive({ id, result, error, event, data }): void {
    if (event) this.emit(event, data);
    else if (error) this.#waitingById.get(id)?.reject(Object.assign(new Error(error.message), error));
    else this.#waitingById.get(id)?.resolve(result);
    this.#waitingById.delete(id);
  }
}

/** An agent's shell: an app's markers, a session, and a project and a temporary folder of its own. */
export async function startAgent(relay: TestRelay, options: { app?: string; session?: string } & ActorOptions = {}) {
  const own = () => mkdtempSync(join(relay.folder('agents'), 'work-'));
  const env = { ...relay.agentEnv(options.app, options.session), TMPDIR: own(), ...options.env };
  const agent = await new Actor().start(relay, { ...options, cwd: options.cwd ?? own(), env });
  return Object.assign(agent, { id: (await agent.call('whoami')).agent as string });
}
