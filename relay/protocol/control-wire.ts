import type { Socket } from 'node:net';
import type { WireError } from './errors/relay-error.ts';
import { digest, type Handshake } from './proof.ts';
import type { Notice, RelayState } from './state.ts';

// The control API is an HTTP upgrade followed by one JSON message a line. The request carries the client's challenge,
// the answer the relay's challenge and proof, and the first line, `Hello`, the client's proof.

export const CONTROL_PATH = '/control';
export const CONTROL_PROTOCOL = 'chrome-relay-control';
export const CHALLENGE_HEADER = 'x-relay-challenge';
export const PROOF_HEADER = 'x-relay-proof';
/** Names a key, for a client that has one in place of the control secret. */
export const KEY_HEADER = 'x-relay-key';
export const KEY_PREFIX = 'key.';

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export interface Hello {
  proof: string;
  pid: number;
  as?: 'app';
  agentApp?: string;
  token?: string;
}

export type ClientMessage = Hello | { id: number; method: string; params: unknown } | { cancel: number };

export type RelayMessage =
  | { id: number; result?: unknown }
  | { id: number | null; error: WireError }
  | { event: 'state'; data: RelayState }
  | { event: 'notice'; data: Notice };

/** What stands for a named key in a handshake. Its port is left out, as `ssh -R` may forward from any. */
export function keyHandshake(keyHash: string): Pick<Handshake, 'secret' | 'port'> & { keyId: string } {
  return { secret: keyHash, port: 0, keyId: digest(keyHash) };
}

/** The head of an HTTP request or answer, for a socket that Node's HTTP code does not write to. */
export function httpHead(lines: string[]): string {
  return `${lines.join('\r\n')}\r\n\r\n`;
}

/** Reads the socket line by line. A line past the limit is dropped whole and reported once. */
export function readLines(socket: Socket, onLine: (line: string) => void, onTooLarge: () => void): void {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer) => {
    if (size > MAX_MESSAGE_BYTES) return;
    size += part.length;
    parts.push(part);
    if (size <= MAX_MESSAGE_BYTES) return;
    parts = [];
    onTooLarge();
  };
  socket.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1 && !socket.destroyed; end = chunk.indexOf('\n', start)) {
      keep(chunk.subarray(start, end));
      const line = Buffer.concat(parts).toString();
      [parts, size, start] = [[], 0, end + 1];
      if (line) onLine(line);
    }
    keep(chunk.subarray(start));
  });
  socket.resume();
}
