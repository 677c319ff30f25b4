import type { Tell } from '../channel.ts';
import type { PageMessage, ShimCommands } from '../messages.ts';

const MOST_KEPT = 32;
const KEPT_MS = 60_000;
const { now } = Date;

/** What is told while the debugger is away goes nowhere. So messages are numbered, and kept for a while to tell again. */
export class Outbox {
  readonly #script = Math.random().toString(36).slice(2);
  #kept: { message: PageMessage; number: number; toldAt: number }[] = [];
  #count = 0;

  constructor(private readonly send: Tell) {}

  readonly tell: Tell = (message) => {
    const number = ++this.#count;
    this.#kept = [...this.#keptSince(0).slice(1 - MOST_KEPT), { message, number, toldAt: now() }];
    this.send({ ...message, mark: { script: this.#script, number } });
  };

  readonly retell: ShimCommands['retell'] = (since) => {
    const script = this.#script;
    for (const { message, number } of this.#keptSince(since))
      this.send({ ...message, mark: { script, number, isRetold: true } });
    return { script, number: this.#count };
  };

  #keptSince(time: number) {
    return this.#kept.filter(({ toldAt }) => toldAt >= Math.max(time, now() - KEPT_MS));
  }
}
