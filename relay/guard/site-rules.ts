import * as z from 'zod';
import type { ProfileId } from '../protocol/identity.ts';
import { type HostRule, levelOf } from '../protocol/rules.ts';

const ruleSchema = z.object({
  host: z.string(),
  level: z.enum(['read', 'act', 'blocked']),
  /** Null means every profile. */
  profile: z.string().nullable(),
  account: z.string().optional(),
  /** A rule for one agent names it, and lapses. */
  agent: z.string().optional(),
  until: z.iso.datetime().optional(),
});

export const sitesSchema = z.object({
  rules: z
    .array(ruleSchema)
    .default(() => ['localhost', '127.0.0.1'].map((host) => ({ host, level: 'act' as const, profile: null }))),
  allowances: z.array(z.object({ agent: z.string(), until: z.iso.datetime() })).default([]),
});

export type Rule = z.output<typeof ruleSchema>;
export type Sites = z.output<typeof sitesSchema>;

/** A whole host is narrower than any wildcard, and a longer wildcard narrower than a shorter one. */
const narrowness = ({ host }: Rule) => (host.startsWith('*.') ? host.length : 1000);

/** The rules for all agents in one profile: the narrowest first, and the profile's own before shared ones. */
export function standingRules(rules: readonly Rule[], profileId: ProfileId): Rule[] {
  return rules
    .filter(({ agent, profile }) => !agent && (profile === null || profile === profileId))
    .sort((a, b) => narrowness(b) - narrowness(a) || Number(a.profile === null) - Number(b.profile === null));
}

export const toHostRule = ({ host, level }: Rule): HostRule => [host, level];

/** An agent's own rules name whole hosts. They can raise the level of a standing rule, but never lift a block. */
export function withOwnRules(standing: readonly HostRule[], own: readonly HostRule[]): HostRule[] {
  return [
    ...own.filter(([host, level]) => level === 'act' && levelOf(standing, host) !== 'blocked'),
    ...standing,
    ...own.filter(([, level]) => level === 'read'),
  ];
}
