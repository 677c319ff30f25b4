import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { test as base, fakeClock, SEED, subjectOf } from './fixtures.ts';

const PROJECT = 'home/.worktrees/app';

const test = base.extend({
  /** Tries a path as an agent in the project, and gives the real path below the root, or the error's code. */
  attempt: ({ root, guard }, use) => {
    const files = ['a.txt', '.env', '.git/config', 'docs/b.txt', 'mixed/.secret', '../app2/c.txt'];
    for (const file of [
      ...files.map((name) => join(PROJECT, name)),
      'home/tax.pdf',
      'home/data/secrets.json',
      'tmp/t',
    ]) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), '');
    }
    const links = { out: '../..', env: '.env', dangling: '../../new.txt', in: 'docs', loop: 'loop' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, PROJECT, name));
    return use((path, purpose = 'read', agent = { cwd: join(root, PROJECT), tmp: join(root, 'tmp') }) =>
      guard.permitPath(subjectOf('claude:1', 'work', agent), path, purpose).then(
        (real) => real.slice(root.length + 1),
        (error) => error.code,
      ),
    );
  },
});

test.for([
  ['a.txt', 'read', `${PROJECT}/a.txt`],
  ['in/b.txt', 'read', `${PROJECT}/docs/b.txt`],
  ['docs', 'read', `${PROJECT}/docs`],
  ['in/new/file.pdf', 'write', `${PROJECT}/docs/new/file.pdf`],
  ['../../../tmp/t', 'read', 'tmp/t'],
  ...['.env', 'env', 'mixed', 'out/tax.pdf', '~/tax.pdf', '../app2/c.txt'].map((path) => [
    path,
    'read',
    'APPROVAL_PENDING',
  ]),
  ...['.git/hooks/pre-commit', 'dangling'].map((path) => [path, 'write', 'APPROVAL_PENDING']),
  ...['out/data/secrets.json', '~'].map((path) => [path, 'read', 'NOT_ALLOWED']),
  ['~/data/new', 'write', 'NOT_ALLOWED'],
  ['missing', 'read', 'NOT_FOUND'],
  ...['', 'loop', 'a\0b', 'a.txt/b'].map((path) => [path, 'write', 'BAD_REQUEST']),
])('%j to %s gives %s', async ([path, purpose, expected], { attempt, guard }) => {
  expect(await attempt(path, purpose)).toBe(expected);
  expect(guard.requests.pending()).toHaveLength(expected === 'APPROVAL_PENDING' ? 1 : 0);
});

test('starting in / or in the home folder opens nothing, and a remote key gets nothing', async ({ attempt, root }) => {
  for (const cwd of ['/', root, join(root, 'home')]) {
    expect(await attempt('~/tax.pdf', 'read', { cwd })).toBe('APPROVAL_PENDING');
  }
  expect(await attempt(join(root, 'tmp/t'), 'read', { cwd: '/' })).toBe('APPROVAL_PENDING');
  expect(await attempt(join(root, 'tmp/t'), 'read', {})).toBe('NOT_ALLOWED');
});

test("the person's own commands need no prompt, but cannot send the relay's data", async ({ attempt, root }) => {
  const me = { cwd: root, isPerson: true };
  expect(await attempt('~/tax.pdf', 'read', me)).toBe('home/tax.pdf');
  expect(await attempt('~/data/secrets.json', 'read', me)).toBe('NOT_ALLOWED');
});

test('an approval is for that path and purpose, and lapses', async ({ attempt, guard }) => {
  const pass = fakeClock();
  await attempt('~/tax.pdf');
  guard.requests.approve(guard.requests.pending()[0].id, 'once');
  expect(await attempt('out/tax.pdf')).toBe('home/tax.pdf');
  expect(await attempt('~/tax.pdf', 'write')).toBe('APPROVAL_PENDING');
  guard.requests.deny(guard.requests.pending()[0].id);
  expect(await attempt('~/tax.pdf', 'write')).toBe('DENIED');
  pass(5);
  expect(await attempt('~/tax.pdf')).toBe('APPROVAL_PENDING');
});

test('an approved download folder takes plain names only', async ({ attempt, guard }) => {
  await attempt('~/Downloads', 'write');
  guard.requests.approve(guard.requests.pending()[0].id, 'agent');
  expect(await attempt('~/Downloads/a.pdf', 'write')).toBe('home/Downloads/a.pdf');
  expect(await attempt('~/Downloads/.zshrc', 'write')).toBe('APPROVAL_PENDING');
});

test('no mix of dots, links and names leads out of the project or to a dotfile', async ({ attempt }) => {
  const name = fc.constantFrom(
    '..',
    '.',
    '',
    'out',
    'in',
    'env',
    'dangling',
    'docs',
    '.git',
    '.worktrees',
    'app',
    'new',
  );
  const property = fc.asyncProperty(fc.array(name, { maxLength: 6 }), async (names) => {
    expect(await attempt(['.', ...names].join('/'), 'write')).toMatch(
      /^([A-Z_]+|home\/\.worktrees\/app(?!\/(out|in|env|dangling)\b)(\/\w+)*)$/,
    );
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});
