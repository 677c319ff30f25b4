import { createHash } from 'node:crypto';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { LaunchAgent } from '../../launchd/launch-agent.ts';
import type { Job } from '../../launchd/plist.ts';
import { findBrowser } from '../protocol/find-browser.ts';
import type { Home } from '../protocol/home.ts';
import { installRecord } from './installation.ts';
import type { Program } from './program.ts';

const LABEL = 'dev.chrome-relay.relay';

/** Labels are shared by the whole login session, so each home folder has one of its own. */
function labelOf({ dir }: Home): string {
  return dir === join(userInfo().homedir, '.chrome-relay')
    ? LABEL
    : `${LABEL}.${createHash('sha256').update(dir).digest('hex').slice(0, 8)}`;
}

export function relayJob(home: Home, { dir, runtime, electron }: Program): Job {
  const browser = chosenBrowser() ?? installRecord(home).value.browser;
  return {
    label: labelOf(home),
    command: [runtime, join(dir, 'cli.cjs'), 'serve'],
    env: {
      CHROME_RELAY_HOME: home.dir,
      CHROME_RELAY_PORT: String(home.port),
      ...(browser && { CHROME_RELAY_BROWSER: browser }),
      ...(electron && { ELECTRON_RUN_AS_NODE: '1' }),
    },
    logFile: home.logFile,
  };
}

/** `CHROME_RELAY_BROWSER` as a full path, since the relay has another PATH and working folder. */
export function chosenBrowser(): string | undefined {
  const chosen = process.env.CHROME_RELAY_BROWSER;
  return chosen ? (findBrowser() ?? chosen) : undefined;
}

/** The LaunchAgent of this installation, if launchd is to run its relay. */
export function launchAgentOf(home: Home): LaunchAgent | undefined {
  const { source, service } = installRecord(home).value;
  return process.platform === 'darwin' && source && service ? new LaunchAgent(labelOf(home)) : undefined;
}

/** launchd should run this program, and has no plist or another one. */
export function isJobStale(home: Home, program: Program): boolean {
  return launchAgentOf(home)?.hasPlistOf(relayJob(home, program)) === false;
}
