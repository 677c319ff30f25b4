import { join } from 'node:path';
import pLimit from 'p-limit';
import type { ControlParams, ControlResult, LoginInfo } from '../../protocol/control.ts';
import { guardErrors } from '../../protocol/errors/guard.ts';
import { shortId } from '../random-text.ts';
import { generatePassword, type Login, requireSafeOrigin, safeOrigin } from './login.ts';
import { VaultFile } from './vault-file.ts';

type Saved = Login & { id: string };

const infoOf = ({ id, origin, username, totp }: Saved): LoginInfo => ({ id, origin, username, hasTotp: Boolean(totp) });
const accountOf = ({ origin, username }: Login) => `${origin} ${username}`;

/** A login replaces the one with its origin and user name, whose id it keeps, and its TOTP secret unless it has one. */
function merge(saved: Saved[], logins: Login[]): Map<string, Saved> {
  const byAccount = new Map(saved.map((login) => [accountOf(login), login]));
  for (const login of logins) {
    byAccount.set(accountOf(login), { id: shortId(8), ...byAccount.get(accountOf(login)), ...login });
  }
  return byAccount;
}

/** Stored logins. What only the vault needs is loaded on first use, since most relays never open it. */
export class Vault {
  readonly generatePassword = generatePassword;
  readonly #file: VaultFile<Saved>;
  readonly #inTurn = pLimit(1);

  constructor(dir: string) {
    this.#file = new VaultFile(join(dir, 'vault.json'));
  }

  async list(): Promise<LoginInfo[]> {
    const logins = await this.#file.read();
    return logins.sort((a, b) => (accountOf(a) < accountOf(b) ? -1 : 1)).map(infoOf);
  }

  /** The logins for exactly this origin, or for the origin of this URL. */
  async find(origin: string): Promise<LoginInfo[]> {
    const wanted = safeOrigin(origin);
    return (await this.#file.read()).filter((login) => login.origin === wanted).map(infoOf);
  }

  async secretOf(id: string): Promise<{ password: string; totp?: string }> {
    const { password, totp } = pick(await this.#file.read(), id);
    return { password, ...(totp && { totp }) };
  }

  /** The current one-time code, if the login has a TOTP secret. */
  async totpCode(id: string): Promise<string | undefined> {
    const { totp } = await this.secretOf(id);
    return totp && (await import('./totp.ts')).totpCode(totp);
  }

  /** It is on disk when this resolves. */
  async add({ url, username, password, totp: secret }: ControlParams<'logins.add'>): Promise<LoginInfo> {
    const totp = secret?.trim() ? (await import('./totp.ts')).totpUri(secret) : undefined;
    if (secret?.trim() && !totp) throw guardErrors.badTotp();
    const login = { origin: requireSafeOrigin(url), username: username.trim(), password, ...(totp && { totp }) };
    return this.#change((saved) => {
      const merged = merge(saved, [login]);
      return [[...merged.values()], infoOf(merged.get(accountOf(login)) as Saved)];
    });
  }

  remove(id: string): Promise<void> {
    return this.#change((saved) => [saved.toSpliced(saved.indexOf(pick(saved, id)), 1), undefined]);
  }

  async import(csv: Uint8Array): Promise<ControlResult<'logins.import'>> {
    const { logins, skipped } = (await import('./csv.ts')).readLogins(csv);
    return this.#change((saved) => {
      const merged = merge(saved, logins);
      const updated = saved.filter((old) => JSON.stringify(old) !== JSON.stringify(merged.get(accountOf(old)))).length;
      return [[...merged.values()], { added: merged.size - saved.length, updated, skipped }];
    });
  }

  async export(): Promise<ControlResult<'logins.export'>> {
    return { csv: (await import('./csv.ts')).writeLogins(await this.#file.read()) };
  }

  async close(): Promise<void> {
    await this.#inTurn(() => undefined);
  }

  /** Changes run one after another, each on what the last one wrote. */
  #change<Result>(edit: (saved: Saved[]) => [Saved[], Result]): Promise<Result> {
    return this.#inTurn(async () => {
      const [logins, result] = edit(await this.#file.read());
      await this.#file.write(logins);
      return result;
    });
  }
}

function pick(logins: Saved[], id: string): Saved {
  const login = logins.find((candidate) => candidate.id === id.trim().toLowerCase());
  if (!login) throw guardErrors.noLogin(id);
  return login;
}
