import { untilRulesHold } from '../../agents/revoking.ts';
import type { SiteRule } from '../../protocol/control.ts';
import type { AgentId } from '../../protocol/identity.ts';
import type { Services } from '../services.ts';
import type { CallContext, Handlers } from './handlers.ts';
import { agentIdOf, profileIdOf, profileNameOf } from './names.ts';

function named(services: Services, rule: SiteRule): SiteRule {
  return { ...rule, profile: rule.profile && profileNameOf(services, rule.profile) };
}

function forAgent(apply: (context: CallContext, id: AgentId | undefined) => void | Promise<void>) {
  return async ({ agent }: { agent?: string }, context: CallContext) => {
    const id = agent && agentIdOf(context, agent);
    await apply(context, id);
    return id ?? null;
  };
}

export const guardHandlers = {
  pause: forAgent(({ guard }, id) => guard.pauses.pause(id)),
  resume: forAgent(({ guard }, id) => guard.pauses.resume(id)),
  kill: forAgent(({ browsing }, id) => browsing.kill(id)),

  'settings.get': (_params, { guard }) => guard.settings.value,
  'settings.set': ({ name, value }, { guard }) => guard.settings.set(name, value),

  async 'audit.query'(query, { guard, visitor }) {
    const { kind, agent } = await visitor.standing();
    if (kind === 'other') await visitor.requirePerson();
    return guard.audit.query(query, agent);
  },
  'audit.days': (_params, { guard }) => guard.audit.days(),

  'sites.list'(_params, context) {
    const { rules, allowances } = context.guard.grants.list();
    return { rules: rules.map((rule) => named(context, rule)), allowances };
  },
  async 'sites.set'({ profile, ...rule }, context) {
    const stored = context.guard.grants.set({ ...rule, profile: profileIdOf(context, profile) });
    if (rule.level !== 'act') await untilRulesHold(context.browsing.agents);
    return named(context, stored);
  },
  async 'sites.forget'({ host, profile, agent }, context) {
    // A rule can outlive its profile, and is then listed by that profile's id.
    const isId = context.guard.grants.list().rules.some((rule) => rule.profile === profile);
    context.guard.grants.forget({ host, agent, profile: isId ? profile : profileIdOf(context, profile) });
    await untilRulesHold(context.browsing.agents);
  },
  'sites.allowAll': ({ agent, minutes }, context) => context.guard.grants.allowAll(agentIdOf(context, agent), minutes),

  'requests.approve': ({ id, scope, readOnly }, { guard }) => guard.requests.approve(id, scope, readOnly),
  'requests.deny': ({ id }, { guard }) => guard.requests.deny(id),
  'requests.answer': ({ id, answer }, { guard }) => guard.requests.answer(id, answer),
  'requests.take': ({ id }, { browsing }) => browsing.agents.signIns.take(id),
  'requests.done': ({ id }, { guard }) => guard.requests.done(id),
  async 'requests.wait'({ id, timeoutMs }, { guard, visitor, signal }) {
    const { kind, agent } = await visitor.standing();
    const asker = guard.requests.get(id).ask.subject.agent.id;
    const { outcome, answer } = await guard.requests.wait(id, timeoutMs, signal);
    // The answer has been told, so the same question is a new one from now on.
    if (agent === asker && answer !== undefined) guard.requests.get(id).spent = true;
    return kind === 'person' || agent === asker ? { outcome, answer } : { outcome };
  },

  'logins.list': (_params, { guard }) => guard.vault.list(),
  'logins.add': (login, { guard }) => guard.vault.add(login),
  'logins.import': ({ csv }, { guard }) => guard.vault.import(Buffer.from(csv, 'base64')),
  'logins.remove': ({ id }, { guard }) => guard.vault.remove(id),
  'logins.reveal': ({ id }, { guard }) => guard.vault.secretOf(id),
  'logins.export': (_params, { guard }) => guard.vault.export(),
} satisfies Partial<Handlers>;
