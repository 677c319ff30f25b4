import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { guardErrors } from '../../protocol/errors/guard.ts';
import { type Login, safeOrigin } from './login.ts';
import { totpUri } from './totp.ts';

const MAX_MEGABYTES = 20;
const MAX_FIELD = 1000;
const DELIMITERS = [',', ';', '\t', '|'];
/** Title rows may stand above the header. */
const HEADER_WITHIN_ROWS = 20;

/** The headings of Chrome, 1Password, Bitwarden, Safari and Firefox, in lower case and with letters only. */
const HEADINGS = {
  url: ['url', 'loginuri', 'loginurl', 'website', 'urls', 'uri'],
  username: ['username', 'loginusername', 'user', 'login', 'email'],
  password: ['password', 'loginpassword'],
  totp: ['otpauth', 'logintotp', 'totp', 'onetimepassword'],
  archived: ['archived'],
};

type Field = keyof typeof HEADINGS;

export interface Skipped {
  /** As a spreadsheet counts them. */
  row: number;
  reason: string;
}

function columnOf(header: string[], field: Field): number {
  const names = header.map((name) => name.toLowerCase().replace(/[^a-z]/g, ''));
  return HEADINGS[field].map((heading) => names.indexOf(heading)).find((column) => column >= 0) ?? -1;
}

const isHeader = (row: string[]) => (['url', 'username', 'password'] as const).every((f) => columnOf(row, f) >= 0);

function readTable(bytes: Uint8Array): string[][] {
  if (bytes.length > MAX_MEGABYTES * 2 ** 20) throw guardErrors.csvTooLarge(MAX_MEGABYTES);
  // No field that is kept spans lines, so mixed line ends can be made alike.
  const text = legacyHookDecode(bytes, 'utf-8').replace(/\r+\n?/g, '\n');
  if (text.trim() === '') throw guardErrors.badCsv('The file is empty');
  if (text.startsWith('PK\x03\x04')) throw guardErrors.badCsv('The file is a ZIP archive, such as .1pux or .xlsx');
  if (/[\0\ufffd]/.test(text)) throw guardErrors.badCsv('The file is not UTF-8 text, so passwords could be misread');
  const parse = (delimiter: string, preview = 0) => Papa.parse<string[]>(text, { delimiter, newline: '\n', preview });
  const delimiter = DELIMITERS.find((candidate) => parse(candidate, HEADER_WITHIN_ROWS).data.some(isHeader));
  if (!delimiter) throw guardErrors.badCsv('The file has no header row with url, username and password columns');
  const { data, errors } = parse(delimiter);
  const [error] = errors;
  if (error) throw guardErrors.badCsv(`Row ${(error.row ?? 0) + 1} has a quotation mark out of place`);
  return data;
}

/** Bitwarden puts all of an item's addresses in one cell. */
function readRow(cell: (field: Field) => string): Login[] | string {
  const [username, password, secret] = [cell('username').trim(), cell('password'), cell('totp').trim()];
  const addresses = cell('url').split(/[,\n]\s*(?=[a-z]+:\/\/)/i);
  const origins = new Set(addresses.flatMap((address) => safeOrigin(address) ?? []));
  const totp = secret ? totpUri(secret) : undefined;
  if (cell('archived').trim().toLowerCase() === 'true') return 'it is archived';
  if (!password) return 'it has no password';
  if (origins.size === 0) return 'it has no HTTPS or loopback address';
  if (secret && !totp) return 'its TOTP secret is neither base32 nor an otpauth://totp URI';
  if (Math.max(username.length, password.length) > MAX_FIELD) return `a field is over ${MAX_FIELD} characters`;
  return [...origins].map((origin) => ({ origin, username, password, ...(totp && { totp }) }));
}

export function readLogins(bytes: Uint8Array): { logins: Login[]; skipped: Skipped[] } {
  const rows = readTable(bytes);
  const headerIndex = rows.findIndex(isHeader);
  const header = rows[headerIndex] ?? [];
  if (header.slice(1).every((name) => name.startsWith(' '))) {
    throw guardErrors.badCsv('The file has a space after each separator, so passwords could be misread');
  }
  const columns = new Map(Object.keys(HEADINGS).map((field) => [field, columnOf(header, field as Field)]));
  const isBlank = (cells: string[]) => cells.every((cell) => cell.trim() === '');
  const logins: Login[] = [];
  const skipped: Skipped[] = [];
  for (const [index, row] of rows.entries()) {
    if (index <= headerIndex || isBlank(row)) continue;
    const read = isBlank(row.slice(header.length))
      ? readRow((field) => row[columns.get(field) ?? -1] ?? '')
      : 'it has more fields than the header';
    if (typeof read === 'string') skipped.push({ row: index + 1, reason: read });
    else logins.push(...read);
  }
  return { logins, skipped };
}

/** Chrome's columns, and 1Password's for the TOTP secret. */
export function writeLogins(logins: Login[]): string {
  const rows = logins.map(({ origin, username, password, totp = '' }) => [
    new URL(origin).host,
    origin,
    username,
    password,
    totp,
  ]);
  return `${Papa.unparse([['name', 'url', 'username', 'password', 'otpauth'], ...rows])}\r\n`;
}
