import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesWildcards } from '../../relay/browser/interception.ts';

const RUNS = { seed: 1, numRuns: 2000 };
const SOURCES_BY_TOKEN = {
  a: 'a',
  b: 'b',
  '.': '\\.',
  '*': '.*',
  '?': '.?',
  '\\*': '\\*',
  '\\?': '\\?',
  '\\\\': '\\\\',
};
const escaped = (text) => text.replace(/[*?\\]/g, '\\$&');

test('a pattern matches what the regular expression for it does', () => {
  const tokens = fc.array(fc.constantFrom(...Object.keys(SOURCES_BY_TOKEN)), { maxLength: 6 });
  const texts = fc.string({ unit: fc.constantFrom(...'aab.*?\\'), maxLength: 5 });
  const agrees = fc.property(tokens, texts, (pattern, text) => {
    const expression = new RegExp(`^${pattern.map((token) => SOURCES_BY_TOKEN[token]).join('')}$`);
    expect(matchesWildcards(pattern.join(''), text)).toBe(expression.test(text));
  });
  fc.assert(agrees, RUNS);
});

test('an escaped text matches itself, and more only beside a star', () => {
  const any = fc.string({ unit: 'binary' });
  const isLiteral = fc.property(any, any, (text, more) => {
    expect(matchesWildcards(escaped(text), text + more)).toBe(more === '');
    expect(matchesWildcards(`*${escaped(text)}*`, more + text + more)).toBe(true);
  });
  fc.assert(isLiteral, RUNS);
});

test('a pattern on which a regular expression would never end gets its answer', () => {
  expect(matchesWildcards(`${'*a'.repeat(100)}b`, 'a'.repeat(2000))).toBe(false);
});
