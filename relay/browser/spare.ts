import { ifPageGone } from './link/chrome-error.ts';
import type { Tab } from './tab.ts';

/** Making the next spare would slow the last one's first page and first actions, so it waits for those, a few times. */
const REFILL_MS = 250;
const MOST_WAITS = 4;

/** One blank tab, attached and set up ahead of need, which makes opening a tab a matter of handing it over. */
export class Spare {
  readonly #open: () => Promise<Tab>;
  #tab: Promise<Tab | undefined> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isWanted = false;

  constructor(open: () => Promise<Tab>) {
    this.#open = open;
  }

  want(isWanted: boolean): void {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    if (isWanted) this.#refillSoon();
    else void this.#remove()?.then((tab) => tab?.close());
  }

  async take(): Promise<Tab | undefined> {
    const tab = await this.#remove();
    this.#refillSoon(tab);
    if (!tab || tab.gone) return undefined;
    // The person may have come across it and gone somewhere in it.
    if (tab.url === 'about:blank' && tab.debuggee.isReady) return tab;
    void tab.close();
    return undefined;
  }

  #remove(): Promise<Tab | undefined> | undefined {
    const tab = this.#tab;
    this.#tab = undefined;
    clearTimeout(this.#timer);
    return tab;
  }

  #refillSoon(taken?: Tab, waits = 1): void {
    clearTimeout(this.#timer);
    if (!this.#isWanted) return;
    this.#timer = setTimeout(() => {
      const isBusy = taken && !taken.gone && (taken.frames.main.loading || taken.awake.isHeld);
      if (isBusy && waits < MOST_WAITS) this.#refillSoon(taken, waits + 1);
      else this.#tab ??= this.#open().catch(ifPageGone);
    }, REFILL_MS).unref();
  }
}
