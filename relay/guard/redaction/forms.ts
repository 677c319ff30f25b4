/** One way to write a secret: for each of its characters, the spellings that it may have. */
export interface Form {
  steps: readonly (readonly string[])[];
  /** Base64 is masked with base64 of the same length, so that the text around it still decodes. */
  base64Mask?: string;
}

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos', '\xa0': 'nbsp' };
const BASE64_SPELLINGS: Record<string, string[]> = {
  '+': ['+', '-', '%2B', '%2b'],
  '/': ['/', '_', '%2F', '%2f', '\\/', '\\\\/'],
};

const hex = (text: string) => Buffer.from(text).toString('hex');
const bothCases = (digits: string) => [...new Set([digits, digits.toUpperCase()])];
const jsonEscape = (text: string) => JSON.stringify(text).slice(1, -1);
const unitsInHex = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex');
const percentEncode = (text: string) => bothCases(hex(text)).map((digits) => digits.replace(/../g, '%$&'));
const unicodeEscape = (text: string) => bothCases(unitsInHex(text)).map((digits) => digits.replace(/.{4}/g, '\\u$&'));

/** Encoders differ in which characters they touch, so each character may have any of its spellings. */
function spell(character: string): string[] {
  const point = character.codePointAt(0) ?? 0;
  const escapes = [character, jsonEscape(character), ...unicodeEscape(character)];
  if (character === '/' || character === "'") escapes.push(`\\${character}`);
  const twice = escapes.map(jsonEscape);
  return [
    ...escapes,
    ...twice,
    // The scan reads JSON as it is on the wire, which escapes everything once more.
    ...twice.map(jsonEscape),
    ...percentEncode(character).flatMap((encoded) => [encoded, encoded.replaceAll('%', '%25')]),
    encodeURIComponent(jsonEscape(character)),
    ...(character === ' ' ? ['+', '%2B'] : []),
    `&#${point};`,
    `&#0${point};`,
    ...bothCases(point.toString(16)).map((digits) => `&#x${digits};`),
    ...(ENTITIES[character] ? [`&${ENTITIES[character]};`] : []),
  ];
}

/** Forms share their steps, which keeps them small. */
function stepsBy(spellings: (character: string) => string[]): (text: string) => Form['steps'] {
  const ascii = Array.from({ length: 128 }, (): string[] | undefined => undefined);
  return (text) =>
    Array.from(text, (character) => {
      const code = character.charCodeAt(0);
      const step = ascii[code] ?? [...new Set(spellings(character))];
      if (code < ascii.length) ascii[code] = step;
      return step;
    });
}

const textSteps = stepsBy(spell);
const hexSteps = stepsBy(bothCases);
const base64Steps = stepsBy((character) => BASE64_SPELLINGS[character] ?? [character]);

/** The base64 characters that depend on these bytes alone, when `offset` other bytes come first. */
function base64Core(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
  return encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
}

/** A secret as it stands in the bodies that travel as base64: form posts, JSON and HTML. */
function bodySpellings(secret: string): Set<string> {
  const formEncoded = new URLSearchParams({ '': secret }).toString().slice(1);
  const json = jsonEscape(secret);
  const asciiJson = json.replace(/[^ -~]/g, (unit) => `\\u${unitsInHex(unit)}`);
  const html = secret.replace(/[&<>"]/g, (character) => `&${ENTITIES[character]};`);
  return new Set([
    secret,
    formEncoded,
    encodeURIComponent(Buffer.from(secret).toString()),
    json,
    asciiJson,
    asciiJson.replaceAll('/', '\\/'),
    html,
    ...['&#39;', '&#039;', '&#x27;'].map((apostrophe) => html.replaceAll("'", apostrophe)),
  ]);
}

export function formsOf(secret: string): Form[] {
  const base64Forms = [...bodySpellings(secret)].flatMap((spelling) => {
    const bytes = Buffer.from(spelling);
    return [0, 1, 2].map((offset) => ({
      steps: base64Steps(base64Core(bytes, offset)),
      base64Mask: base64Core(Buffer.alloc(bytes.length, '*'), offset),
    }));
  });
  // As a number, the code 012345 loses its zero.
  const texts = /^0\d+$/.test(secret) ? [secret, String(Number(secret))] : [secret];
  return [...texts.map((text) => ({ steps: textSteps(text) })), { steps: hexSteps(hex(secret)) }, ...base64Forms];
}
