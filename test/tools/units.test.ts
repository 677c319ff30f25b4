import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toUrl } from '../../relay/tools/addresses.ts';
import { chordEvents } from '../../relay/tools/keys.ts';
import { fenced, pageOf } from '../../relay/tools/output.ts';
import { AFTER_ACTION, AFTER_LOAD, Readiness } from '../../relay/tools/readiness.ts';
import { currentPage, PAGE_PATH } from './reference.ts';

const SEEDED = { seed: 6, numRuns: 300 };

test('the reference in docs/tools.md is current (vitest -u rewrites it)', async () => {
  await expect(currentPage()).toMatchFileSnapshot(PAGE_PATH);
});

test.for([
  ['example.com/a?b', 'https://example.com/a?b'],
  ['Example.COM:8443', 'https://example.com:8443/'],
  ['localhost:3000/x', 'http://localhost:3000/x'],
  ['127.0.0.1:8080', 'http://127.0.0.1:8080/'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['//example.com', 'https://example.com/'],
  ['http://example.com', 'http://example.com/'],
])('%s means %s', ([typed, meant]) => expect(toUrl(typed)).toBe(meant));

test('any text is an address, a chord, or a BAD_REQUEST', () => {
  const isHandled = (read: () => unknown) => {
    try {
      return read() !== undefined;
    } catch (error) {
      return error.code === 'BAD_REQUEST';
    }
  };
  const pieces = fc.constantFrom('+', ':', '/', '.', 'Shift', 'a', '80', '@', '[', 'constructor', '😀', ' ');
  const texts = fc.oneof(fc.string(), fc.string({ unit: pieces }));
  fc.assert(
    fc.property(texts, (text) => isHandled(() => toUrl(text)) && isHandled(() => chordEvents(text, false))),
    SEEDED,
  );
});

test('Mod is Meta on a Mac, where selecting all is a command and types nothing', () => {
  expect(chordEvents('Mod+A', true)).toMatchObject([
    { type: 'rawKeyDown', key: 'Meta', modifiers: 4 },
    { type: 'rawKeyDown', key: 'a', modifiers: 4, commands: ['selectAll'], text: undefined },
    { type: 'keyUp', key: 'a' },
    { type: 'keyUp', key: 'Meta' },
  ]);
});

test('no page text closes the fence', () => {
  const texts = fc.string({ unit: fc.constantFrom('<', '/', 'page', 'PAGE', '>', ' ', '</page>') });
  fc.assert(
    fc.property(texts, (text) => fenced(text).match(/<\s*\/\s*page\s*>/gi).length === 1),
    SEEDED,
  );
});

test('the parts of a long text add up to it, and split no character', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '\n', '😀'), maxLength: 60 });
  const property = fc.property(texts, fc.integer({ min: 2, max: 20 }), (text, limit) => {
    const parts = [];
    for (let offset = 0; offset >= 0; ) {
      const { part, note } = pageOf(text, offset, limit);
      parts.push(part);
      offset = Number(/offset (\d+)/.exec(note)?.[1] ?? -1);
    }
    return parts.join('') === text && parts.every((part) => part.isWellFormed() && part.length <= limit);
  });
  fc.assert(property, SEEDED);
});

const page = { stage: 'loaded', size: 500, looksUnfinished: false, isSparse: false, timers: [] };

test('a page that polls for ever is ready once a poll has added nothing', () => {
  const readiness = new Readiness(AFTER_LOAD, 0);
  const poll = (startedAt, isRepeat) => [{ startedAt, isRepeat, isChannel: false }];
  expect(readiness.isReady(page, poll(1000, false), 1010)).toBe(false);
  expect(readiness.isReady(page, poll(1200, true), 1210)).toBe(true);
});

test('no run of timers, requests and growth keeps a parsed page waiting past its patience', () => {
  const moment = fc.record({ grows: fc.boolean(), busy: fc.boolean(), repeats: fc.boolean(), delay: fc.nat(3000) });
  const property = fc.property(
    fc.constantFrom(AFTER_LOAD, AFTER_ACTION),
    fc.array(moment, { minLength: 1 }),
    (patience, moments) => {
      const readiness = new Readiness(patience, 0);
      for (let now = 0, size = 0; now <= patience.unfinished + patience.idle + 200; now += 100) {
        const { grows, busy, repeats: isRepeat, delay } = moments[(now / 100) % moments.length];
        size += Number(grows);
        const activity = {
          ...page,
          size,
          looksUnfinished: busy,
          timers: [{ setAt: now, delay, isRepeat, isInterval: false }],
        };
        if (readiness.isReady(activity, [{ startedAt: now, isRepeat, isChannel: false }], now)) return true;
      }
      return false;
    },
  );
  fc.assert(property, SEEDED);
});
