import { chmodSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connectionErrors } from './errors/connection.ts';
import type { Home } from './home.ts';
import { randomSecret } from './proof.ts';

export interface Secrets {
  /** Agents' tokens are derived from it. */
  agent: string;
  /** Shared with the extension. */
  pairing: string;
  /** Opens the control API. No agent's URL contains it. */
  control: string;
}

const FORMAT_VERSION = 1;

/** Nothing, before setup. Every command reads this file, so it does without StoredFile, which loads zod. */
export function readSecrets(home: Home): Secrets | undefined {
  try {
    const { version, agent, pairing, control } = JSON.parse(new TextDecoder().decode(readFileSync(home.secretsFile)));
    if (version !== FORMAT_VERSION) throw new Error('it has another format');
    if (![agent, pairing, control].every((secret) => typeof secret === 'string' && secret.length >= 32)) {
      throw new Error('a secret is missing');
    }
    return { agent, pairing, control };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // The parser's own message quotes the file.
    const cause = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message;
    throw connectionErrors.unreadableSecrets(home.secretsFile, cause);
  }
}

/** Makes the secrets once, and keeps them private. Processes that race here all get the same ones. */
export function ensureSecrets(home: Home): Secrets {
  mkdirSync(home.dir, { recursive: true, mode: 0o700 });
  chmodSync(home.dir, 0o700);
  const stored = readSecrets(home);
  if (stored) {
    chmodSync(home.secretsFile, 0o600);
    return stored;
  }
  const fresh: Secrets = { agent: randomSecret(), pairing: randomSecret(), control: randomSecret() };
  const draft = `${home.secretsFile}.${process.pid}`;
  try {
    const text = `${JSON.stringify({ version: FORMAT_VERSION, ...fresh }, null, 2)}\n`;
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    // Unlike a rename, a link fails when another process got there first.
    linkSync(draft, home.secretsFile);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const winner = readSecrets(home);
  if (!winner) throw connectionErrors.unreadableSecrets(home.secretsFile, 'it is a link to nothing');
  return winner;
}
