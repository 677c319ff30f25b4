import { appendFileSync, renameSync, statSync } from 'node:fs';
import { RelayError } from '../protocol/errors/relay-error.ts';

const MAX_FILE_BYTES = 2 * 2 ** 20;
const MAX_LINE_LENGTH = 4000;

/** One line of plain text, without queries, fragments, tokens or secrets. */
export function logLine(message: string): string {
  return message
    .slice(0, MAX_LINE_LENGTH)
    .replace(/(?<=\/\/)[^\s/@]+@/g, '')
    .replace(/[?#]\S+/g, '')
    .replace(/\b(?:agent|me|key)\.[\w.-]{32,}|\b[0-9a-f]{64}\b/g, '[secret]')
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** The relay's own log. When the file is full it becomes `FILE.1`, so two files hold all there is. */
export class Log {
  constructor(private readonly path: string) {}

  write(message: string): void {
    const line = `${new Date().toISOString()} ${logLine(message)}\n`;
    try {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > MAX_FILE_BYTES) renameSync(this.path, `${this.path}.1`);
      appendFileSync(this.path, line, { mode: 0o600 });
    } catch {
      // A full disk or a removed folder must not stop the relay.
      process.stderr.write(line);
    }
  }

  /** Codes an error for the caller. One that had no code is a bug, and is logged with its stack. */
  coded(error: unknown, during: string): RelayError {
    if (!(error instanceof RelayError)) {
      const trace = error instanceof Error ? (error.stack ?? error.message) : String(error);
      this.write(`Fault in ${during}: ${trace.replace(/\n +at /g, ' < ')}`);
    }
    return RelayError.from(error);
  }
}
