import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, run, stop } from '../../support/processes.ts';

/** A real notification daemon, set to render markup as most desktops do. */
export class Dunst {
  #process!: ChildProcess;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  async start() {
    const config = join(this.env.HOME, 'dunstrc');
    writeFileSync(
      config,
      '[global]\nmarkup = full\norigin = bottom-left\nstack_duplicates = false\nformat = "%s|%b"\n',
    );
    this.#process = spawn('dunst', ['-config', config], { env: this.env, stdio: 'ignore' });
    await eventually(() => this.#control('count', 'displayed'));
    return this;
  }

  async #control(...args: string[]) {
    return (await run('dunstctl', args, { env: this.env })).stdout.trim();
  }

  async count() {
    return Number(await this.#control('count', 'displayed'));
  }

  /** Waits for a notification, then clears the screen. Gives what was on it as dunst's markup, `title|body`. */
  async take(): Promise<string[]> {
    const count = await eventually(() => this.count());
    await this.clear();
    const [newestFirst] = JSON.parse(await this.#control('history')).data;
    return newestFirst.slice(0, count).map(({ message }) => message.data);
  }

  async click() {
    await eventually(() => this.count());
    await this.#control('action', '0');
    await this.#control('close');
  }

  clear() {
    return this.#control('close-all');
  }

  dispose() {
    return stop(this.#process);
  }
}
