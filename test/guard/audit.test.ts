import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { claude, codex, fakeClock, test } from './fixtures.ts';

const action = (more = {}) => ({
  agent: claude.agent,
  profile: 'work',
  action: 'click',
  via: 'click',
  decision: 'allowed',
  outcome: 'ok',
  durationMs: 1,
  ...more,
});
const todaysFile = async (audit, home) => join(home.dir, 'audit', `${(await audit.days())[0]}.jsonl`);
const targets = async (audit, ...query) => (await audit.query(...query)).entries.map(({ target }) => target);

test('the file is private, and holds no query, fragment or secret', async ({ guard: { audit, redactor }, home }) => {
  const urls = ['https://me:LEAK@a.test/p?t=LEAK#LEAK', '/api#LEAK', 'find?q=LEAK', 'a.test/?q=LEAK', '?q=LEAK'];
  for (const url of urls) audit.record(action({ url, target: `a[href="${url}"]`, script: `fetch('${url}'); next()` }));
  audit.record(action({ url: 'data:text/html,LEAK', script: 'type("LEAK?word")' }));
  audit.record(action({ url: 'https://a.test/LEAK%3Fword' }));
  redactor.add('LEAK?word', 'a.test');
  const path = await todaysFile(audit, home);
  expect(readFileSync(path, 'utf8')).not.toContain('LEAK');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await audit.query({})).entries.at(-1)).toMatchObject({
    url: 'https://a.test/p',
    script: "fetch('https://a.test/p'); next()",
  });
});

test('code that only looks like a URL is recorded as it ran', async ({ guard: { audit } }) => {
  const script = `a?.b ?? (n.length/2?f():g()); $('#save, a.b#c'); x?y==1:z; // why?`;
  audit.record(action({ script }));
  expect((await audit.query({})).entries).toMatchObject([{ script }]);
});

test('a long script stands in full once a day', async ({ guard: { audit } }) => {
  fakeClock();
  const script = 'work();'.repeat(100);
  for (const day of ['2030-01-01', '2030-01-01', '2030-01-02']) {
    vi.setSystemTime(day);
    audit.record(action({ script }));
  }
  const { entries } = await audit.query({});
  expect(entries.map((entry) => entry.script)).toEqual([script, undefined, script]);
  expect(entries.map((entry) => entry.scriptHash)).toEqual(Array(3).fill(entries[0].scriptHash));
  expect(await audit.days()).toEqual(['2030-01-02', '2030-01-01']);
});

test('entries are found by agent, host, time and text, and an agent sees only its own', async ({
  guard: { audit },
}) => {
  fakeClock();
  for (const [time, agent, url, target] of [
    ['2030-01-01T10:00Z', claude.agent, 'https://a.test/', 'Öffnen "x"'],
    ['2030-01-01T12:00Z', codex.agent, 'https://www.a.test:8443/', 'claude:1'],
    ['2030-01-02T10:00Z', claude.agent, 'https://a.test.example/a.test/', 'Save'],
  ]) {
    vi.setSystemTime(time);
    audit.record(action({ agent, url, target }));
  }
  expect(await targets(audit, { agent: 'codex' })).toEqual(['claude:1']);
  expect(await targets(audit, { agent: 'claude:1' })).toEqual(['Save', 'Öffnen "x"']);
  expect(await targets(audit, { host: 'https://A.test' })).toEqual(['Öffnen "x"']);
  expect(await targets(audit, { host: '*.a.test' })).toEqual(['claude:1', 'Öffnen "x"']);
  expect(await targets(audit, { since: '2030-01-01T12:00:00Z', until: '2030-01-02T09:00:00Z' })).toEqual(['claude:1']);
  expect(await targets(audit, { text: 'öFFNEN "' })).toEqual(['Öffnen "x"']);
  expect(await targets(audit, { text: 'durationMs' })).toEqual([]);
  expect(await targets(audit, { agent: 'codex' }, 'claude:1')).toEqual([]);
  await expect(audit.query({ cursor: '../x' })).rejects.toThrow('BAD_REQUEST');
});

test('paging gives every entry once, across blocks and days, while more are written', async ({ guard: { audit } }) => {
  fakeClock();
  const all = Array.from({ length: 9000 }, (_, n) => `${n} ${'é'.repeat(n % 300)}`);
  for (const [n, target] of all.entries()) {
    vi.setSystemTime(n < 1000 ? '2030-01-01' : '2030-01-02');
    audit.record(action({ target }));
  }
  const seen = [];
  for (let cursor: string | undefined; seen.length === 0 || cursor; audit.record(action())) {
    const page = await audit.query({ limit: seen.length === 0 ? 7 : 6000, cursor });
    seen.push(...page.entries.map(({ target }) => target));
    cursor = page.cursor;
  }
  expect(seen).toEqual(all.reverse());
});

test('torn and foreign lines are skipped, and spoil no others', async ({ guard: { audit }, home }) => {
  audit.record(action({ target: 'before' }));
  const time = new Date().toISOString();
  appendFileSync(await todaysFile(audit, home), `null\n${'x'.repeat(5e6)}\n{"time":"${time}"}\n{"time":"${time}","ag`);
  audit.record(action({ target: 'after' }));
  expect(await targets(audit, {})).toEqual(['after', 'before']);
});

test('old days expire by the setting, and other files stay', async ({ start, home }) => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
  mkdirSync(join(home.dir, 'audit'), { recursive: true });
  for (const name of [daysAgo(1), daysAgo(80), daysAgo(100), '1999'])
    writeFileSync(join(home.dir, `audit/${name}.jsonl`), '');
  const { audit, settings } = start();
  expect(await audit.days()).toEqual([daysAgo(1), daysAgo(80)]);
  settings.set('auditDays', '7');
  expect(await audit.days()).toEqual([daysAgo(1)]);
  expect(statSync(join(home.dir, 'audit/1999.jsonl')).isFile()).toBe(true);
});

test('closing writes what is queued', async ({ guard, start }) => {
  guard.audit.record(action({ target: 'last' }));
  await guard.close();
  expect(await targets(start().audit, {})).toEqual(['last']);
});
