import pLimit from 'p-limit';
import type { Tab } from './tab.ts';

/** Chrome drops input, with no error, until a new page has shown something or has had half a second to. */
const PAINT_HOLDING_MS = 900;

/** Where a tab's input waits, in the order that it came in, for the page to take it or a forced detach to pass. */
export class InputLine {
  readonly #inTurn = pLimit(1);

  constructor(private readonly tab: Tab) {}

  get mustWait(): boolean {
    return this.#inTurn.activeCount + this.#inTurn.pendingCount > 0 || this.#heldForMs() > 0;
  }

  /** Resolves once `work` is done, all input before has gone on, and the page takes input. */
  join<Result>(work?: Promise<Result>): Promise<Result | undefined> {
    const done = Promise.allSettled([work]);
    return this.#inTurn(async () => {
      await done;
      await this.tab.until(() => this.#heldForMs() <= 0, Math.ceil(this.#heldForMs()));
      return work;
    });
  }

  #heldForMs(): number {
    const { main } = this.tab.frames;
    if (main.hasReached('firstPaint') || main.url === 'about:blank') return 0;
    return Math.max(0, main.committedAt + PAINT_HOLDING_MS - performance.now());
  }
}
