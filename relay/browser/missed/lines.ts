import type { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import { isConsoleEvent, MOST_LINES } from '../console.ts';
import type { Context } from '../contexts.ts';

/** Chrome repeats a page's whole console to each new debugger session. This picks out what the last one missed. */
export class MissedLines {
  #heardUntil = Date.now();
  #lines: { event: CdpEvent; context: Context }[] = [];

  /** Of each event while the debugger is ready. */
  note(event: CdpEvent): void {
    if (isConsoleEvent(event)) this.#heardUntil = Math.max(this.#heardUntil, event.params.timestamp);
  }

  /** Of each event while it comes back. */
  keep(event: CdpEvent, session: CdpSession): void {
    if (!isConsoleEvent(event) || event.params.timestamp <= this.#heardUntil) return;
    const { params } = event;
    const { executionContextId = 0 } = 'exceptionDetails' in params ? params.exceptionDetails : params;
    // A line whose frame has gone names no context, and may be a hidden host's.
    const context = session.contextsById.get(executionContextId);
    if (context && this.#lines.push({ event, context }) > MOST_LINES) this.#lines.shift();
  }

  take(): [CdpEvent, CdpSession][] {
    return this.#lines.splice(0).flatMap(({ event, context }) => (context.isAlive ? [[event, context.session]] : []));
  }

  skipToNow(): void {
    this.#heardUntil = Date.now() + 1;
  }
}
