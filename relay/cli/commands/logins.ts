import { writeFileSync } from 'node:fs';
import { command, done } from '../command.ts';
import { ask, readBytes } from '../input.ts';
import { oneLine, paragraphs, section, table } from '../terminal.ts';

export const loginCommands = {
  'logins add': command({
    summary: 'Store a login for sign_in',
    notes: 'Store a login. It prompts for the password, or reads it from a pipe: one line for each prompt.',
    args: ['url', 'username?'],
    options: {
      username: { value: 'NAME', help: 'The same as USERNAME' },
      totp: { help: 'Also ask for the secret of its one-time codes, or its otpauth:// link' },
    },
    async run({ url, username, totp: hasTotp }, relay) {
      // A caller who would be refused learns so before typing a password.
      await relay.call('logins.list', {});
      const answers = await ask([
        ...(username === undefined ? [{ what: 'user name' }] : []),
        { what: 'password', hidden: true },
        ...(hasTotp ? [{ what: 'TOTP secret', hidden: true }] : []),
      ]);
      const [name = '', password = '', totp] = username === undefined ? answers : [username, ...answers];
      const login = await relay.call('logins.add', { url, username: name, password, totp });
      return done(oneLine(`Stored ${login.username} for ${login.origin} as ${login.id}.`), login);
    },
  }),

  'logins import': command({
    summary: 'Import the CSV that Chrome, 1Password or Bitwarden exports',
    args: ['file'],
    async run({ file }, relay) {
      const result = await relay.call('logins.import', { csv: (await readBytes(file)).toString('base64') });
      const skipped = result.skipped.map(({ row, reason }) => [`row ${row}`, reason]);
      const text = paragraphs(
        `Added ${result.added} and updated ${result.updated}.`,
        section('Skipped', skipped),
        file !== '-' && `${file} holds your passwords in the clear. Delete it when you no longer need it.`,
      );
      return done(text, result);
    },
  }),

  'logins list': command({
    summary: 'List the stored logins, without their passwords',
    async run(_input, relay) {
      const logins = await relay.call('logins.list', {});
      const rows = logins.map(({ id, origin, username, hasTotp }) => [id, origin, username, hasTotp && 'TOTP']);
      return done(table(rows) || 'No logins are stored.', logins);
    },
  }),

  'logins reveal': command({
    summary: "Print a login's password",
    args: ['id'],
    async run({ id }, relay) {
      const secrets = await relay.call('logins.reveal', { id });
      return done(secrets.totp ? `${secrets.password}\n${secrets.totp}` : secrets.password, secrets);
    },
  }),

  'logins export': command({
    summary: 'Write every login, passwords included, to a new CSV file',
    args: ['file'],
    async run({ file }, relay) {
      const { csv } = await relay.call('logins.export', {});
      writeFileSync(file, csv, { mode: 0o600, flag: 'wx' });
      return done(`Wrote ${file}. It holds your passwords in the clear.`, { path: file });
    },
  }),

  'logins remove': command({
    summary: 'Remove a login',
    args: ['id'],
    async run({ id }, relay) {
      await relay.call('logins.remove', { id });
      return done(`Removed ${id}.`);
    },
  }),
};
