import { DENIAL_MS, type Guard } from '../../guard/guard.ts';
import type { PersonRequest } from '../../guard/request.ts';
import { guardErrors } from '../../protocol/errors/guard.ts';
import type { Passage } from './passage.ts';

/** The requests that walls raise, and the tabs that wait on each. */
export class WallRequests {
  readonly #waiting = new Set<Passage>();

  constructor(private readonly guard: Guard) {}

  /** Those whose wall this request is about, even if they met it while an earlier request stood for it. */
  passagesOf({ topic }: PersonRequest): Passage[] {
    return [...this.#waiting].filter(({ request }) => request?.topic === topic);
  }

  /** Asks the person, unless they have just said no to this agent. */
  raise(passage: Passage): PersonRequest {
    const { requests } = this.guard;
    const { session, host, tab } = passage;
    const ask = {
      kind: 'sign-in',
      subject: session.subject,
      host,
      wall: passage.wall ?? tab.wall ?? undefined,
    } as const;
    const last = requests.latest(ask);
    if (
      last?.outcome === 'denied' &&
      last.subjectsByAgent.has(session.agent.id) &&
      Date.now() < last.settledAt + DENIAL_MS
    )
      throw guardErrors.denied(last.id, `sign in at ${host}`);
    if (passage.request?.ask.host !== host) this.stepBack(passage);
    const request = requests.raise(ask);
    passage.raisedAt = { url: tab.url, wall: tab.wall };
    this.join(passage, request);
    return request;
  }

  join(passage: Passage, request: PersonRequest): void {
    passage.request = request;
    this.#waiting.add(passage);
  }

  /** The request goes once no tab waits on it. */
  stepBack(passage: Passage): void {
    const { request, session } = passage;
    if (!request) return;
    this.forget(passage);
    const others = this.passagesOf(request).filter((other) => other.session.agent.id === session.agent.id);
    if (others.length === 0) this.guard.requests.withdraw(request.id, session.agent.id);
  }

  forget(passage: Passage): void {
    passage.request = undefined;
    this.#waiting.delete(passage);
    passage.tab.emit('step');
  }
}
