import type { Protocol } from 'devtools-protocol';
import { hostOf } from '../protocol/rules.ts';
import type { CdpEvent, EventTable } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import type { Frame } from './frame.ts';
import type { Tab } from './tab.ts';

/** One JavaScript world of a frame or worker. */
export class Context {
  readonly id: number;
  /** Unlike `id`, it never comes to mean another page's world. */
  readonly uniqueId: string;
  readonly name: string;
  readonly origin: string;
  readonly isDefault: boolean;
  readonly frameId: string | undefined;
  readonly #hasHost: boolean;

  constructor(
    readonly session: CdpSession,
    description: Protocol.Runtime.ExecutionContextDescription,
    readonly announcement: CdpEvent,
  ) {
    this.id = description.id;
    this.uniqueId = description.uniqueId;
    this.name = description.name;
    this.origin = description.origin;
    this.#hasHost = hostOf(this.origin) !== undefined;
    this.isDefault = session.isWorker || description.auxData?.isDefault === true;
    this.frameId = description.auxData?.frameId;
  }

  get frame(): Frame | undefined {
    return this.frameId ? this.session.tab.frames.find(this.frameId) : this.session.frame;
  }

  get isAlive(): boolean {
    return this.session.contextsById.get(this.id) === this;
  }

  /** The page's own world and those that clients made are; the relay's and every extension's are not. */
  get isAgents(): boolean {
    const { tab } = this.session;
    if (!this.frame?.visible || this.origin.startsWith('chrome-extension:')) return false;
    if (this.isDefault) return !this.#hasHost || tab.policy.allows(this.origin, 'read');
    // The frames of a process share each isolated world, and Chrome gives it the origin of whichever came last.
    return tab.clientWorlds.has(this.name) && this.frame.context(undefined, this.session)?.isAgents !== false;
  }
}

export function trackContexts(tab: Tab): EventTable {
  return {
    'Runtime.executionContextCreated': ({ context: description }, session, event) => {
      const context = new Context(session, description, event);
      session.contextsById.set(context.id, context);
      if (context.isDefault && !session.isWorker) tab.frames.learnOrigin(context);
      tab.pages.greet(context);
      tab.announce();
    },
    'Runtime.executionContextDestroyed': ({ executionContextId, executionContextUniqueId }, session) => {
      if (session.contextsById.get(executionContextId)?.uniqueId !== executionContextUniqueId) return;
      session.contextsById.delete(executionContextId);
      tab.announce();
    },
    'Runtime.executionContextsCleared': (_, session) => {
      session.contextsById.clear();
      tab.announce();
    },
  };
}
