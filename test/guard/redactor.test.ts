import { createCipheriv } from 'node:crypto';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Redactor } from '../../relay/guard/redaction/redactor.ts';
import { fakeClock, SEED, test } from './fixtures.ts';

function knowing(...secrets) {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.add(secret, 'a.test');
  redactor.close();
  return redactor;
}

const base64 = (text) => Buffer.from(text).toString('base64');
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const unicode = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const formEncoded = (text) => new URLSearchParams({ p: text }).toString().slice(2);
/** Chrome escapes everything beyond ASCII. */
const onTheWire = (value) => JSON.stringify(value).replace(/[^ -~]/g, unicode);
const HTML = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#039;' };

const encodings = {
  raw: (text) => text,
  json: inJson,
  'json twice': (text) => inJson(inJson(text)),
  '\\u escapes': (text) => text.replace(/./gs, unicode),
  url: encodeURIComponent,
  'url in lower case': (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  'url twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  'json in a url': (text) => encodeURIComponent(inJson(text)),
  form: formEncoded,
  html: (text) => text.replace(/[&<>"']/g, (character) => HTML[character]),
  'numeric entities': (text) =>
    Array.from(text, (character) => `&#x${character.codePointAt(0).toString(16)};`).join(''),
  hex: (text) => Buffer.from(text).toString('hex'),
  'hex in capitals': (text) => Buffer.from(text).toString('hex').toUpperCase(),
};

const secrets = fc.string({ unit: fc.constantFrom(...'aB7x\\"\'&<>%+/ ?=é密😀\n'), minLength: 4, maxLength: 24 });

test.for(Object.keys(encodings))('any secret is masked when written as %s', (name) => {
  const property = fc.property(secrets, (secret) => {
    const masked = knowing(secret).json(onTheWire({ id: 1, result: { value: `(${encodings[name](secret)})` } }));
    expect(JSON.parse(masked)).toEqual({ id: 1, result: { value: '([redacted])' } });
  });
  fc.assert(property, { seed: SEED, numRuns: 60 });
});

test('any secret is masked in base64 and base64url at every alignment, and the rest still decodes', () => {
  const alphabets = fc.constantFrom('base64', 'base64url');
  const property = fc.property(secrets, fc.nat(2), alphabets, (secret, shift, alphabet) => {
    const before = `user${'_'.repeat(shift)}:`;
    const header = Buffer.from(`${before}${secret}:end`).toString(alphabet);
    const masked = knowing(secret).text(`Basic ${header}`).slice('Basic '.length);
    expect(masked).toHaveLength(header.length);
    expect(Buffer.from(masked, alphabet).toString('latin1')).toMatch(new RegExp(`^${before}.\\*+.:end$`, 's'));
  });
  fc.assert(property, { seed: SEED });
});

test('a base64 body is masked inside, also where the secret is encoded there', () => {
  const property = fc.property(secrets, fc.constantFrom(formEncoded, inJson, encodings.html), (secret, encode) => {
    const reply = (inner) => ({ result: { body: base64(`p(${inner})`), base64Encoded: true }, bytes: base64(inner) });
    expect(JSON.parse(knowing(secret).json(onTheWire(reply(encode(secret)))))).toEqual(reply('[redacted]'));
  });
  fc.assert(property, { seed: SEED });
});

test('a short secret that turns up by chance in a screenshot leaves it intact', () => {
  const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(300_000));
  const data = base64(Buffer.concat([noise, Buffer.from('1234'), noise]));
  const json = JSON.stringify({ result: { data }, image: `data:image/png;base64,${data}` });
  expect(knowing(data.slice(1000, 1005), '1234').json(json) === json).toBe(true);
});

test.for(['true', 'value', 'string', 'password', 'result', 'button', '1234'])(
  'the password %j leaves the protocol whole',
  (password) => {
    const message = (text) => ({
      id: 1234,
      method: 'Runtime.result',
      sessionId: 'AB1234',
      params: { frameId: '1234FF', requestId: '1234.5', nodeId: 1234, width: 1234, enabled: true },
      role: { type: 'role', value: 'button' },
      result: { type: 'string', subtype: 'password', objectId: '-91234.1.2', value: `is ${text}` },
    });
    expect(JSON.parse(knowing(password).json(JSON.stringify(message(password))))).toEqual(message('[redacted]'));
  },
);

test("a page's own object cannot carry a secret out under a protocol key", () => {
  const value = { type: 'hunter2!', role: 'hunter2!', id: 'hunter2!', userId: ['hunter2!'], data: 'hunter2!' };
  expect(knowing('hunter2!').json(JSON.stringify({ result: { value } }))).not.toContain('hunter2');
  expect(knowing('correct-horse-battery').value({ type: 'correct-horse-battery' })).toEqual({ type: '[redacted]' });
});

test('a code returned as a number is masked, and other numbers are not', () => {
  const redactor = knowing('482913', '012345');
  const mask = (value) => JSON.parse(redactor.json(JSON.stringify({ result: { value } }))).result.value;
  expect([482913, 12345, { code: [482913] }, 4829130].map(mask)).toEqual([
    '[redacted]',
    '[redacted]',
    { code: ['[redacted]'] },
    4829130,
  ]);
});

test('any JSON keeps its shape, and without a secret it is the same text', () => {
  const shape = (json) => JSON.parse(json, (_, value) => (['string', 'number'].includes(typeof value) ? 0 : value));
  const property = fc.property(fc.json(), fc.nat(), (json, at) => {
    const start = at % json.length;
    expect(shape(knowing(json.slice(start, start + 5)).json(json))).toEqual(shape(json));
    expect(knowing('not in there').json(json)).toBe(json);
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('overlapping secrets leave nothing of either, and data is not changed in place', () => {
  const data = { lines: ['x abcdefgh abcdXY'] };
  expect(knowing('abcdef', 'defgh', 'abcd', 'abcdXY').value(data)).toEqual({ lines: ['x [redacted] [redacted]'] });
  expect(data.lines).toEqual(['x abcdefgh abcdXY']);
});

test('a long secret is masked to its end, and where a preview cuts it short', () => {
  const token = Array.from({ length: 900 }, (_, n) => n).join('.');
  expect(knowing(token).text(`(${token}) ${token.slice(0, 100)}…`)).toBe('([redacted]) [redacted]…');
});

test("one page cannot push out another's secrets", ({ guard: { redactor } }) => {
  redactor.add('bank password', 'bank.test');
  for (let n = 0; n < 200; n++) redactor.add(`filler ${n}`, 'noisy.test');
  expect(redactor.text('bank password')).toBe('[redacted]');
  expect(redactor.entries()).toHaveLength(65);
  for (let n = 0; n < 40; n++) redactor.add(`${n}`.padEnd(4000, 'x'), 'heavy.test');
  expect(redactor.entries().filter(({ scope }) => scope !== 'heavy.test')).toHaveLength(65);
  expect(redactor.entries().length).toBeLessThan(65 + 20);
});

test('a secret is known from four characters on, until it is removed or 12 hours pass', ({ guard: { redactor } }) => {
  const pass = fakeClock();
  for (const secret of ['abc', 'first', 'again', 'typo']) redactor.add(secret, 'a.test');
  expect(redactor.text('abc typo')).toBe('abc [redacted]');
  redactor.remove('typo');
  pass(11 * 60);
  redactor.add('again', 'a.test');
  pass(61);
  expect(redactor.text('first again typo')).toBe('first [redacted] typo');
  pass(11 * 60);
  expect(redactor.isEmpty).toBe(true);
});
