import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, vi } from 'vitest';
import { startKeychain } from '../support/keychain.ts';
import { test } from './fixtures.ts';

const WRITER = ['--import', 'tsx', join(import.meta.dirname, 'vault-writer.ts')];
const login = { url: 'https://App.test/login?x=1', username: 'zoë', password: 'correct horse' };
/** The key of RFC 6238's test vectors. */
const TOTP_KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

// Only on Linux can a test have a keychain of its own.
describe.runIf(process.platform === 'linux')('with gnome-keyring', () => {
  beforeAll(async () => {
    const keychain = await startKeychain();
    Object.assign(process.env, keychain.env);
    return keychain.stop;
  });

  test('a login is stored encrypted, and found only for its own origin', async ({ guard, start, home }) => {
    const info = await guard.vault.add(login);
    expect(info).toMatchObject({ origin: 'https://app.test', username: 'zoë', hasTotp: false });
    const { vault } = start();
    expect(await vault.find('https://app.test/other')).toEqual([info]);
    for (const other of ['http://app.test', 'https://app.test:8443', 'https://www.app.test', 'null']) {
      expect(await vault.find(other)).toEqual([]);
    }
    expect(await vault.secretOf(info.id)).toEqual({ password: 'correct horse' });
    const path = join(home.dir, 'vault.json');
    const { sealed, ...rest } = JSON.parse(readFileSync(path, 'utf8'));
    expect(Buffer.from(sealed, 'base64') + JSON.stringify(rest)).not.toMatch(/horse|app\.test/);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await vault.remove(info.id.toUpperCase());
    await expect(vault.secretOf(info.id)).rejects.toThrow('NOT_FOUND');
  });

  test('only HTTPS and loopback origins are taken', async ({ guard: { vault } }) => {
    for (const url of ['http://a.test', 'ftp://a.test', '', 'http://localhost.a.test']) {
      await expect(vault.add({ ...login, url })).rejects.toThrow('HTTPS or loopback');
    }
    const added = await Promise.all(
      ['a.test', 'localhost:3000', 'http://[::1]'].map((url) => vault.add({ ...login, url })),
    );
    expect(added.map(({ origin }) => origin)).toEqual(['https://a.test', 'http://localhost:3000', 'http://[::1]']);
    expect(await vault.list()).toHaveLength(3);
  });

  test('a TOTP secret gives the codes of RFC 6238, however it is pasted', async ({ guard: { vault } }) => {
    vi.setSystemTime(59_000);
    for (const [totp, code] of [
      [TOTP_KEY.toLowerCase().replace(/..../g, '$& '), '287082'],
      [`otpauth://totp/My App:zoë?secret=${TOTP_KEY}&issuer=My+App&digits=8`, '94287082'],
      [`otpauth://totp/?secret=${TOTP_KEY.toLowerCase()}`, '287082'],
    ]) {
      expect(await vault.totpCode((await vault.add({ ...login, totp })).id)).toBe(code);
    }
    for (const totp of ['123456', 'otpauth://totp/a', `otpauth://hotp/a?secret=${TOTP_KEY}&counter=1`]) {
      await expect(vault.add({ ...login, totp })).rejects.toThrow('TOTP secret is not valid');
    }
  });

  test('an import counts what changed, and an export restores everything', async ({
    guard: { vault },
    start,
    root,
  }) => {
    const { id } = await vault.add({ ...login, totp: TOTP_KEY });
    const csv = Buffer.from('url,username,password\napp.test,zoë,newer\nb.test,me,other\nhttp://c.test,me,x');
    expect(await vault.import(csv)).toMatchObject({ added: 1, updated: 1, skipped: [{ row: 4 }] });
    expect(await vault.import(csv)).toMatchObject({ added: 0, updated: 0 });
    expect(await vault.secretOf(id)).toEqual({ password: 'newer', totp: expect.stringContaining(TOTP_KEY) });
    const elsewhere = start(join(root, 'elsewhere')).vault;
    await elsewhere.import(Buffer.from((await vault.export()).csv));
    expect(await elsewhere.export()).toEqual(await vault.export());
  });

  test.for([
    ['not in the keychain', { keyId: 'another' }],
    ['damaged', { sealed: 'A'.repeat(80) }],
  ])('a vault that is %s is never overwritten', async ([cause, change], { guard, start, home }) => {
    await guard.vault.add(login);
    const path = join(home.dir, 'vault.json');
    const text = JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change });
    writeFileSync(path, text);
    await expect(start().vault.add(login)).rejects.toThrow(cause);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('kill -9 during writes loses no confirmed login', async ({ guard: { vault }, home }) => {
    const confirmed = [];
    for (const round of [1, 2, 3]) {
      const writer = spawn(process.execPath, [...WRITER, home.dir, `${round}`], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const exited = once(writer, 'exit');
      for await (const name of createInterface(writer.stdout)) {
        if (confirmed.push(name) >= round * 10) writer.kill('SIGKILL');
      }
      expect(await exited).toEqual([null, 'SIGKILL']);
      expect((await vault.list()).map(({ username }) => username)).toEqual(expect.arrayContaining(confirmed));
    }
  });

  test('without a keychain it says so and stores nothing', async ({ home, root }) => {
    const env = { ...process.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(root, 'no-bus')}` };
    const writing = promisify(execFile)(process.execPath, [...WRITER, home.dir, 'a'], { env, timeout: 60_000 });
    await expect(writing).rejects.toThrow(/UNAVAILABLE.*keychain.*Nothing was stored/);
    expect(existsSync(home.dir)).toBe(false);
  });
});

test('generated passwords differ and have every class of character', ({ guard: { vault } }) => {
  const passwords = new Set(Array.from({ length: 200 }, () => vault.generatePassword()));
  expect(passwords.size).toBe(200);
  for (const password of passwords) expect(password).toMatch(/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[^a-zA-Z\d]).{20}$/);
});
