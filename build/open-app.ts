import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserEnv, hasDisplay } from '../relay/server/desktop.ts';
import { DIST, ROOT } from './sources.ts';

const DOWNLOAD_TIMEOUT_MS = 300_000;
/** A missing library or sandbox ends Electron well within this. */
const EARLY_EXIT_MS = 2000;

/** Opens the menu-bar app if that can be done, and says what came of it. */
export async function openApp(): Promise<string> {
  const without = (cause: string) => `The menu-bar app was not opened: ${cause}. The command does all that it does.`;
  if (!hasDisplay()) return without('there is no display');
  const electron = findElectron();
  if (!electron) return without('there is no Electron binary, and none could be downloaded');

  const logFile = join(DIST, 'app.log');
  const log = openSync(logFile, 'w');
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = spawn(electron, [join(DIST, 'app'), ...flags], {
    detached: true,
    env: browserEnv(),
    stdio: ['ignore', 'ignore', log],
  });
  closeSync(log);
  const [status] = await Promise.race([once(app, 'exit'), sleep(EARLY_EXIT_MS, [0], { ref: false })]);
  app.unref();
  // A second launch shows the running app and exits with 0.
  if (status === 0) return 'The menu-bar app is open.';
  const lines = readFileSync(logFile, 'utf8').trim().split('\n');
  return without(`Electron exited (${lines.find((line) => line.includes('FATAL')) ?? lines.at(-1)})`);
}

/** The `electron` package exports the binary's path, and downloads the binary when it is first loaded. */
function findElectron(): string | undefined {
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(ROOT, 'node_modules/electron/dist'))) {
    console.log('\nDownloading Electron for the menu-bar app...');
  }
  const options = { cwd: ROOT, encoding: 'utf8', timeout: DOWNLOAD_TIMEOUT_MS } as const;
  const path = spawnSync(process.execPath, ['-p', "require('electron')"], options).stdout.trim().split('\n').at(-1);
  return path && existsSync(path) ? path : undefined;
}
