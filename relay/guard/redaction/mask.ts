import { isUtf8 } from 'node:buffer';
import type { Match, Scanner } from './scanner.ts';

const MASK = '[redacted]';

/** In megabytes of base64, anything shorter turns up by chance. */
const MIN_MATCH_IN_BINARY = 10;
/** A longer match is no word of the protocol, and no chance part of an id. */
const MAX_MATCH_IN_STRUCTURE = 12;

const WORD_KEYS =
  /^(type|subtype|className|method|role|k|nodeName|localName|mimeType|resourceType|level|source|state|reason|protocol)$/;
const HANDLE_KEYS = /^(object|frame|loader|request|session|target|unique|network|browserContext)Id$/;
const ID_KEYS = /(^id|Ids?|^guid|^identifier|^stream)$/;
const BASE64_KEYS = /^(data|bytes|binaryData)$/;
/** A `data:` URL's header, or the start of a PNG, JPEG, GIF, WebP or PDF file. */
const BASE64_START = /^(data:[\w/+.;=-]*;base64,|(?=iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0))/;

type Fields = Record<string, unknown>;

function replace(text: string, matches: Match[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end, form } of matches) {
    if (end <= done) continue;
    const mask = form.base64Mask?.slice(Math.max(0, done - start), end - start);
    masked += start < done ? (mask ?? '') : text.slice(done, start) + (mask ?? MASK);
    done = end;
  }
  return masked + text.slice(done);
}

/** Values that clients steer by. Their shape is checked too, because a page's own objects use these keys as well. */
function isStructure(text: string, key: string, parent?: Fields): boolean {
  const isRole = key === 'value' && (parent?.type === 'role' || parent?.type === 'internalRole');
  if (isRole || WORD_KEYS.test(key)) return /^[a-z./_-]+$|^\w+Array$/i.test(text);
  if (HANDLE_KEYS.test(key)) return /^[\w.:-]+$/.test(text);
  return ID_KEYS.test(key) && /^[\da-f.:-]+$/i.test(text);
}

/** Where the base64 starts in a string that is a body or an image. */
function base64Start(text: string, key: string, parent?: Fields): number | undefined {
  const isDeclared = parent?.base64Encoded === true || key === 'bytes' || (BASE64_KEYS.test(key) && text.length >= 64);
  const start = BASE64_START.exec(text)?.[0].length ?? (isDeclared ? 0 : undefined);
  return start !== undefined && (text.length - start) % 4 === 0 && !/[^A-Za-z\d+/=]/.test(text.slice(start))
    ? start
    : undefined;
}

export function maskText(scanner: Scanner, text: string, key = '', parent?: Fields): string {
  const matches = scanner.find(text);
  if (matches.length === 0) return text;
  const areShort = matches.every((match) => match.end - match.start <= MAX_MATCH_IN_STRUCTURE);
  if (areShort && isStructure(text, key, parent)) return text;
  const start = base64Start(text, key, parent);
  if (start === undefined) return replace(text, matches);
  const bytes = Buffer.from(text.slice(start), 'base64');
  if (isUtf8(bytes)) {
    const body = bytes.toString();
    return text.slice(0, start) + Buffer.from(replace(body, scanner.find(body))).toString('base64');
  }
  const certain = matches.filter((match) => match.end - match.start >= MIN_MATCH_IN_BINARY);
  const keepingLength = ({ start, end, form }: Match): Match => ({
    start,
    end,
    form: { ...form, base64Mask: form.base64Mask ?? 'A'.repeat(end - start) },
  });
  return replace(text, certain.map(keepingLength));
}

/**
 * Returns the very same value if nothing in it was masked. A number is masked only within a
 * `value`, where script results are: elsewhere it is a size, a position or an id.
 */
export function maskValue(scanner: Scanner, value: unknown, key = '', parent?: Fields, inResult = false): unknown {
  if (typeof value === 'string') return maskText(scanner, value, key, parent);
  if (typeof value === 'number') {
    if (!inResult || ID_KEYS.test(key)) return value;
    const digits = String(value);
    return scanner.find(digits).some(({ start, end }) => end - start === digits.length) ? MASK : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => maskValue(scanner, item, key, undefined, inResult));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  let copy: Fields | undefined;
  for (const [name, field] of Object.entries(value)) {
    const masked = maskValue(scanner, field, name, value as Fields, inResult || name === 'value');
    if (masked === field) continue;
    copy ??= { ...value };
    copy[name] = masked;
  }
  return copy ?? value;
}
