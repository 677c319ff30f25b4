import type { AgentId, ProfileId } from '../protocol/identity.ts';
import { MINUTE } from './durations.ts';
import type { Rule } from './site-rules.ts';

const UNUSED_MS = 5 * MINUTE;

const visitor = (agentId: AgentId | undefined, profileId: ProfileId | null) => `${profileId} ${agentId}`;

/** "Allow once": a rule has an `until` while it waits for its visit, and ends when the visit does. */
export class OnceRules {
  rules: Rule[] = [];
  readonly #hostsByVisitor = new Map<string, ReadonlySet<string>>();

  add(rule: Rule): void {
    const isThere = this.#hostsByVisitor.get(visitor(rule.agent, rule.profile))?.has(rule.host);
    this.rules.push(isThere ? rule : { ...rule, until: new Date(Date.now() + UNUSED_MS).toISOString() });
  }

  /** Returns whether a rule has ended. */
  visiting(agentId: AgentId, profileId: ProfileId, hosts: ReadonlySet<string>): boolean {
    if (hosts.size > 0) this.#hostsByVisitor.set(visitor(agentId, profileId), new Set(hosts));
    else this.#hostsByVisitor.delete(visitor(agentId, profileId));
    const before = this.rules.length;
    this.rules = this.rules.flatMap((rule) => {
      if (rule.agent !== agentId || rule.profile !== profileId) return rule;
      if (hosts.has(rule.host)) return { ...rule, until: undefined };
      return rule.until ? rule : [];
    });
    return this.rules.length < before;
  }
}
