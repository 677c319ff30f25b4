import { createContext, runInContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confine } from '../../relay/browser/sharing/scripts.ts';
import { hostOf, levelOf } from '../../relay/protocol/rules.ts';

const RUNS = { seed: 1, numRuns: 500 };
const HOSTS = ['a.test', 'www.a.test', 'nota.test', 'b.test'];
const rules = fc.array(
  fc.tuple(fc.constantFrom(...HOSTS, '*.a.test', '*'), fc.constantFrom('act', 'act', 'read', 'blocked')),
  { maxLength: 4 },
);
const origins = fc
  .tuple(fc.constantFrom('http', 'https'), fc.constantFrom(...HOSTS), fc.constantFrom('', '.', ':8443'))
  .map(([scheme, host, end]) => `${scheme}://${host}${end}`);

/** A sandboxed document has no origin of its own, but its address still has one. */
function documentAt(origin, { ancestorOrigins = [], isSandboxed = false } = {}) {
  return createContext({ URL, origin: isSandboxed ? 'null' : origin, location: { origin, ancestorOrigins }, runs: 0 });
}

test('a script runs only where its frame and every frame above may be acted in', () => {
  const frames = fc.record({ ancestorOrigins: fc.array(origins, { maxLength: 2 }), isSandboxed: fc.boolean() });
  const obeys = fc.property(rules, origins, frames, (given, origin, frame) => {
    const page = documentAt(origin, frame);
    runInContext(confine('runs++ // to the end', 'id', given), page);
    const isGranted = [origin, ...frame.ancestorOrigins].every((at) => levelOf(given, hostOf(at)) === 'act');
    expect(page.runs).toBe(isGranted ? 1 : 0);
  });
  fc.assert(obeys, RUNS);
});

test('each script runs once in a document, however often it is installed', () => {
  const runsOnce = fc.property(fc.array(fc.constantFrom('one', 'two', 'three')), (ids) => {
    const page = documentAt('https://a.test');
    for (const id of ids) runInContext(confine('runs++', id, [['a.test', 'act']]), page);
    expect(page.runs).toBe(new Set(ids).size);
  });
  fc.assert(runsOnce, RUNS);
});

test("nothing runs in an extension's page, or while agents are paused", () => {
  const pages = [documentAt('chrome-extension://abcdefgh'), documentAt('https://a.test')];
  runInContext(confine('runs++', 'id', [['*', 'act']]), pages[0]);
  runInContext(confine('runs++', 'id', undefined), pages[1]);
  expect(pages.map(({ runs }) => runs)).toEqual([0, 0]);
});

test('no source, whole or broken, runs on a host without a grant', () => {
  const piece = fc.constantFrom(
    'runs++;',
    '}',
    '{',
    '} else {',
    '} runs++; {',
    '/*',
    '*/',
    '//',
    '\n',
    '`',
    '-->',
    '#!',
  );
  const staysIn = fc.property(fc.string({ unit: piece, maxLength: 5 }), (source) => {
    const page = documentAt('https://b.test');
    try {
      runInContext(confine(source, 'id', [['a.test', 'act']]), page);
    } catch (error) {
      // A hashbang or an HTML comment parses only at the start of a script.
      if (error.name !== 'SyntaxError') throw error;
    }
    expect(page.runs).toBe(0);
  });
  fc.assert(staysIn, RUNS);
});
