import { randomInt } from 'node:crypto';

export function randomText(alphabet: string, length: number): string {
  return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
}

/** Easy to read off a screen and type: no look-alike characters, and no vowels to spell words with. */
export const shortId = (length: number) => randomText('bcdfghjkmnpqrstvwxz23456789', length);
