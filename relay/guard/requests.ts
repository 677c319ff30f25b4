import { EventEmitter } from 'node:events';
import type { RequestOutcome } from '../protocol/control.ts';
import { guardErrors } from '../protocol/errors/guard.ts';
import type { AgentId } from '../protocol/identity.ts';
import { levelOf, permits } from '../protocol/rules.ts';
import type { RequestKind, RequestState } from '../protocol/state.ts';
import { Alarm } from './alarm.ts';
import { DAY } from './durations.ts';
import type { Grants, Scope } from './grants.ts';
import { shortId } from './random-text.ts';
import { type Ask, PersonRequest, topicOf } from './request.ts';
import { until } from './until.ts';

const MAX_PENDING_PER_AGENT = 10;
/** Settled requests are kept for a day, so that they can be waited for, or granted late. */
const MAX_SETTLED = 500;

export class Requests extends EventEmitter<{ change: []; taken: [PersonRequest]; settled: [PersonRequest] }> {
  readonly #grants: Grants;
  readonly #requestsById = new Map<string, PersonRequest>();
  readonly #expiry = new Alarm(() => this.#expire());

  constructor(grants: Grants) {
    super();
    this.setMaxListeners(0);
    this.#grants = grants;
    grants.on('change', () => this.#settleByRules());
  }

  raise(ask: Ask): PersonRequest {
    const { agent } = ask.subject;
    const earlier = this.latest(ask);
    const request = earlier?.outcome === 'pending' ? earlier : new PersonRequest(this.#freshId(), ask);
    const joins = !request.subjectsByAgent.has(agent.id);
    const widens = ask.access === 'act' && request.ask.access === 'read';
    if (!joins && !widens) return request;
    const waiting = this.#waitingFor(agent.id).map(({ id }) => id);
    if (joins && waiting.length >= MAX_PENDING_PER_AGENT) throw guardErrors.tooManyRequests(waiting);
    if (widens) request.ask = ask;
    request.subjectsByAgent.set(agent.id, ask.subject);
    this.#requestsById.set(request.id, request);
    this.#changed();
    return request;
  }

  /** The last request that asked the same, whatever became of it. */
  latest(ask: Ask): PersonRequest | undefined {
    const topic = topicOf(ask);
    return this.all().findLast((request) => request.topic === topic);
  }

  all(): PersonRequest[] {
    return [...this.#requestsById.values()];
  }

  pending(): RequestState[] {
    return this.#with('pending').map(({ state }) => state);
  }

  /** Expired, and not asked again since. */
  missed(): RequestState[] {
    const latestByTopic = new Map(this.all().map((request) => [request.topic, request]));
    return [...latestByTopic.values()].filter(({ outcome }) => outcome === 'expired').map(({ state }) => state);
  }

  get(id: string): PersonRequest {
    const request = this.#requestsById.get(id.trim().toLowerCase());
    if (!request) throw guardErrors.noRequest(id);
    return request;
  }

  isWaiting(agentId: AgentId): boolean {
    return this.#waitingFor(agentId).length > 0;
  }

  /** The outcome is `pending` after a timeout or an abort. A secret answer is left out. */
  async wait(id: string, timeoutMs = DAY, signal?: AbortSignal): Promise<{ outcome: RequestOutcome; answer?: string }> {
    const request = this.get(id);
    await until(() => request.outcome !== 'pending', [this], timeoutMs, signal);
    const { outcome, answer, ask } = request;
    return answer === undefined || ask.secret ? { outcome } : { outcome, answer };
  }

  /** For a sign-in it means the same as `done`. */
  approve(id: string, scope: Scope = 'agent', readOnly = false): RequestState {
    const request = this.#open(id, 'site', 'file', 'sign-in');
    const { kind, subject, host } = request.ask;
    // The grant settles the request by itself if it is all that was asked for.
    if (kind === 'site' && host) this.#grants.grant(subject, host, readOnly ? 'read' : 'act', scope);
    request.approval = { scope, readOnly };
    return this.#settle(request, 'approved');
  }

  deny(id: string): RequestState {
    return this.#settle(this.#open(id), 'denied');
  }

  answer(id: string, answer: string): void {
    const request = this.#open(id, 'question');
    request.answer = answer;
    this.#settle(request, 'approved');
  }

  /** The person is at work on it, so it does not expire. A missed one is open again. */
  take(id: string): void {
    const request = this.#open(id);
    Object.assign(request, { taken: true, outcome: 'pending', settledAt: Infinity });
    this.emit('taken', request);
    this.#changed();
  }

  /** The person could not be given its tab after all. */
  putBack(id: string): void {
    this.get(id).taken = false;
    this.#changed();
  }

  done(id: string): void {
    if (this.get(id).outcome !== 'approved') this.#settle(this.#open(id, 'sign-in'), 'approved');
  }

  /** With `agentId`, only that agent steps back: the request stays while others wait or the person has taken it. */
  withdraw(id: string, agentId?: AgentId): void {
    const request = this.#requestsById.get(id);
    if (!request || !isOpen(request)) return;
    if (agentId) request.subjectsByAgent.delete(agentId);
    if (agentId && (request.taken || request.subjectsByAgent.size > 0)) this.#changed();
    else this.#settle(request, 'withdrawn');
  }

  close(): void {
    for (const { id } of this.#with('pending')) this.withdraw(id);
    this.#expiry.clear();
  }

  #with(outcome: RequestOutcome): PersonRequest[] {
    return this.all().filter((request) => request.outcome === outcome);
  }

  #waitingFor(agentId: AgentId): PersonRequest[] {
    return this.#with('pending').filter(({ subjectsByAgent }) => subjectsByAgent.has(agentId));
  }

  #freshId(): string {
    const id = shortId(4);
    return this.#requestsById.has(id) ? this.#freshId() : id;
  }

  #open(id: string, ...kinds: RequestKind[]): PersonRequest {
    const request = this.get(id);
    if (!isOpen(request)) throw guardErrors.settled(request.id, request.outcome);
    if (kinds.length > 0 && !kinds.includes(request.ask.kind))
      throw guardErrors.wrongKind(request.id, request.ask.kind);
    return request;
  }

  #settle(request: PersonRequest, outcome: RequestOutcome): RequestState {
    if (request.outcome !== outcome) {
      Object.assign(request, { outcome, settledAt: Date.now(), spent: false });
      this.emit('settled', request);
      this.#changed();
    }
    return request.state;
  }

  #settleByRules(): void {
    for (const request of this.all()) {
      const { kind, subject, host, access = 'act' } = request.ask;
      if (kind !== 'site' || !host) continue;
      const level = levelOf(this.#grants.rulesFor(subject.agent, subject.profileId), host);
      if (request.approval?.readOnly && level !== 'read') request.spent = true;
      if (level !== 'blocked' && !permits(level, access)) continue;
      if (isOpen(request)) this.#settle(request, level === 'blocked' ? 'denied' : 'approved');
      // The rule speaks now. Once it is gone, the person is asked afresh.
      request.spent = true;
    }
  }

  #expire(): void {
    const settled = this.all().filter(({ outcome }) => outcome !== 'pending');
    for (const { id, settledAt } of settled) if (settledAt + DAY <= Date.now()) this.#requestsById.delete(id);
    for (const request of this.#with('pending')) {
      if (!request.taken && request.expiresAt <= Date.now()) this.#settle(request, 'expired');
    }
    this.#changed();
  }

  #changed(): void {
    const settled = this.all().filter(({ outcome }) => outcome !== 'pending');
    for (const { id } of settled.slice(0, -MAX_SETTLED)) this.#requestsById.delete(id);
    this.#expiry.set(this.all().map((r) => (r.outcome === 'pending' && !r.taken ? r.expiresAt : r.settledAt + DAY)));
    this.emit('change');
  }
}

const isOpen = ({ outcome }: PersonRequest) => outcome === 'pending' || outcome === 'expired';
