import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toolCommands } from '../../relay/cli/commands/tools.ts';
import { parseInput } from '../../relay/cli/parse.ts';
import { harmless, harmlessJson, oneLine, table } from '../../relay/cli/terminal.ts';
import { timeFrom } from '../../relay/cli/time.ts';
import { shellWord } from '../../relay/protocol/shell.ts';
import { toolNamed, toolNames } from '../../relay/protocol/tools/catalogue.ts';

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    fc.constantFrom(...'\x1b\x07\x9b\r\n\u202e-\'"\\$` '),
  ),
});
const SEEDED = { seed: 1, numRuns: 300 };

describe('tool commands', () => {
  async function sent(name: string, ...words: string[]) {
    const calls = [];
    const relay = { call: async (_method, params) => calls.push(params) && { text: '' } };
    await toolCommands[name].run(parseInput(name, toolCommands[name], words), relay);
    toolNamed(name).input.parse(calls[0].input);
    return calls[0].input;
  }

  test('every tool is a command', () => {
    expect(Object.keys(toolCommands)).toEqual(toolNames);
  });

  test.each([
    ['fetch a.test --mode=html --wait-for h1', { url: 'a.test', mode: 'html', waitFor: 'h1' }],
    ['fetch a.test b.test --timeoutMs 5', { urls: ['a.test', 'b.test'], timeoutMs: 5 }],
    ['click e5 --tab_id 7 --accept', { target: 'e5', tab_id: 7, accept: true }],
    ['type Amount -5', { target: 'Amount', text: '-5' }],
    ['type -- Flag --submit', { target: 'Flag', text: '--submit' }],
    ['drag e1 --dx -20.5', { target: 'e1', dx: -20.5 }],
    ['fill_form {"Agree":true} --submit Save', { fields: { Agree: true }, submit: 'Save' }],
    ['extract --fields {"a":"h1"}', { fields: { a: 'h1' } }],
    ['upload File a.txt', { target: 'File', paths: [resolve('a.txt')] }],
    ['download Report --path out/', { target: 'Report', path: `${resolve('out')}/` }],
    ['dialog --no-accept', { accept: false }],
  ])('%s', async (line, input) => {
    expect(await sent(...line.split(' '))).toEqual(input);
  });

  test.each([
    ['click', 'TARGET is missing'],
    ['click a b', 'too many arguments'],
    ['click a --force', "Unknown option '--force'"],
    ['click a --tab-id x', '--tab-id must be a number'],
    ['batch [oops', 'steps must be JSON'],
  ])('%s is a BAD_REQUEST', async (line, cause) => {
    await expect(sent(...line.split(' '))).rejects.toThrow(new RegExp(`^BAD_REQUEST: .*${cause}`));
  });

  test('any text after -- is typed as it is', async () => {
    const argument = anyText.filter((text) => !text.includes('\0'));
    await fc.assert(
      fc.asyncProperty(argument, async (text) => {
        expect((await sent('type', '--', 'e1', text)).text).toBe(text);
      }),
      SEEDED,
    );
  });
});

describe('times', () => {
  const now = new Date(2027, 2, 1, 15, 30);

  test.each([
    ['since', '2h', new Date(2027, 2, 1, 13, 30)],
    ['since', ' 90 Minutes  ago', new Date(2027, 2, 1, 14)],
    ['since', '1.5d', new Date(2027, 1, 28, 3, 30)],
    ['since', 'Yesterday', new Date(2027, 1, 28)],
    ['until', 'yesterday', new Date(2027, 1, 28, 23, 59, 59, 999)],
    ['until', 'yesterday 2pm', new Date(2027, 1, 28, 14)],
    ['since', '12:05 AM', new Date(2027, 2, 1, 0, 5)],
    ['since', '2027/1/5', new Date(2027, 0, 5)],
    ['until', '2027-01-05 9:15:30', new Date(2027, 0, 5, 9, 15, 30)],
    ['since', '2027-01-05T09:15:30.250Z', new Date(Date.UTC(2027, 0, 5, 9, 15, 30, 250))],
    ['since', '2027-01-05T09:15+02:00', new Date(Date.UTC(2027, 0, 5, 7, 15))],
  ])('--%s %j', (edge, text, time) => {
    expect(timeFrom(edge, text, now)).toEqual(time);
  });

  test.each(['', '5', 'soon', '2 months', '2027-02-30', '1/5/2027', '25:00', '13pm', '99999999w'])(
    '%j is refused',
    (text) => {
      expect(() => timeFrom('since', text, now)).toThrow(/^BAD_REQUEST: --since/);
    },
  );
});

describe('foreign text', () => {
  test('never holds a control character, breaks a row, or changes as JSON', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(harmless(text).replace(/\r?\n|\t/g, '')).not.toMatch(/\p{Cc}/u);
        expect(oneLine(text) + table([[text, text]])).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(harmlessJson(text)).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(JSON.parse(harmlessJson(text))).toBe(text);
      }),
      SEEDED,
    );
  });

  test('is one word to a shell', () => {
    const words = fc.sample(anyText, SEEDED).map((text) => text.replaceAll('\0', ''));
    const echoed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`], { encoding: 'utf8' });
    expect(echoed.split('\0').slice(0, -1)).toEqual(words);
  });
});
