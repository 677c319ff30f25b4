import type { Home } from '../../protocol/home.ts';
import type { ProfileState, RelayState } from '../../protocol/state.ts';
import { readLog, startFailure } from '../log.ts';
import { buildOf, installedProgram, type Program } from '../program.ts';
import { connectIfUp, start, wasStopped } from '../service.ts';
import { update } from '../update.ts';
import { type Check, check, type Fault } from './check.ts';

/** What the relay says of itself. It is never started for this. */
export async function runningChecks(home: Home, program: Program): Promise<Check[]> {
  let state: RelayState | undefined;
  const relay = await check('relay', 'Relay', async () => {
    const client = await connectIfUp(home);
    state = await client?.call('status', {}).finally(() => client.close());
    if (!state) {
      const repair = () => start(home);
      const failure = startFailure(readLog(home));
      if (failure) return { detail: 'Its last start failed.', fix: `${failure} Then run chrome-relay start.`, repair };
      const detail = wasStopped(home) ? 'It was stopped.' : 'It is not running.';
      return { detail, fix: 'Run chrome-relay start.', repair };
    }
    const installed = installedProgram(home);
    if (!installed || state.build === buildOf(installed)) return `Version ${state.version} on port ${state.port}`;
    return { detail: 'It runs old code.', fix: 'Run chrome-relay update.', repair: () => update(home, program) };
  });
  if (!state) return [relay];

  const { profiles } = state;
  const checks = [
    check('profiles', 'Chrome', () => connectedProfiles(home, profiles)),
    ...profiles
      .filter(({ connected, outdated }) => connected && outdated)
      .map(({ id, name }) =>
        check(`extension:${id}`, `Extension in ${name}`, () => ({
          detail: 'It runs other code than the relay, and reloads once no agent has a tab there.',
          fix: 'If it does not, run chrome-relay update, then press its reload button on chrome://extensions.',
        })),
      ),
  ];
  return [relay, ...(await Promise.all(checks))];
}

/** A profile whose window is closed is no fault, as long as another is there to work in. */
function connectedProfiles(home: Home, profiles: ProfileState[]): string | Fault {
  const names = (list: ProfileState[]) => list.map(({ name }) => name).join(', ');
  const connected = profiles.filter((profile) => profile.connected);
  if (connected.length > 0) return `Connected: ${names(connected)}`;
  const known = profiles.filter((profile) => !profile.dedicated);
  if (known.length === 0) return { detail: 'No profile has the extension.', fix: loadUnpackedStep(home) };
  return {
    detail: `Not connected: ${names(known)}.`,
    fix: 'Open Chrome with that profile, and check on chrome://extensions that Chrome Relay is on.',
  };
}

export function loadUnpackedStep({ extensionDir }: Home): string {
  const goTo = process.platform === 'darwin' ? 'Shift-Command-G' : 'Ctrl+L';
  const choose = `choose ${extensionDir} (the dialog hides dot-folders: press ${goTo} and paste the path)`;
  return `Open chrome://extensions, turn on Developer mode, press "Load unpacked" and ${choose}`;
}
