import type { MenuItemConstructorOptions as MenuItem } from 'electron';
import type { Page } from '../relay/protocol/app/bridge.ts';
import type { IntentParams } from '../relay/protocol/app/intents.ts';
import { statusOf } from '../relay/protocol/app/status.ts';
import { keepEnd, oneLine } from '../relay/protocol/app/wording.ts';
import type { ProfileState, RelayState } from '../relay/protocol/state.ts';
import { intentHandlers } from './intent-handlers.ts';
import { IS_MAC } from './paths.ts';
import type { Shell } from './shell.ts';

const SEPARATOR: MenuItem = { type: 'separator' };

export function trayMenu(shell: Shell): MenuItem[] {
  const { link } = shell.relay;
  const item = (label: string, action: () => unknown): MenuItem => ({ label, click: () => shell.attempt(action) });
  const page = (label: string, name: Page) => item(label, () => shell.window.show(name));

  function stopItems({ paused }: RelayState): MenuItem[] {
    const { pauseShortcut } = shell.preferences.values;
    // GTK's tray menus cannot show a shortcut.
    const accelerator = (IS_MAC && pauseShortcut) || undefined;
    return [
      paused
        ? item('Resume All', () => shell.relay.call('resume', {}))
        : { ...item('Pause All', () => shell.relay.call('pause', {})), accelerator },
      item('Kill All', () => shell.relay.call('kill', {})),
    ];
  }

  function profileItem({ id: profile, name, connected }: ProfileState): MenuItem {
    const copy = (label: string, form: IntentParams<'copyConnection'>['form']) =>
      item(label, () => intentHandlers.copyConnection({ profile, form }, shell));
    return {
      id: profile,
      // A single ampersand would be taken for a mnemonic.
      label: `${keepEnd(oneLine(name), 48).replaceAll('&', '&&')}${connected ? '' : ' (offline)'}`,
      submenu: [
        copy('Copy URL for an Agent', 'agent-url'),
        copy('Copy URL for My Terminal', 'my-url'),
        copy('Copy agent-browser Line', 'agent-browser'),
      ],
    };
  }

  function serviceItem(): MenuItem {
    if (link.status === 'not-set-up') return page('Set Up…', 'welcome');
    if (link.status === 'up') return item('Stop the Relay', () => intentHandlers.stopRelay({}, shell));
    return item('Start the Relay', () => intentHandlers.startRelay({}, shell));
  }

  const relay = link.status === 'up' ? link.relay : undefined;
  const groups: MenuItem[][] = [
    [{ label: statusOf(link).text, enabled: false }, item('Show Requests and Agents', () => shell.popover.show())],
    relay ? stopItems(relay) : [],
    relay?.profiles.map(profileItem) ?? [],
    [
      page('Activity', 'activity'),
      page('Sites', 'sites'),
      page('Logins', 'logins'),
      page('Settings…', 'settings'),
      page('Health', 'health'),
    ],
    [serviceItem(), item(relay ? 'Quit (the Relay Keeps Running)' : 'Quit', () => intentHandlers.quit({}, shell))],
  ];
  return groups.flatMap((group) => (group.length > 0 ? [SEPARATOR, ...group] : [])).slice(1);
}
