import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { expandTilde } from './home.ts';

const MAC_APPS = ['Google Chrome', 'Chromium', 'Google Chrome Beta', 'Google Chrome Dev', 'Google Chrome Canary'];
const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser'];
/** A service's PATH may lack them. */
const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/snap/bin'];

/** The path of Chrome or Chromium. `CHROME_RELAY_BROWSER` (a path, a command or an `.app`) rules out all others. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env, only?: 'chrome' | 'chromium'): string | undefined {
  const folders = [...(env.PATH ?? '').split(delimiter).filter(Boolean), ...SYSTEM_FOLDERS];
  const onPath = (command: string) => folders.map((folder) => resolve(folder, command));
  const chosen = expandTilde(env.CHROME_RELAY_BROWSER?.trim() ?? '');
  if (chosen) return (chosen.includes('/') ? [programOf(resolve(chosen))] : onPath(chosen)).find(isExecutable);
  const bundles = MAC_APPS.flatMap((name) => ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`)));
  const isWanted = (path: string) => !only || /^chromium/i.test(basename(path)) === (only === 'chromium');
  return [...bundles.map(programOf), ...COMMANDS.flatMap(onPath)].filter(isWanted).find(isExecutable);
}

/** Where the person's own Chrome and Chromium keep their profiles. */
export function browserDataDirs(env: NodeJS.ProcessEnv = process.env): { chrome: string; chromium: string } {
  const isMac = process.platform === 'darwin';
  const base = isMac
    ? join(homedir(), 'Library/Application Support')
    : env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return {
    chrome: join(base, isMac ? 'Google/Chrome' : 'google-chrome'),
    chromium: join(base, isMac ? 'Chromium' : 'chromium'),
  };
}

function programOf(path: string): string {
  const bundleName = /([^/]+)\.app$/.exec(path)?.[1];
  return bundleName ? join(path, 'Contents', 'MacOS', bundleName) : path;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    // Missing or forbidden: either way it cannot be run.
    return false;
  }
}
