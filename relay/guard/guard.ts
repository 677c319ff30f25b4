import { guardErrors, wishes } from '../protocol/errors/guard.ts';
import { hasCode, type RelayError } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';
import type { AgentId } from '../protocol/identity.ts';
import { type Access, type Level, levelOf, permits } from '../protocol/rules.ts';
import { Audit } from './audit/audit.ts';
import { DAY, MINUTE } from './durations.ts';
import { Grants } from './grants.ts';
import { isLoopback } from './hosts.ts';
import {
  contains,
  isAgentsOwn,
  isPlainToRead,
  locate,
  type Purpose,
  plainlyContains,
  realTarget,
} from './local-paths.ts';
import { Pauses } from './pauses.ts';
import { Redactor } from './redaction/redactor.ts';
import type { Ask, PersonRequest } from './request.ts';
import { Requests } from './requests.ts';
import { SettingsStore } from './settings.ts';
import type { Subject } from './subject.ts';
import { until } from './until.ts';
import { Vault } from './vault/vault.ts';

/** Clients give up after 30 s. */
export const PERSON_WAIT_MS = 20_000;
export const DENIAL_MS = 10 * MINUTE;
/** A file allowed once stays so for a while, since an upload of several files is retried as a whole. */
const FILE_MS_BY_SCOPE = { once: 5 * MINUTE, agent: DAY, always: DAY };

/** Decides whether an action may happen, and holds what that takes. */
export class Guard {
  readonly settings: SettingsStore;
  readonly pauses: Pauses;
  readonly grants: Grants;
  readonly requests: Requests;
  readonly redactor = new Redactor();
  readonly audit: Audit;
  readonly vault: Vault;
  readonly #home: Home;

  constructor(home: Home) {
    this.#home = home;
    this.settings = new SettingsStore(home.dir);
    this.pauses = new Pauses(home.dir);
    this.grants = new Grants(home.dir);
    this.requests = new Requests(this.grants);
    this.audit = new Audit(home.dir, this.redactor, this.settings);
    this.vault = new Vault(home.dir);
    this.requests.on('settled', ({ ask, answer }) => {
      if (ask.secret && answer) this.redactor.add(answer.trim(), ask.host ?? '');
    });
  }

  checkPaused(agentId: AgentId): void {
    if (this.pauses.isPaused(agentId)) throw guardErrors.paused();
  }

  /** What the rules say of an address, without asking anyone. What no grant could allow counts as blocked. */
  levelFor({ agent, profileId }: Subject, url: string): Level | undefined {
    try {
      const host = this.#hostToGrant(url);
      return host === undefined ? 'act' : levelOf(this.grants.rulesFor(agent, profileId), host);
    } catch (error) {
      if (hasCode(error, 'NOT_ALLOWED', 'BAD_REQUEST')) return 'blocked';
      throw error;
    }
  }

  /** Throws unless the action may happen now. Where a grant is missing, it asks the person. */
  check(subject: Subject, url: string, access: Access): void {
    const ask = this.#missingGrant(subject, url, access);
    if (ask) throw this.#refuseOrAsk(ask, wishes.site(ask.host, access));
  }

  /** Like `check`, but gives the person a moment to answer. */
  async permit(subject: Subject, url: string, access: Access, signal?: AbortSignal): Promise<void> {
    const ask = this.#missingGrant(subject, url, access);
    if (!ask) return;
    const refusal = this.#earlierRefusal(ask, wishes.site(ask.host, access));
    if (refusal) throw refusal;
    if (signal?.aborted) throw guardErrors.cancelled();
    const request = this.requests.raise(ask);
    const isOver = () => request.outcome !== 'pending' || !this.#isUndecided(ask);
    await until(isOver, [this.requests, this.pauses, this.grants], PERSON_WAIT_MS, signal);
    this.checkPaused(subject.agent.id);
    if (signal?.aborted || request.outcome === 'withdrawn') throw guardErrors.cancelled();
    this.check(subject, url, access);
  }

  /** Returns the path after symlinks, which is the one to use. It does not wait for the person. */
  async permitPath(subject: Subject, path: string, purpose: Purpose): Promise<string> {
    const { agent } = subject;
    this.checkPaused(agent.id);
    const [real, data] = [await locate(agent, path), await realTarget(this.#home.dir)];
    if (contains(data, real) || (purpose === 'read' && contains(real, data))) throw guardErrors.dataFolder();
    const isOwn = agent.isPerson || (await isAgentsOwn(agent, real));
    const isPlain = isOwn && (purpose === 'write' || (await isPlainToRead(real)) || agent.isPerson);
    this.checkPaused(agent.id);
    const ask = { kind: 'file', subject, path: real, access: purpose === 'read' ? 'read' : 'act' } as const;
    if (isPlain || this.requests.all().some((request) => allowsFile(request, ask))) return real;
    throw this.#refuseOrAsk(ask, wishes.file(real, ask.access));
  }

  async close(): Promise<void> {
    this.requests.close();
    this.grants.close();
    await Promise.all([this.audit.close(), this.vault.close()]);
    this.redactor.close();
  }

  /** Throws what no grant could allow. */
  #missingGrant(subject: Subject, url: string, access: Access): (Ask & { host: string }) | undefined {
    this.checkPaused(subject.agent.id);
    const host = this.#hostToGrant(url);
    if (host === undefined) return undefined;
    const level = levelOf(this.grants.rulesFor(subject.agent, subject.profileId), host);
    if (level === 'blocked') throw guardErrors.blocked(host);
    return permits(level, access) ? undefined : { kind: 'site', subject, host, access };
  }

  #isUndecided({ subject: { agent, profileId }, host, access = 'act' }: Ask & { host: string }): boolean {
    return !this.pauses.isPaused(agent.id) && !permits(levelOf(this.grants.rulesFor(agent, profileId), host), access);
  }

  #hostToGrant(url: string): string | undefined {
    if (/^(data:|about:blank($|[?#]))/i.test(url)) return undefined;
    const isBlob = /^blob:/i.test(url);
    const parsed = URL.parse(isBlob ? url.slice('blob:'.length) : url);
    if (!parsed) throw isBlob ? guardErrors.scheme('blob:null') : guardErrors.badUrl();
    const { protocol, hostname, port } = parsed;
    if (protocol !== 'https:' && protocol !== 'http:') throw guardErrors.scheme(protocol);
    const host = hostname.endsWith('.') ? hostname.slice(0, -1) : hostname;
    // A URL may name the host "*", and approving that would write a rule for every host.
    if (!host || host.includes('*')) throw guardErrors.badUrl();
    const portNumber = Number(port || (protocol === 'https:' ? 443 : 80));
    if (portNumber === this.#home.port && isLoopback(host)) throw guardErrors.ownPort();
    return host;
  }

  #refuseOrAsk(ask: Ask, wish: string): RelayError {
    return this.#earlierRefusal(ask, wish) ?? guardErrors.approvalPending(this.requests.raise(ask).id, wish);
  }

  /** What the person said, or left unsaid, the last time: it spares them the same prompt again. */
  #earlierRefusal(ask: Ask, wish: string): RelayError | undefined {
    const last = this.requests.latest(ask);
    if (!last || last.spent) return undefined;
    if (last.outcome === 'denied' && Date.now() < last.settledAt + DENIAL_MS) return guardErrors.denied(last.id, wish);
    if (last.outcome === 'expired') {
      last.spent = true;
      return guardErrors.approvalExpired(last.id, wish);
    }
    if (!last.approval?.readOnly || last.ask.access !== 'act' || ask.access !== 'act') return undefined;
    return ask.host ? guardErrors.readOnly(ask.host) : guardErrors.denied(last.id, wish);
  }
}

/** Leave to write to a folder covers the plain names in it. */
function allowsFile({ ask: asked, approval, settledAt }: PersonRequest, ask: Ask & { path: string }): boolean {
  if (!approval || !asked.path || Date.now() >= settledAt + FILE_MS_BY_SCOPE[approval.scope]) return false;
  if (asked.subject.agent.id !== ask.subject.agent.id || asked.access !== ask.access) return false;
  return ask.access === 'read' ? asked.path === ask.path : !approval.readOnly && plainlyContains(asked.path, ask.path);
}
