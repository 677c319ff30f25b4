import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';

/** One challenge and response. Each side makes up one of the challenges, so neither can replay an old proof. */
export interface Handshake {
  secret: string;
  /** The port that the caller dialled, so that a program on another port cannot pass the exchange on. */
  port: number;
  callerChallenge: string;
  relayChallenge: string;
}

/** Who gives a proof. One side's proof is useless as the other's. */
export type Role = 'relay' | 'extension' | 'client';

export function randomSecret(): string {
  return bytesToHex(randomBytes(32));
}

export function digest(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

export function sign(secret: string, ...parts: (string | number)[]): string {
  return bytesToHex(hmac(sha256, utf8ToBytes(secret), utf8ToBytes(JSON.stringify(parts))));
}

/** Takes the same time wherever the two differ. */
export function sameSecret(given: unknown, expected: string): boolean {
  if (typeof given !== 'string' || given.length !== expected.length) return false;
  let difference = 0;
  for (let i = 0; i < expected.length; i++) difference |= given.charCodeAt(i) ^ expected.charCodeAt(i);
  return difference === 0;
}

export function prove(role: Role, { secret, port, callerChallenge, relayChallenge }: Handshake): string {
  return sign(secret, 'proof', role, port, callerChallenge, relayChallenge);
}

export function isProof(given: unknown, role: Role, handshake: Handshake): boolean {
  return sameSecret(given, prove(role, handshake));
}
