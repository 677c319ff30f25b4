import type { ChromeProfile } from '../../relay/protocol/install.ts';
import type { ProfileState } from '../../relay/protocol/state.ts';
import { useAppState, useRelay } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { useQuery } from '../hooks.ts';
import { Button } from '../parts/button.tsx';
import { Copyable } from '../parts/copyable.tsx';
import { Mark, Row } from '../parts/layout.tsx';
import { RelayDown } from '../parts/relay-down.tsx';
import { Untrusted } from '../parts/text.tsx';

export function LoadExtension() {
  const { link, extensionFolder, isMac } = useAppState();
  const inChrome = useQuery(() => ask('chromeProfiles', {})).data;
  const hasFullDiskAccess = useQuery(() => ask('fullDiskAccess', {})).data;
  const checklist = checklistOf(
    useRelay()?.profiles.filter(({ dedicated }) => !dedicated) ?? [],
    inChrome?.profiles ?? [],
  );
  if (link.status !== 'up') return <RelayDown link={link} />;
  return (
    <>
      <ol class="instructions">
        <li>
          Go to this address, and turn on <b>Developer mode</b>.
          <Copyable name="address" value="chrome://extensions" />
        </li>
        <li>
          Click <b>Load unpacked</b>, press {isMac ? '⇧⌘G' : 'Ctrl+L'} and paste this folder.
          <Copyable name="folder" value={extensionFolder} />
        </li>
      </ol>
      <ul class="checklist" aria-label="Chrome profiles" aria-live="polite">
        {checklist.map(({ name, connected }) => (
          <Row
            key={name}
            mark={<Mark state={connected ? 'ok' : 'open'} label={connected ? 'Connected' : 'Not connected'} />}
            title={<Untrusted text={name} />}
          />
        ))}
        {checklist.length === 0 && <li class="note">Each profile is ticked off here as it connects.</li>}
      </ul>
      {isMac && (inChrome?.access === 'denied' || hasFullDiskAccess) && (
        <div class="controls">
          <span class="note spacer">
            Full Disk Access is {hasFullDiskAccess ? 'on' : 'off'}. It only serves to list the profiles that are still
            to do, and everything works without it.
          </span>
          <Button onPress={() => ask('openFullDiskAccess', {})}>Open System Settings</Button>
        </div>
      )}
    </>
  );
}

/**
 * Chrome's profiles, matched to the relay's by email. One without an email cannot be matched, so those are listed
 * only while none of the relay's could be the same.
 */
function checklistOf(known: ProfileState[], inChrome: ChromeProfile[]): { name: string; connected: boolean }[] {
  const knownEmails = new Set(known.map(({ email }) => email?.toLowerCase()));
  const toDo = inChrome.filter(({ email }) => !knownEmails.has(email?.toLowerCase()));
  return [...known, ...toDo.map(({ name, email }) => ({ name: email ?? name, connected: false }))];
}
