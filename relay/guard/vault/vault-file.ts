import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';
import { managedNonce } from '@noble/ciphers/utils.js';
import * as z from 'zod';
import { guardErrors } from '../../protocol/errors/guard.ts';
import { StoredFile } from '../../protocol/stored-file.ts';
import { createKey, readKey } from './keychain.ts';

const vaultSchema = z.object({ keyId: z.string().optional(), sealed: z.string().optional() });
const cipher = managedNonce(xchacha20poly1305);

/** The encrypted file. It is read for each use, so no password stays in memory and a restored backup counts at once. */
export class VaultFile<Item> {
  #cached?: { keyId: string; key: Buffer };

  constructor(readonly path: string) {}

  async read(): Promise<Item[]> {
    const { keyId, sealed } = new StoredFile(this.path, vaultSchema).value;
    if (keyId === undefined && sealed === undefined) return [];
    const { key } = await this.#key(keyId ?? '');
    let plain: Uint8Array;
    try {
      plain = cipher(key).decrypt(Buffer.from(sealed ?? '', 'base64'));
    } catch {
      // The cipher fails in one way only: these bytes are not what this key sealed.
      throw guardErrors.vaultDamaged(this.path);
    }
    return JSON.parse(Buffer.from(plain).toString());
  }

  /** A new key is in the keychain before any file depends on it. */
  async write(items: Item[]): Promise<void> {
    const file = new StoredFile(this.path, vaultSchema);
    const { keyId, key } = file.value.keyId ? await this.#key(file.value.keyId) : await createKey();
    const sealed = Buffer.from(cipher(key).encrypt(Buffer.from(JSON.stringify(items)))).toString('base64');
    file.save({ keyId, sealed });
  }

  async #key(keyId: string): Promise<{ keyId: string; key: Buffer }> {
    if (this.#cached?.keyId !== keyId) {
      const key = await readKey(keyId);
      if (!key) throw guardErrors.vaultKeyMissing(this.path);
      this.#cached = { keyId, key };
    }
    return this.#cached;
  }
}
