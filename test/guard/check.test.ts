import { join } from 'node:path';
import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { claude, codex, fakeClock, outcomeOf, PORT, SEED, test } from './fixtures.ts';

const APP = 'https://app.test/inbox';
const tryIt = (guard, access = 'act', url = APP, who = claude) => outcomeOf(() => guard.check(who, url, access));
const pendingId = (guard) => guard.requests.pending()[0].id;

test('only web pages and blank ones can be opened, and never the relay itself', ({ guard }) => {
  guard.grants.allowAll(claude.agent.id, 5);
  guard.grants.set({ host: 'no.test', level: 'blocked' });
  const loopbacks = [
    'localhost',
    'LOCALHOST.',
    'a.localhost',
    '127.1',
    '2130706433',
    '0.0.0.0',
    '[::1]',
    '[::ffff:127.0.0.1]',
  ];
  const refused = [
    ...loopbacks.map((host) => `http://${host}:${PORT}/health`),
    ...['file:///tmp/a', 'chrome://settings', 'chrome-extension://abc/a.html', 'javascript:1', 'about:settings'],
    ...[`view-source:${APP}`, `filesystem:${APP}`, 'blob:null/1', 'blob:chrome-extension://abc/1', 'ws://app.test/'],
    ...['https://NO.test./', ' https://app.test@no.test/', 'blob:https://no.test/1'],
  ];
  for (const url of refused) expect(tryIt(guard, 'read', url), url).toBe('NOT_ALLOWED');
  for (const url of ['about:blank', 'about:blank#a', 'data:text/html,hi', `blob:${APP}`, `http://app.test:${PORT}/`]) {
    expect(tryIt(guard, 'act', url), url).toBe('ok');
  }
  for (const url of ['nonsense', 'http://*/', 'http://*.test/']) expect(tryIt(guard, 'read', url)).toBe('BAD_REQUEST');
});

test('a host without a rule asks once, and the error says what to do', ({ guard, start }) => {
  expect([tryIt(guard, 'read'), tryIt(guard), tryIt(guard, 'read')]).toEqual(Array(3).fill('APPROVAL_PENDING'));
  expect(guard.requests.pending()).toMatchObject([
    { kind: 'site', agent: 'claude:1', host: 'app.test', access: 'act', profile: 'work@example.test' },
  ]);
  const id = pendingId(guard);
  expect(() => guard.check(claude, APP, 'act')).toThrow(`not performed. Run chrome-relay wait ${id}, then retry`);
  guard.requests.approve(` ${id.toUpperCase()}`, 'always');
  expect([tryIt(guard), tryIt(start(), 'act', APP, codex), guard.requests.pending()]).toEqual(['ok', 'ok', []]);
});

test('a denial is not asked again for ten minutes', ({ guard }) => {
  const pass = fakeClock();
  tryIt(guard);
  guard.requests.deny(pendingId(guard));
  pass(9);
  expect([tryIt(guard), tryIt(guard, 'read'), guard.requests.pending()]).toEqual(['DENIED', 'DENIED', []]);
  pass(2);
  expect(tryIt(guard)).toBe('APPROVAL_PENDING');
});

test('an expiry is reported once, and a missed request can still be granted', ({ guard }) => {
  const pass = fakeClock();
  tryIt(guard);
  pass(5);
  expect([tryIt(guard), tryIt(guard), guard.requests.missed()]).toEqual(['APPROVAL_EXPIRED', 'APPROVAL_PENDING', []]);
  pass(5);
  guard.requests.approve(guard.requests.missed()[0].id, 'agent');
  expect([tryIt(guard), guard.requests.missed()]).toEqual(['ok', []]);
});

test('after "read only", acting is refused without a prompt for as long as that rule stands', ({ guard }) => {
  const pass = fakeClock();
  tryIt(guard);
  guard.requests.approve(pendingId(guard), 'agent', true);
  pass(60);
  expect([tryIt(guard, 'read'), tryIt(guard), guard.requests.pending()]).toEqual(['ok', 'DENIED', []]);
  guard.grants.forget({ host: 'app.test' });
  expect(tryIt(guard)).toBe('APPROVAL_PENDING');
});

test('a waiting call goes on when the person approves', async ({ guard }) => {
  const waiting = guard.permit(claude, APP, 'read');
  guard.requests.approve(pendingId(guard), 'once');
  await expect(waiting).resolves.toBeUndefined();
});

test.for([
  ['DENIED', (guard) => guard.requests.deny(pendingId(guard))],
  ['PAUSED', (guard) => guard.pauses.pause()],
  ['NOT_ALLOWED', (guard) => guard.grants.set({ host: 'app.test', level: 'blocked' })],
  ['APPROVAL_PENDING', () => vi.advanceTimersByTime(20_000)],
  ['cancelled', (_, call) => call.abort()],
  ['cancelled', (guard) => guard.close()],
])('a waiting call ends with %s and leaves no listener', async ([error, happen], { guard }) => {
  fakeClock();
  const call = new AbortController();
  const waiting = guard.permit(claude, APP, 'read', call.signal);
  happen(guard, call);
  await expect(waiting).rejects.toThrow(error);
  expect(guard.requests.listenerCount('change') + guard.pauses.listenerCount('change')).toBe(0);
});

test('no order of checks, answers, visits and rule changes lets an action through without its grant', ({
  start,
  root,
}) => {
  const step = fc.record({
    kind: fc.constantFrom('check', 'check', 'check', 'approve', 'approve', 'deny', 'set', 'forget', 'visit', 'pause'),
    who: fc.constantFrom(claude, codex),
    host: fc.constantFrom('a.test', 'b.test'),
    access: fc.constantFrom('read', 'act'),
    level: fc.constantFrom('read', 'act', 'blocked'),
    scope: fc.constantFrom('once', 'agent', 'always'),
  });
  let runs = 0;
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
    const guard = start(join(root, `${runs++}`));
    let given = [];
    const revoke = (revoked) => {
      given = given.filter((grant) => !revoked(grant));
    };
    for (const { kind, who, host, access, level, scope } of steps) {
      const agent = who.agent.id;
      const request = guard.requests.pending().find((asked) => asked.agent === agent && asked.host === host);
      if (kind === 'check') {
        const fits = (g) => g.host === host && (g.agent ?? agent) === agent && ['act', access].includes(g.level);
        const isGranted = given.some(fits) && !guard.pauses.isPaused(agent);
        expect(tryIt(guard, access, `https://${host}/`, who) === 'ok').toBe(isGranted);
      } else if (kind === 'approve' && request) {
        guard.requests.approve(request.id, scope, access === 'read');
        if (scope === 'always') revoke((g) => g.host === host);
        given.push({ host, level: access, scope, agent: scope === 'always' ? undefined : agent });
      } else if (kind === 'deny' && request) {
        guard.requests.deny(request.id);
      } else if (kind === 'set' || kind === 'forget') {
        outcomeOf(() => guard.grants[kind]({ host, level }));
        revoke((g) => g.host === host);
        if (kind === 'set') given.push({ host, level });
      } else if (kind === 'visit') {
        for (const hosts of [[host], []]) guard.grants.visiting(agent, 'work', new Set(hosts));
        revoke((g) => g.host === host && g.agent === agent && g.scope === 'once');
      } else if (kind === 'pause') {
        guard.pauses[access === 'act' ? 'pause' : 'resume'](agent);
      }
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 60 });
});
