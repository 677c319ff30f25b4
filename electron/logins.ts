import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import type { IntentResult } from '../relay/protocol/app/intents.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { confirmPresence } from './macos.ts';
import type { Shell } from './shell.ts';

const MAX_IMPORT_MEGABYTES = 20;
const filters = [{ name: 'CSV', extensions: ['csv', 'tsv', 'txt'] }];

export async function revealLogin({ relay }: Shell, id: string): Promise<IntentResult<'revealLogin'>> {
  return (await confirmPresence('reveal a password')) ? relay.call('logins.reveal', { id }) : null;
}

/** The file goes from the disk to the relay without passing through a view. */
export async function importLogins({ relay, window }: Shell): Promise<IntentResult<'importLogins'>> {
  if (!window.view) return null;
  const { filePaths } = await dialog.showOpenDialog(window.view, {
    title: 'Import logins',
    filters,
    properties: ['openFile'],
  });
  const [path] = filePaths;
  if (!path) return null;
  const { size } = await stat(path).catch(failWith(path));
  if (size > MAX_IMPORT_MEGABYTES * 2 ** 20) throw appErrors.fileTooLarge(path, MAX_IMPORT_MEGABYTES);
  return relay.call('logins.import', { csv: await readFile(path, 'base64').catch(failWith(path)) });
}

export async function exportLogins({ relay, window }: Shell): Promise<IntentResult<'exportLogins'>> {
  if (!(await confirmPresence('export your passwords')) || !window.view) return null;
  const warning = 'The file will hold your passwords unencrypted';
  const { canceled, filePath: path } = await dialog.showSaveDialog(window.view, {
    title: warning,
    message: warning,
    defaultPath: join(app.getPath('downloads'), 'chrome-relay-logins.csv'),
    filters,
  });
  if (canceled) return null;
  const { csv } = await relay.call('logins.export', {});
  await writeFileAtomic(path, csv, { mode: 0o600 }).catch(failWith(path));
  return { path };
}

function failWith(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code, message }) => {
    throw appErrors.fileFailed(path, code ?? message);
  };
}
