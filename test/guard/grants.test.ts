import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { standingRules, toHostRule, withOwnRules } from '../../relay/guard/site-rules.ts';
import { levelOf } from '../../relay/protocol/rules.ts';
import { claude, codex, fakeClock, SEED, subjectOf, test } from './fixtures.ts';

const level = (guard, { agent, profileId }, host) => levelOf(guard.grants.rulesFor(agent, profileId), host);
const claudeAtHome = subjectOf('claude:1', 'home');

test('loopback starts as a visible rule that stays removed', ({ guard, start }) => {
  expect(guard.grants.list().rules).toEqual([
    { host: 'localhost', level: 'act', profile: null },
    { host: '127.0.0.1', level: 'act', profile: null },
  ]);
  guard.grants.forget({ host: 'http://LOCALHOST:3000' });
  expect(level(start(), claude, 'localhost')).toBeUndefined();
});

test('a block takes effect wherever it reaches, and exceptions can follow', ({ guard }) => {
  guard.grants.set({ host: 'app.bank.test', level: 'act', profile: 'work' });
  guard.grants.grant(claude, 'www.bank.test', 'act', 'agent');
  guard.grants.allowAll(claude.agent.id, 10);
  guard.grants.set({ host: '*.bank.test', level: 'blocked' });
  for (const host of ['bank.test', 'app.bank.test', 'www.bank.test'])
    expect(level(guard, claude, host)).toBe('blocked');
  expect(level(guard, claude, 'notbank.test')).toBe('act');
  guard.grants.set({ host: 'help.bank.test', level: 'read', profile: 'work' });
  expect([claude, claudeAtHome].map((who) => level(guard, who, 'help.bank.test'))).toEqual(['read', 'blocked']);
  expect(guard.grants.blockedHosts('home')).toContainEqual(['*.bank.test', 'blocked']);
});

test('the person needs no grant, though blocks hold', ({ guard }) => {
  guard.grants.set({ host: 'read.test', level: 'read' });
  guard.grants.set({ host: 'no.test', level: 'blocked' });
  const me = subjectOf('key:me', 'work', { isPerson: true });
  expect(['any.test', 'read.test', 'no.test'].map((host) => level(guard, me, host))).toEqual(['act', 'act', 'blocked']);
});

test('forgetting or lowering a rule revokes what single agents had', ({ guard }) => {
  guard.grants.grant(claude, 'a.test', 'act', 'agent');
  guard.grants.grant(codex, 'a.test', 'act', 'once');
  guard.grants.forget({ host: 'a.test', agent: claude.agent.id });
  expect([level(guard, claude, 'a.test'), level(guard, codex, 'a.test')]).toEqual([undefined, 'act']);
  guard.grants.set({ host: 'a.test', level: 'read' });
  expect(level(guard, codex, 'a.test')).toBe('read');
  expect(() => guard.grants.forget({ host: 'a.test', profile: 'work' })).toThrow('for every profile');
  expect(() => guard.grants.forget({ host: 'b.test' })).toThrow('NOT_FOUND');
});

test('the rules are the same array until something changes', ({ guard }) => {
  const rules = guard.grants.rulesFor(claude.agent, 'work');
  guard.grants.visiting(claude.agent.id, 'work', new Set(['localhost']));
  expect(guard.grants.rulesFor({ ...claude.agent }, 'work')).toBe(rules);
  guard.grants.set({ host: 'a.test', level: 'act' });
  expect(guard.grants.rulesFor(claude.agent, 'work')).not.toBe(rules);
});

test('"once" lasts for one visit however long, or five unused minutes', ({ guard }) => {
  const pass = fakeClock();
  for (const host of ['used.test', 'unused.test']) guard.grants.grant(claude, host, 'act', 'once');
  guard.grants.visiting(claude.agent.id, 'work', new Set());
  guard.grants.visiting(claude.agent.id, 'work', new Set(['used.test', 'there.test']));
  guard.grants.grant(claude, 'there.test', 'act', 'once');
  pass(6);
  const levels = () => ['used.test', 'there.test', 'unused.test'].map((host) => level(guard, claude, host));
  expect(levels()).toEqual(['act', 'act', undefined]);
  guard.grants.visiting(claude.agent.id, 'work', new Set(['there.test']));
  expect(levels()).toEqual([undefined, 'act', undefined]);
});

test("an agent's rule outlasts a restart, and lapses after 30 days without a visit", ({ guard, start, home }) => {
  fakeClock();
  const passDays = (days) => vi.setSystemTime(Date.now() + days * 86_400_000);
  for (const host of ['used.test', 'unused.test']) guard.grants.grant(claude, host, 'act', 'agent');
  expect([claude, codex, claudeAtHome].map((who) => level(start(), who, 'used.test'))).toEqual([
    'act',
    undefined,
    undefined,
  ]);
  passDays(20);
  guard.grants.visiting(claude.agent.id, 'work', new Set(['used.test']));
  passDays(20);
  expect([level(start(), claude, 'used.test'), level(start(), claude, 'unused.test')]).toEqual(['act', undefined]);
  guard.grants.set({ host: 'other.test', level: 'act' });
  expect(readFileSync(join(home.dir, 'sites.json'), 'utf8')).not.toContain('unused.test');
});

test('an allowance is for one agent, and its end is announced, also after sleep', ({ guard }) => {
  const pass = fakeClock();
  guard.grants.allowAll(claude.agent.id, 120);
  expect([level(guard, claude, 'a.test'), level(guard, codex, 'a.test')]).toEqual(['act', undefined]);
  const changed = vi.fn();
  guard.grants.on('change', changed);
  vi.setSystemTime(Date.now() + 3 * 3_600_000);
  pass(1);
  expect(changed).toHaveBeenCalledOnce();
  expect([level(guard, claude, 'a.test'), guard.grants.list().allowances]).toEqual([undefined, []]);
});

test("a site's account survives a change of level", ({ guard }) => {
  guard.grants.set({ host: '*.corp.test', level: 'read', account: 'me@corp.test' });
  guard.grants.set({ host: '*.corp.test', level: 'act' });
  expect(['wiki.corp.test', 'a.test'].map((host) => guard.grants.accountFor('work', host))).toEqual([
    'me@corp.test',
    undefined,
  ]);
});

test("a site's account can be cleared, and its rule stays", ({ guard, start }) => {
  guard.grants.set({ host: 'corp.test', level: 'act', account: 'me@corp.test' });
  const rule = guard.grants.set({ host: 'corp.test', level: 'act', account: null });
  expect(rule).toStrictEqual({ host: 'corp.test', level: 'act', profile: null });
  expect(start().grants.list().rules).toContainEqual(rule);
});

test("in any stored order the narrowest rule wins, and no agent's rule lifts a block", () => {
  const narrowestFirst = ['a.b.c.test', '*.a.b.c.test', '*.b.c.test', '*.c.test'];
  const rule = fc.record({
    host: fc.constantFrom(...narrowestFirst, 'b.c.test', '*.x.c.test'),
    profile: fc.constantFrom(null, 'work', 'home'),
    level: fc.constantFrom('read', 'act', 'blocked'),
  });
  const stored = fc.uniqueArray(rule, { selector: ({ host, profile }) => `${host} ${profile}` });
  const property = fc.property(stored, fc.constantFrom('read', 'act'), (rules, own) => {
    const [winner] = narrowestFirst.flatMap((host) =>
      ['work', null].flatMap((profile) => rules.filter((r) => r.host === host && r.profile === profile)),
    );
    const standing = standingRules(rules, 'work').map(toHostRule);
    expect(levelOf(standing, 'a.b.c.test')).toBe(winner?.level);
    const expected = ['blocked', 'act', 'read'].find((level) => level === winner?.level || level === own);
    expect(levelOf(withOwnRules(standing, [['a.b.c.test', own]]), 'a.b.c.test')).toBe(expected);
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
});
