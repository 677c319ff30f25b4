import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './fixtures.ts';

test('settings take values as people type them, and outlast a restart', ({ guard, start }) => {
  guard.settings.set('allowExec', 'On');
  guard.settings.set('start-profiles', 'false');
  guard.settings.set('idleminutes', ' 7.5 ');
  guard.settings.set('auditDays', 30);
  guard.settings.set('allowedApps', 'Claude, codex claude');
  expect(start().settings.value).toMatchObject({
    allowExec: true,
    startProfiles: false,
    idleMinutes: 7.5,
    auditDays: 30,
    allowedApps: ['claude', 'codex'],
  });
});

test('a bad setting is refused by name and changes nothing', ({ guard }) => {
  const before = guard.settings.value;
  expect(() => guard.settings.set('colour', 'red')).toThrow(/BAD_REQUEST.*allowedApps, idleMinutes/);
  expect(() => guard.settings.set('allowExec', 'maybe')).toThrow('allowExec');
  for (const days of ['', '0', '-1', '1.5', '1,000']) {
    expect(() => guard.settings.set('auditDays', days)).toThrow('auditDays');
  }
  expect(guard.settings.value).toBe(before);
});

test('an unreadable file is named and left as it is', ({ home, start }) => {
  mkdirSync(home.dir);
  writeFileSync(join(home.dir, 'sites.json'), '{"version": 1, "rules": [');
  expect(start).toThrow(/UNREADABLE_FILE.*sites\.json/);
  expect(readFileSync(join(home.dir, 'sites.json'), 'utf8')).toBe('{"version": 1, "rules": [');
});

test('pauses outlast a restart, and resuming without a name resumes everyone', ({ guard, start }) => {
  guard.pauses.pause('a');
  expect([start().pauses.isPaused('a'), start().pauses.isPaused('b')]).toEqual([true, false]);
  guard.pauses.pause();
  expect(() => start().checkPaused('b')).toThrow('PAUSED');
  guard.pauses.resume();
  expect([start().pauses.isPaused('a'), start().pauses.isPaused('b')]).toEqual([false, false]);
});

test('resuming one agent while all are paused frees only that one, until the next pause', ({ guard, start }) => {
  guard.pauses.pause();
  guard.pauses.resume('a');
  expect([start().pauses.isPaused('a'), start().pauses.isPaused('new')]).toEqual([false, true]);
  guard.pauses.pause();
  expect(guard.pauses.isPaused('a')).toBe(true);
});

test('a pause holds even when it cannot be stored', ({ guard, home }) => {
  writeFileSync(home.dir, '');
  expect(() => guard.pauses.pause()).toThrow();
  expect(guard.pauses.isPaused('a')).toBe(true);
  rmSync(home.dir);
});
