import { expect, vi } from 'vitest';
import { claude, codex, fakeClock, subjectOf, test } from './fixtures.ts';

const signIn = (subject) => ({ kind: 'sign-in', subject, host: 'sso.test', wall: 'password' });
const site = (subject, host, access = 'act') => ({ kind: 'site', subject, host, access });

test('walls on one profile and host are one request, which stays until the last agent leaves', ({
  guard: { requests },
}) => {
  const request = requests.raise(signIn(claude));
  expect(requests.raise(signIn(codex))).toBe(request);
  expect(requests.raise(signIn(subjectOf('gemini', 'home')))).not.toBe(request);
  requests.withdraw(request.id, 'claude:1');
  expect([requests.isWaiting('claude:1'), requests.isWaiting('codex:2')]).toEqual([false, true]);
  expect(request.state.agent).toBe('codex:2');
  requests.withdraw(request.id, 'codex:2');
  expect(request.outcome).toBe('withdrawn');
});

test('a request that the person has taken neither expires nor is withdrawn by its agent', async ({
  guard: { requests },
}) => {
  const pass = fakeClock();
  const [taken, settled] = [vi.fn(), vi.fn()];
  requests.on('taken', taken).on('settled', settled);
  const request = requests.raise(signIn(claude));
  requests.take(request.id);
  requests.withdraw(request.id, 'claude:1');
  pass(60);
  expect(requests.pending()).toMatchObject([{ id: request.id, taken: true }]);
  const waiting = requests.wait(request.id, 1000);
  requests.done(request.id);
  expect(await waiting).toEqual({ outcome: 'approved' });
  expect([taken.mock.calls, settled.mock.calls]).toEqual([[[request]], [[request]]]);
});

test('a secret answer reaches only the code that asked, and is masked from then on', async ({ guard }) => {
  const { requests, redactor } = guard;
  const plain = requests.raise({ kind: 'question', subject: claude, question: 'Which plan?' });
  const code = requests.raise({ kind: 'question', subject: claude, question: 'Your code?', secret: true });
  expect(() => requests.approve(code.id)).toThrow(`chrome-relay answer ${code.id}`);
  requests.answer(plain.id, 'Team');
  requests.answer(code.id, '482913');
  expect(await requests.wait(plain.id)).toEqual({ outcome: 'approved', answer: 'Team' });
  expect(await requests.wait(code.id)).toEqual({ outcome: 'approved' });
  expect(JSON.stringify(code.state)).not.toContain('482913');
  expect([code.answer, redactor.text('Team 482913')]).toEqual(['482913', 'Team [redacted]']);
});

test('a rule or an allowance settles the requests that it answers', ({ guard: { requests, grants } }) => {
  const asks = [
    site(claude, 'a.x.test', 'read'),
    site(claude, 'b.x.test'),
    site(claude, 'no.test'),
    site(codex, 'c.test'),
  ];
  const raised = asks.map((ask) => requests.raise(ask));
  grants.set({ host: '*.x.test', level: 'read' });
  grants.set({ host: 'no.test', level: 'blocked' });
  grants.allowAll('codex:2', 5);
  expect(raised.map(({ outcome }) => outcome)).toEqual(['approved', 'pending', 'denied', 'approved']);
  expect(() => requests.approve(raised[2].id, 'always')).toThrow('already denied');
});

test('one agent cannot flood the person or crowd out another', ({ guard: { requests } }) => {
  for (let n = 0; n < 10; n++) requests.raise(site(claude, `${n}.test`));
  expect(() => requests.raise(site(claude, 'more.test'))).toThrow('TOO_MANY');
  requests.raise(site(claude, '0.test'));
  requests.raise(site(codex, 'more.test'));
  expect(requests.pending()).toHaveLength(11);
});

test('a wait ends at its deadline or on abort, and an unknown id is named', async ({ guard: { requests } }) => {
  const { id } = requests.raise(signIn(claude));
  expect(await requests.wait(id, 0)).toEqual({ outcome: 'pending' });
  expect(await requests.wait(id, undefined, AbortSignal.abort())).toEqual({ outcome: 'pending' });
  await expect(requests.wait('nope')).rejects.toThrow(/NOT_FOUND.*nope/);
});
