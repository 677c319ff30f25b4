import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const MAC_APPS = ['Google Chrome', 'Chromium', 'Google Chrome Beta', 'Google Chrome Dev', 'Google Chrome Canary'];
const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser'];
/** A service's PATH may lack them. */
const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/snap/bin'];

/** The path of Chrome or Chromium. `CHROME_RELAY_BROWSER` (a path, a command or an `.app`) rules out all others. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = [...(env.PATH ?? '').split(delimiter).filter(Boolean), ...SYSTEM_FOLDERS];
  const onPath = (command: string) => folders.map((folder) => resolve(folder, command));
  const chosen = env.CHROME_RELAY_BROWSER?.trim().replace(/^~(?=\/)/, homedir());
  if (chosen) return (chosen.includes('/') ? [programOf(resolve(chosen))] : onPath(chosen)).find(isExecutable);
  const bundles = MAC_APPS.flatMap((name) => ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`)));
  return [...bundles.map(programOf), ...COMMANDS.flatMap(onPath)].find(isExecutable);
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
