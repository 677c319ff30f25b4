import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeName } from '../../relay/browser/files/saving.ts';

const RUNS = { seed: 1, numRuns: 2000 };
const AWKWARD = ['.', '..', '/', '\\', ' ', '\0', '\n', '\u202e', '\u200b', ':', '~', 'con', '.pdf', 'a'];
const LONG = ['한'.repeat(40), '😀'.repeat(30), 'x'.repeat(120)];
const names = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD, ...LONG), fc.string({ unit: 'binary', maxLength: 2 })),
});

test('any name stays in its folder, is no dotfile, and hides no character', () => {
  const isHarmless = fc.property(names, (given) => {
    const name = safeName(given);
    expect(dirname(join('/downloads', name))).toBe('/downloads');
    expect(name).not.toMatch(/^$|^\.|[/\\\p{Cc}\p{Cf}]/u);
  });
  fc.assert(isHarmless, RUNS);
});

test('any name fits the file system, also once it is numbered', () => {
  const fits = fc.property(names, (given) => Buffer.byteLength(`${safeName(given)} (9999)`) <= 255);
  fc.assert(fits, RUNS);
});

test('an ordinary name is left as it is', () => {
  const stems = fc.string({ unit: fc.constantFrom(...'aZ09 _-().é한😀'), maxLength: 40 });
  const isKept = fc.property(stems, (stem) => safeName(`Q${stem}.tar.gz`) === `Q${stem}.tar.gz`);
  fc.assert(isKept, RUNS);
});

test('a name keeps its ending, however long it is', () => {
  fc.assert(
    fc.property(names, (given) => safeName(`report${given}.pdf`).endsWith('.pdf')),
    RUNS,
  );
});
