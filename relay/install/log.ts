import { existsSync, readFileSync } from 'node:fs';
import type { Home } from '../protocol/home.ts';

/** The lines of the relay's log, from a byte offset on. */
export function readLog({ logFile }: Home, offset = 0): string[] {
  return existsSync(logFile) ? readFileSync(logFile).toString('utf8', offset).split('\n').filter(Boolean) : [];
}

/** The error with which the last start failed, without its code. The relay's own lines start with their time. */
export function startFailure(lines: string[]): string | undefined {
  const last = lines.findLastIndex((line) => /^([A-Z_]+: |\d{4}-)/.test(line));
  // Of several relays started at once, all but one lose the port. A port that stays taken is found by connecting.
  return /^(?!PORT_TAKEN)[A-Z_]+: (.*)/s.exec(lines.slice(last).join(' '))?.[1]?.replace(/\s+/g, ' ');
}
