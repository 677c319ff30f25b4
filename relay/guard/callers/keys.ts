import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { z } from 'zod';
import { KEY_PREFIX, keyHandshake } from '../../protocol/control-wire.ts';
import { callerErrors } from '../../protocol/errors/callers.ts';
import type { Home } from '../../protocol/home.ts';
import type { ProfileId } from '../../protocol/identity.ts';
import { digest, randomSecret, sameSecret, sign } from '../../protocol/proof.ts';
import { StoredFile } from '../../protocol/stored-file.ts';

export const ME = 'me';
export const TRY = 'try';

const KEY_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;

const keySchema = z.object({
  name: z.string(),
  hash: z.string(),
  profileId: z.string().optional(),
  createdAt: z.string(),
});
const fileSchema = z.object({ keys: z.array(keySchema).default([]), meGeneration: z.int().default(0) });

export type Key = z.output<typeof keySchema>;

/** Named keys. Only their hashes are stored. */
export class Keys extends EventEmitter<{ change: [] }> {
  readonly #file: StoredFile<z.output<typeof fileSchema>>;

  constructor(
    home: Home,
    private readonly controlSecret: string,
  ) {
    super();
    this.#file = new StoredFile(join(home.dir, 'keys.json'), fileSchema);
  }

  list(): Key[] {
    return this.#file.value.keys;
  }

  find(token: string): Key | undefined {
    const hash = digest(token);
    return this.list().find((key) => sameSecret(hash, key.hash));
  }

  findByHandshakeId(keyId: string): Key | undefined {
    return this.list().find((key) => sameSecret(keyId, keyHandshake(key.hash).keyId));
  }

  /** Returns the token, which cannot be had again. */
  add(name: string, profileId?: ProfileId): string {
    if (!KEY_NAME.test(name)) throw callerErrors.badKeyName();
    if ([ME, TRY].includes(name.toLowerCase())) throw callerErrors.reservedKey(name);
    if (this.#named(name)) throw callerErrors.keyExists(name);
    const token = KEY_PREFIX + randomSecret().slice(0, 40);
    const key = { name, hash: digest(token), profileId, createdAt: new Date().toISOString() };
    this.#save({ keys: [...this.list(), key] });
    return token;
  }

  /** The key `try`. It is the same each time until it is revoked, so that a line printed earlier goes on working. */
  tryToken(profileId: ProfileId): string {
    const stored = this.#named(TRY);
    const createdAt = stored?.createdAt ?? new Date().toISOString();
    const token = KEY_PREFIX + sign(this.controlSecret, TRY, createdAt, profileId).slice(0, 40);
    const key = { name: TRY, hash: digest(token), profileId, createdAt };
    if (key.hash !== stored?.hash) this.#save({ keys: [...this.list().filter((other) => other !== stored), key] });
    return token;
  }

  /** What the tokens of the built-in key `me` are derived from. Revoking that key replaces it. */
  meSecret(): string {
    return sign(this.controlSecret, ME, this.#file.value.meGeneration);
  }

  revoke(name: string): void {
    const revoked = this.#named(name);
    if (revoked) this.#save({ keys: this.list().filter((key) => key !== revoked) });
    else if (name.toLowerCase() === ME) this.#save({ meGeneration: this.#file.value.meGeneration + 1 });
    else throw callerErrors.noSuchKey(name);
  }

  #named(name: string): Key | undefined {
    return this.list().find((key) => key.name.toLowerCase() === name.toLowerCase());
  }

  #save(change: Partial<z.output<typeof fileSchema>>): void {
    this.#file.save({ ...this.#file.value, ...change });
    this.emit('change');
  }
}
