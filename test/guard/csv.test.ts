import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLogins, writeLogins } from '../../relay/guard/vault/csv.ts';
import { outcomeOf, SEED } from './fixtures.ts';

const read = (file) => readLogins(Buffer.from(file));
const login = { origin: 'https://a.test', username: 'zoë', password: ' p,a;"ss ' };
const CELL = '" p,a;""ss "';
const CHROME = `name,url,username,password,note\na.test,https://a.test/login?next=1,zoë,${CELL},"two\nlines"\n`;

test.each(
  Object.entries({
    Chrome: CHROME,
    '1Password': `Title,Url,Username,Password,OTPAuth,Favorite,Archived,Tags,Notes\nA,a.test,zoë,${CELL},,false,false,,`,
    Bitwarden: `folder,favorite,type,name,notes,fields,reprompt,login_uri,login_username,login_password,login_totp\n,,login,A,,,0,"androidapp://a,https://a.test",zoë,${CELL},`,
    'a byte-order mark': `\ufeff${CHROME}`,
    'UTF-16': Buffer.from(`\ufeff${CHROME}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${CHROME}`, 'utf16le').swap16(),
    CRLF: CHROME.replaceAll('\n', '\r\n'),
    CR: CHROME.replaceAll('\n', '\r'),
    semicolons: `sep=;\nURL; User Name ;PASSWORD\nhttps://a.test;zoë;${CELL}`,
    tabs: `url\tusername\tpassword\nhttps://a.test\tzoë\t${CELL}`,
    'title and empty rows': `My passwords, 2030\n\n${CHROME}\n,,,,\n`,
  }),
)('an export with %s is read', (_, file) => expect(read(file)).toEqual({ logins: [login], skipped: [] }));

test.each([
  ['empty', ' \n'],
  ['no header row', 'https://a.test,zoë,secret'],
  ['no header row', '{"encrypted": false, "items": []}'],
  ['a space after each separator', 'url, username, password\nhttps://a.test, me, secret'],
  ['ZIP archive', 'PK\x03\x04\0\0'],
  ['not UTF-8', Buffer.from(CHROME, 'latin1')],
  ['Row 3 has a quotation mark', `${CHROME}b,https://b.test,me,"secret\n`],
  ['TOO_LARGE', Buffer.alloc(21 * 2 ** 20)],
])('a file that cannot be read is refused with %j', (cause, file) => expect(() => read(file)).toThrow(cause));

test('rows that cannot be used are named, without their contents', () => {
  const rows = [
    'http://a.test,me,SECRET,',
    'https://a.test,me,,',
    '',
    'https://a.test,me,SEC,RET,x',
    'a.test,me,SECRET,0!',
  ];
  const { logins, skipped } = read(['url,username,password,totp', ...rows].join('\n'));
  expect(skipped.map(({ row }) => row)).toEqual([2, 3, 5, 6]);
  expect(JSON.stringify(skipped)).not.toContain('SEC');
  expect(logins).toEqual([]);
});

test('any export imports again unchanged', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a0=,;|\t"\' \né😀\\'), minLength: 1 });
  const logins = fc.record({
    origin: fc.constantFrom('https://a.test', 'https://b.test:8443', 'http://localhost:3000'),
    username: text.map((name) => name.trim()),
    password: text,
  });
  const property = fc.property(fc.array(logins), (saved) => {
    expect(read(writeLogins(saved.map((one) => ({ ...one }))))).toEqual({
      logins: saved.map((one) => ({ ...one })),
      skipped: [],
    });
  });
  fc.assert(property, { seed: SEED });
});

test('any bytes after a header are read or refused with a cause', () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom(...',"\n\ra:/[.%', 'https://', 'otpauth://totp/') }),
    (rest) => {
      expect(['ok', 'BAD_REQUEST']).toContain(outcomeOf(() => read(`url,username,password,totp\n${rest}`)));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 1000 });
});
