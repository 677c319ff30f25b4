import { MINUTE } from './durations.ts';

/** Rings at a time on the wall clock. Timers stand still while a machine sleeps, so it looks every minute. */
export class Alarm {
  #timer?: NodeJS.Timeout;

  constructor(private readonly ring: () => void) {}

  /** Sets it for the earliest of these times, in place of any earlier setting. */
  set(times: readonly number[]): void {
    this.clear();
    const due = times.reduce((earliest, time) => Math.min(earliest, time), Infinity);
    if (due === Infinity) return;
    const look = () => (Date.now() >= due ? this.ring() : this.set([due]));
    this.#timer = setTimeout(look, Math.max(0, Math.min(due - Date.now(), MINUTE))).unref();
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
