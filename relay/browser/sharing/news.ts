import type { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import { MissedLines } from '../missed/lines.ts';
import { MissedRequests } from '../missed/requests.ts';
import { screen } from '../screen.ts';
import type { Tab } from '../tab.ts';

/** Passes a tab's events on to its clients, as far as the agent may hear of them, and makes up for those they miss. */
export class News {
  readonly #tab: Tab;
  readonly #requests: MissedRequests;
  readonly #lines = new MissedLines();

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#requests = new MissedRequests(tab);
  }

  pass(event: CdpEvent, session: CdpSession): void {
    const tab = this.#tab;
    if (tab.seal) return;
    if (!tab.debuggee.isReady) {
      this.#lines.keep(event, session);
      return;
    }
    this.#lines.note(event);
    const shown = screen(event, session);
    if (!shown) return;
    tab.console.add(shown, session);
    const told = tab.isMuted ? undefined : this.#requests.amend(shown, session);
    if (told) for (const attachment of session.attachments) attachment.deliver(told);
  }

  /** Call it once clients know of the frames and contexts that there are now. */
  catchUp(): void {
    if (this.#tab.debuggee.isReady) for (const [event, session] of this.#lines.take()) this.pass(event, session);
    this.#requests.update();
  }

  /** The next debugger session repeats the console anyway. */
  forget(): void {
    this.#lines.take();
  }

  /** What a page logs while it is sealed is never the agent's. */
  skipToNow(): void {
    this.#lines.skipToNow();
  }
}
