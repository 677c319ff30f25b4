import { CdpEvent } from '../cdp-event.ts';
import type { Context } from '../contexts.ts';
import type { Attachment } from './attachment.ts';

/** The JavaScript worlds that one client knows of in a session. */
export class KnownContexts {
  readonly #known = new Set<Context>();
  #setAside: Context[] = [];

  constructor(private readonly attachment: Attachment) {}

  announceNew(): void {
    for (const context of this.attachment.session.contextsById.values())
      if (context.isAgents && !this.#known.has(context)) this.#announce(context);
  }

  retractGone(): void {
    this.#setAside = [];
    for (const context of this.#known) if (!context.isAlive || !context.isAgents) this.#retract(context);
  }

  /**
   * Playwright runs scripts through an object of the debugger session's, so they would fail until it hears of the next.
   * With no context it waits. It waits for ever, though, so the old ones are handed back if that session is not coming.
   */
  awaitRecovery(isExpected: boolean): void {
    if (!isExpected) for (const context of this.#setAside.splice(0)) this.#announce(context);
    else {
      this.#setAside.push(...this.#known);
      for (const context of this.#known) this.#retract(context);
    }
  }

  clear(): void {
    this.#known.clear();
    this.#setAside = [];
  }

  #announce(context: Context): void {
    this.#known.add(context);
    this.attachment.deliver(context.announcement);
  }

  #retract(context: Context): void {
    this.#known.delete(context);
    const params = { executionContextId: context.id, executionContextUniqueId: context.uniqueId };
    this.attachment.deliver(CdpEvent.of('Runtime.executionContextDestroyed', params));
  }
}
