import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { spawnDetached } from '../relay/install/detached.ts';
import type { Home } from '../relay/protocol/home.ts';
import { hasDisplay } from '../relay/server/desktop.ts';
import { DIST, ROOT } from './sources.ts';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const PROBE_TIMEOUT_MS = 30_000;

/** Opens the menu-bar app if that can be done, and says what came of it. */
export function openApp(home: Home): string {
  const without = (cause: string) => `The menu-bar app was not opened: ${cause}. The command does all that it does.`;
  if (!hasDisplay()) return without('there is no display');
  const electron = findElectron();
  if (!electron) return without('Electron could not be downloaded, and ELECTRON_OVERRIDE_DIST_PATH names no copy');

  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const probe = spawnSync(electron, ['-e', '0'], { env, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS });
  if (probe.status !== 0) return without(`Electron does not run here (${probe.error?.message ?? probe.stderr.trim()})`);

  using _app = spawnDetached({
    command: [electron, join(DIST, 'app'), ...flags],
    env: { CHROME_RELAY_HOME: home.dir, CHROME_RELAY_PORT: String(home.port) },
    logFile: home.logFile,
  });
  return 'The menu-bar app is opening.';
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
