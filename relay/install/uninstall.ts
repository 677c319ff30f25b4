import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ignore } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';
import type { Report } from '../protocol/install.ts';
import { removeAppFiles } from './app-files.ts';
import { removeCommandLink } from './command.ts';
import { pathsIn, removeWithEmptyFolders } from './files.ts';
import { unregisterApps } from './hosts/register.ts';
import { installedPaths } from './installation.ts';
import { connectIfUp, stop } from './service.ts';

export interface UninstallReport extends Report {
  /** The person's data that stays in the home folder, by name. */
  kept: string[];
}

/** Removes all that `setup` and the relay put on this machine, except the person's data. */
export async function uninstall(home: Home): Promise<UninstallReport> {
  const report: Report = { changes: [], warnings: [] };
  const { record, programDir, shim, stoppedMarker } = installedPaths(home);
  // Without either, the folder is not ours, whatever it holds.
  if (!existsSync(record) && !existsSync(home.secretsFile)) return { ...report, kept: [] };

  // A stopped relay leaves agents' tabs for the next one, and there will be none.
  const running = await connectIfUp(home).catch(ignore('PORT_TAKEN'));
  await running?.call('tabs.closeAll', {}).finally(() => running.close());
  if (await stop(home)) report.changes.push('Stopped the relay');
  unregisterApps(home, report);
  removeCommandLink(home, report);
  removeWithEmptyFolders(shim, home.dir);
  const logs = [home.logFile, `${home.logFile}.1`];
  removeAppFiles(home);
  const copies = pathsIn(join(home.dir, 'browsers')).map((browser) => join(browser, 'extension'));
  for (const path of [
    programDir,
    home.extensionDir,
    ...copies.filter(existsSync),
    home.secretsFile,
    ...logs,
    record,
    stoppedMarker,
  ]) {
    rmSync(path, { recursive: true, force: true });
  }
  report.changes.push(`Removed the relay, the extension, the secrets and the log from ${home.dir}`);
  const kept = readdirSync(home.dir);
  if (kept.length === 0) rmdirSync(home.dir);
  return { ...report, kept };
}
