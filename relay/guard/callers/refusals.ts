import { EventEmitter } from 'node:events';
import type { Grounds } from '../../protocol/errors/callers.ts';
import type { RelayError } from '../../protocol/errors/relay-error.ts';
import type { Refusal } from '../../protocol/state.ts';

const MAX_KEPT = 20;
const KEPT_MS = 3_600_000;
const MAX_CALLER_LENGTH = 100;
const MAX_NOTICES_PER_MINUTE = 10;

/** Who was turned away in the last hour, for the person to see. Repeats merge, and are announced once. */
export class Refusals extends EventEmitter<{ change: []; first: [Refusal]; notice: [Refusal] }> {
  #newestFirst: Refusal[] = [];
  #noticeTimes: number[] = [];

  list(): Refusal[] {
    return this.#newestFirst.filter(({ time }) => Date.now() - Date.parse(time) < KEPT_MS);
  }

  /** Returns the error for the caller. */
  record(who: string, { error, reason, fix, app, quiet }: Grounds): RelayError {
    const caller = who.slice(0, MAX_CALLER_LENGTH);
    const refusal = { time: new Date().toISOString(), caller, reason, fix, app };
    const earlier = this.list();
    const others = earlier.filter((other) => other.caller !== caller || other.reason !== reason);
    this.#newestFirst = [refusal, ...others].slice(0, MAX_KEPT);
    this.emit('change');
    if (others.length === earlier.length) {
      this.emit('first', refusal);
      if (!quiet) this.#announce(refusal);
    }
    return error;
  }

  /** Drops those that allowing these apps has put right. */
  settle(allowedApps: readonly string[]): void {
    this.#newestFirst = this.#newestFirst.filter(({ app }) => !app || !allowedApps.includes(app));
    this.emit('change');
  }

  #announce(refusal: Refusal): void {
    this.#noticeTimes = this.#noticeTimes.filter((time) => Date.now() - time < 60_000);
    if (this.#noticeTimes.length >= MAX_NOTICES_PER_MINUTE) return;
    this.#noticeTimes.push(Date.now());
    this.emit('notice', refusal);
  }
}
