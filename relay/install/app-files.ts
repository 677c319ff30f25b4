import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { type Home, homeFromEnv } from '../protocol/home.ts';
import { pathsIn, readIfPresent } from './files.ts';

/** `Singleton…` is the lock of an app that is still open. Without it, the next set-up would open a second app. */
const KEPT = /^(preferences\.json|Singleton\w+)$/;

/** Removes what the menu-bar app has written, except the person's preferences. */
export function removeAppFiles(home: Home): void {
  for (const path of pathsIn(join(home.dir, 'app'))) {
    if (!KEPT.test(basename(path))) rmSync(path, { recursive: true, force: true });
  }
  // "Open at login" on Linux. Every installation uses this one file, which names its home unless that is the default.
  const autostart = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart/chrome-relay.desktop');
  const CHROME_RELAY_HOME = /"CHROME_RELAY_HOME=([^"]*)"/.exec(readIfPresent(autostart) ?? '')?.[1];
  if (homeFromEnv({ CHROME_RELAY_HOME }).dir === home.dir) rmSync(autostart, { force: true });
}
