import type { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import { isConsoleEvent, MOST_LINES } from '../console.ts';

/** Chrome repeats a page's whole console to each new debugger session. This picks out what the last one missed. */
export class MissedLines {
  #heardUntil = Date.now();
  #lines: [CdpEvent, CdpSession][] = [];

  /** Of each event while the debugger is ready. */
  note(event: CdpEvent): void {
    if (isConsoleEvent(event)) this.#heardUntil = Math.max(this.#heardUntil, event.params.timestamp);
  }

  /** Of each event while it comes back. */
  keep(event: CdpEvent, session: CdpSession): void {
    if (!isConsoleEvent(event) || event.params.timestamp <= this.#heardUntil) return;
    if (this.#lines.push([event, session]) > MOST_LINES) this.#lines.shift();
  }

  take(): [CdpEvent, CdpSession][] {
    return this.#lines.splice(0);
  }

  skipToNow(): void {
    this.#heardUntil = Date.now() + 1;
  }
}
