import type { CdpEvent } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';

export const MOST_LINES = 500;
const MOST_CHARS = 1_000_000;

export type ConsoleEvent = CdpEvent<'Runtime.consoleAPICalled'> | CdpEvent<'Runtime.exceptionThrown'>;

export const isConsoleEvent = (event: CdpEvent): event is ConsoleEvent =>
  event.method === 'Runtime.consoleAPICalled' || event.method === 'Runtime.exceptionThrown';

/** The latest console lines and uncaught errors of a tab's current page that the agent may see. */
export class Console {
  #lines: { event: ConsoleEvent; session: CdpSession }[] = [];
  #chars = 0;

  add(event: CdpEvent, session: CdpSession): void {
    if (!isConsoleEvent(event)) return;
    this.#lines.push({ event, session });
    this.#chars += event.raw.length;
    while (this.#lines.length > MOST_LINES || this.#chars > MOST_CHARS)
      this.#chars -= this.#lines.shift()?.event.raw.length ?? 0;
  }

  /** Of one session, or of all that are still in view. */
  lines(only?: CdpSession): ConsoleEvent[] {
    return this.#lines.filter(({ session }) => (only ? session === only : session.visible)).map(({ event }) => event);
  }

  clear(): void {
    this.#lines = [];
    this.#chars = 0;
  }
}
