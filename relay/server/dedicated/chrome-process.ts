import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { browserEnv } from '../desktop.ts';

const CLOSE_TIMEOUT_MS = 10_000;

type Commands = ProtocolMapping.Commands;

/** A Chrome of our own, reached through a pipe, so that it opens no port. It exits when the pipe closes. */
export class ChromeProcess {
  /** Resolves with the reason, for a browser that was not meant to end. */
  readonly exited: Promise<string>;
  readonly #child: ChildProcess;
  readonly #commands: Writable;
  readonly #repliesById = new Map<number, (failure?: string) => void>();
  #lastId = 0;

  constructor(executable: string, flags: string[]) {
    // In a group of its own, Ctrl-C in the relay's terminal does not end it before its cookies are written.
    this.#child = spawn(executable, ['--remote-debugging-pipe', ...flags], {
      env: browserEnv(),
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    const [, , complaints, commands, replies] = this.#child.stdio as unknown as [
      null,
      null,
      Readable,
      Writable,
      Readable,
    ];
    this.#commands = commands;
    for (const pipe of [commands, replies]) pipe.on('error', () => pipe.destroy());

    let lastComplaint = '';
    createInterface(complaints).on('line', (line) => {
      if (line.trim()) lastComplaint = line.slice(-300);
    });
    this.exited = new Promise((resolve) => {
      this.#child.once('error', (error) => resolve(error.message));
      this.#child.once('exit', (code, signal) => resolve(`it exited with ${code ?? signal} (${lastComplaint})`));
    });

    let rest = '';
    replies.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = (rest + chunk).split('\0');
      rest = messages.pop() ?? '';
      for (const { id, error } of messages.map((text) => JSON.parse(text))) this.#repliesById.get(id)?.(error?.message);
    });
  }

  /** Resolves with what went wrong, or with nothing. */
  send<M extends keyof Commands>(method: M, ...[params]: Commands[M]['paramsType']): Promise<string | undefined> {
    const id = ++this.#lastId;
    this.#commands.write(`${JSON.stringify({ id, method, params })}\0`);
    const reply = new Promise<string | undefined>((resolve) => this.#repliesById.set(id, resolve));
    return Promise.race([reply, this.exited]).finally(() => this.#repliesById.delete(id));
  }

  /** Asks first, as Chrome writes its newest cookies only on the way out. */
  async close(): Promise<void> {
    void this.send('Browser.close');
    const deadline = setTimeout(() => this.#child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
    await this.exited;
    clearTimeout(deadline);
  }
}
