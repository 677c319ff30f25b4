import { guardErrors } from '../../protocol/errors/guard.ts';
import { isLoopback } from '../hosts.ts';
import { randomText } from '../random-text.ts';

export interface Login {
  origin: string;
  username: string;
  password: string;
  /** An `otpauth://totp` URI. */
  totp?: string;
}

/** The origin that a login for this address belongs to, if a password can travel there safely. */
export function safeOrigin(address: string): string | undefined {
  const text = address.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text);
  const plain = URL.parse(hasScheme ? text : `http://${text}`);
  if (!plain || plain.hostname.includes('*')) return undefined;
  if (plain.protocol === 'https:' || (plain.protocol === 'http:' && isLoopback(plain.hostname))) return plain.origin;
  return hasScheme || !plain.hostname.includes('.') ? undefined : new URL(`https://${text}`).origin;
}

export function requireSafeOrigin(address: string): string {
  const origin = safeOrigin(address);
  if (!origin) throw guardErrors.badOrigin();
  return origin;
}

const CHARACTER_CLASSES = ['abcdefghijkmnopqrstuvwxyz', 'ABCDEFGHJKLMNPQRSTUVWXYZ', '23456789', '!#$%*-_'];

/** It has every class of character that sign-up forms ask for. */
export function generatePassword(length = 20): string {
  const password = randomText(CHARACTER_CLASSES.join(''), Math.max(length, 8));
  const hasAll = CHARACTER_CLASSES.every((members) => [...password].some((character) => members.includes(character)));
  return hasAll ? password : generatePassword(length);
}
