import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { RelayError } from './errors/relay-error.ts';

const DEFAULT_PORT = 9333;

/** Where one installation keeps its data, and the port it listens on. */
export interface Home {
  dir: string;
  port: number;
  /** The folder for "Load unpacked". */
  extensionDir: string;
  secretsFile: string;
  logFile: string;
}

/** Reads a leading `~` as a shell would. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

export function homeFromEnv(env: NodeJS.ProcessEnv = process.env): Home {
  const dir = resolve(expandTilde(env.CHROME_RELAY_HOME || '~/.chrome-relay'));
  const port = Number(env.CHROME_RELAY_PORT || DEFAULT_PORT);
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    throw new RelayError('BAD_REQUEST', 'CHROME_RELAY_PORT must be a number from 1 to 65535.');
  }
  return {
    dir,
    port,
    extensionDir: join(dir, 'extension'),
    secretsFile: join(dir, 'secrets.json'),
    logFile: join(dir, 'relay.log'),
  };
}
