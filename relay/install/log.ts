import { existsSync, readFileSync } from 'node:fs';
import type { Home } from '../protocol/home.ts';

/** The lines of the relay's log, from a byte offset on. */
export function readLog({ logFile }: Home, offset = 0): string[] {
  return existsSync(logFile) ? readFileSync(logFile).toString('utf8', offset).split('\n').filter(Boolean) : [];
}
