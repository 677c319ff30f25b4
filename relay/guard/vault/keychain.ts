import { randomBytes } from 'node:crypto';
import { guardErrors } from '../../protocol/errors/guard.ts';

const SERVICE = 'Chrome Relay vault';
/** Time for the person to answer the system's unlock dialog. */
const DEADLINE_MS = 25_000;

type Entry = import('@napi-rs/keyring').AsyncEntry;

async function withEntry<Result>(keyId: string, use: (entry: Entry) => Promise<Result>): Promise<Result> {
  let deadline: NodeJS.Timeout | undefined;
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Left to itself, the library falls back to the kernel's keyring, which forgets at reboot.
    const entry = new AsyncEntry(SERVICE, keyId, { linux: { store: 'secret-service' } });
    const late = new Promise<never>((_, reject) => {
      deadline = setTimeout(reject, DEADLINE_MS, new Error('it stayed locked'));
    });
    return await Promise.race([use(entry), late]);
  } catch (error) {
    throw guardErrors.noKeychain((error as Error).message.split('\n', 1).join());
  } finally {
    clearTimeout(deadline);
  }
}

export async function readKey(keyId: string): Promise<Buffer | undefined> {
  const hex = await withEntry(keyId, (entry) => entry.getPassword());
  return hex ? Buffer.from(hex, 'hex') : undefined;
}

/** Each vault gets a key under a new id, so that starting afresh never replaces the key of a backup. */
export async function createKey(): Promise<{ keyId: string; key: Buffer }> {
  const [keyId, key] = [randomBytes(8).toString('hex'), randomBytes(32)];
  await withEntry(keyId, (entry) => entry.setPassword(key.toString('hex')));
  if (!(await readKey(keyId))?.equals(key)) throw guardErrors.noKeychain('it did not keep the key');
  return { keyId, key };
}
