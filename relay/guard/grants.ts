import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Allowance, SiteRule } from '../protocol/control.ts';
import { guardErrors } from '../protocol/errors/guard.ts';
import type { Agent, AgentId, ProfileId } from '../protocol/identity.ts';
import type { Access, HostRule, Level } from '../protocol/rules.ts';
import { StoredFile } from '../protocol/stored-file.ts';
import { Alarm } from './alarm.ts';
import { DAY, MINUTE } from './durations.ts';
import { canonicalHost, covers } from './hosts.ts';
import { OnceRules } from './once-rules.ts';
import { type Rule, type Sites, sitesSchema, standingRules, toHostRule, withOwnRules } from './site-rules.ts';
import type { Subject } from './subject.ts';

export type Scope = 'once' | 'agent' | 'always';

/** A rule for one agent lapses this long after the agent was last on its host. */
const AGENT_RULE_MS = 30 * DAY;

const fromNow = (ms: number) => new Date(Date.now() + ms).toISOString();
const inForce = ({ until }: { until?: string }) => !until || Date.parse(until) > Date.now();
const toSiteRule = ({ until: _until, ...rule }: Rule): SiteRule => rule;

/** Which agent may do what on which host. Every `profile` here is a profile's id. */
export class Grants extends EventEmitter<{ change: [] }> {
  readonly #file: StoredFile<Sites>;
  readonly #once = new OnceRules();
  readonly #expiry = new Alarm(() => this.#changed());
  readonly #viewsByProfile = new Map<ProfileId, { standing: HostRule[]; byAgent: Map<AgentId, HostRule[]> }>();

  constructor(dir: string) {
    super();
    this.setMaxListeners(0);
    this.#file = new StoredFile(join(dir, 'sites.json'), sitesSchema);
    this.#changed();
  }

  list(): { rules: SiteRule[]; allowances: Allowance[] } {
    return { rules: [...this.#stored, ...this.#once.rules].map(toSiteRule), allowances: this.#allowances };
  }

  /**
   * Takes effect everywhere it reaches: it replaces the host's rules for single profiles and agents,
   * and a wildcard block also replaces the narrower rules. Exceptions are set afterwards.
   */
  set(params: { host: string; level: Level; profile?: ProfileId; account?: string | null }): SiteRule {
    return this.#setStanding({ ...params, host: canonicalHost(params.host), profile: params.profile ?? null });
  }

  /** Without `agent`, every agent's rule for the host goes too. */
  forget({ host: typed, profile, agent }: { host: string; profile?: ProfileId; agent?: AgentId }): void {
    const { rules } = this.list();
    const host = rules.some((rule) => rule.host === typed) ? typed : canonicalHost(typed);
    const named = (rule: Rule) =>
      rule.host === host && (!profile || rule.profile === profile) && (!agent || rule.agent === agent);
    if (!rules.some(named)) {
      const isShared = !agent && rules.some((rule) => rule.host === host && rule.profile === null);
      throw isShared ? guardErrors.ruleIsShared(host) : guardErrors.noRule(host);
    }
    this.#replace(named);
  }

  /** Lets an agent act on every host that has no rule. Zero minutes ends that. */
  allowAll(agent: AgentId, minutes: number): void {
    const allowances = this.#allowances.filter((other) => other.agent !== agent);
    if (minutes > 0) allowances.push({ agent, until: fromNow(minutes * MINUTE) });
    this.#file.save({ rules: this.#stored, allowances });
    this.#changed();
  }

  /** Writes the person's answer to a request. */
  grant({ agent, profileId: profile }: Subject, host: string, level: Access, scope: Scope): void {
    const rule = { host, level, profile, agent: agent.id };
    if (scope === 'always') {
      this.#setStanding({ host, level, profile });
    } else if (scope === 'agent') {
      const same = (old: Rule) => old.host === host && old.profile === profile && old.agent === agent.id;
      this.#replace(same, { ...rule, until: fromNow(AGENT_RULE_MS) });
    } else {
      this.#once.add(rule);
      this.#changed();
    }
  }

  /** Ordered for `levelOf`. It is the same array until something changes. */
  rulesFor(agent: Agent, profileId: ProfileId): readonly HostRule[] {
    const { standing, byAgent } = this.#view(profileId);
    let rules = byAgent.get(agent.id);
    if (!rules) {
      const own = [...this.#once.rules, ...this.#stored].filter((r) => r.agent === agent.id && r.profile === profileId);
      rules = withOwnRules(standing, own.map(toHostRule));
      if (agent.isPerson) rules = rules.map(([host, level]) => [host, level === 'blocked' ? level : 'act']);
      if (agent.isPerson || this.#allowances.some((allowance) => allowance.agent === agent.id))
        rules.push(['*', 'act']);
      byAgent.set(agent.id, rules);
    }
    return rules;
  }

  /** The ordered rules for all agents. Those that allow are included, as they can be exceptions to a block. */
  blockedHosts(profileId: ProfileId): readonly HostRule[] {
    return this.#view(profileId).standing;
  }

  /** The Google account to choose for a site, where a rule names one. */
  accountFor(profileId: ProfileId, host: string): string | undefined {
    return standingRules(this.#stored, profileId).find((rule) => rule.account && covers(rule.host, host))?.account;
  }

  /** Takes the hosts of all of an agent's tabs in one profile, whenever they change. */
  visiting(agentId: AgentId, profileId: ProfileId, hosts: ReadonlySet<string>): void {
    if (this.#once.visiting(agentId, profileId, hosts)) this.#changed();
    const isDue = ({ agent, profile, host, until = '' }: Rule) =>
      agent === agentId && profile === profileId && hosts.has(host) && until < fromNow(AGENT_RULE_MS - DAY);
    if (!this.#stored.some(isDue)) return;
    const rules = this.#stored.map((rule) => (isDue(rule) ? { ...rule, until: fromNow(AGENT_RULE_MS) } : rule));
    this.#file.save({ rules, allowances: this.#allowances });
  }

  close(): void {
    this.#expiry.clear();
  }

  get #stored(): Rule[] {
    return this.#file.value.rules.filter(inForce);
  }

  get #allowances(): Allowance[] {
    return this.#file.value.allowances.filter(inForce);
  }

  #view(profileId: ProfileId) {
    let view = this.#viewsByProfile.get(profileId);
    if (!view) {
      view = { standing: standingRules(this.#stored, profileId).map(toHostRule), byAgent: new Map() };
      this.#viewsByProfile.set(profileId, view);
    }
    return view;
  }

  #setStanding({ host, level, profile, account }: Omit<Rule, 'account'> & { account?: string | null }): SiteRule {
    const earlier = this.#stored.find((old) => old.host === host && old.profile === profile && old.account);
    const kept = account === undefined ? earlier?.account : account;
    const rule = { host, level, profile, ...(kept && { account: kept }) };
    const replaced = (old: Rule) =>
      (profile === null || old.profile === profile) &&
      (old.agent || level === 'blocked' ? covers(host, old.host) : old.host === host);
    this.#replace(replaced, rule);
    return rule;
  }

  #replace(replaced: (rule: Rule) => boolean, ...added: Rule[]): void {
    const stays = (rule: Rule) => !replaced(rule);
    this.#file.save({ rules: [...this.#stored.filter(stays), ...added], allowances: this.#allowances });
    this.#once.rules = this.#once.rules.filter(stays);
    this.#changed();
  }

  #changed(): void {
    this.#once.rules = this.#once.rules.filter(inForce);
    this.#viewsByProfile.clear();
    const lapsing = [...this.#stored, ...this.#once.rules, ...this.#allowances];
    this.#expiry.set(lapsing.flatMap(({ until }) => (until ? Date.parse(until) : [])));
    this.emit('change');
  }
}
