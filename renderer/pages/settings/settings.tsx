import { useAppState } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { useQuery } from '../../hooks.ts';
import { Switch } from '../../parts/fields.tsx';
import { Loaded, Row, Section } from '../../parts/layout.tsx';
import { RelayDown } from '../../parts/relay-down.tsx';
import { AgentApps } from './agent-apps.tsx';
import { Browsers, Profiles } from './browsers.tsx';
import { Keys } from './keys.tsx';
import { RelaySettings } from './relay-settings.tsx';
import { ShortcutRow } from './shortcut-row.tsx';

export function Settings() {
  const { link, preferences, notificationsRefused } = useAppState();
  const notificationsNote = notificationsRefused ? (
    <span class="failed">
      macOS refused the last one. Allow the packaged app in System Settings, under Notifications.
    </span>
  ) : (
    'Requests show in the icon and the popover either way.'
  );
  return (
    <div class="page">
      <Section title="App">
        <ul class="group">
          <Row title="Open at login">
            <Switch
              label="Open at login"
              on={preferences.openAtLogin}
              onChange={(openAtLogin) => ask('setPreferences', { openAtLogin })}
            />
          </Row>
          <Row title="Notifications" note={notificationsNote}>
            <Switch
              label="Notifications"
              on={preferences.notifications}
              onChange={(notifications) => ask('setPreferences', { notifications })}
            />
          </Row>
          <ShortcutRow />
        </ul>
      </Section>
      {link.status === 'up' ? <RelaySections /> : <RelayDown link={link} />}
    </div>
  );
}

function RelaySections() {
  const query = useQuery(() => ask('settings.get', {}));
  return (
    <Loaded query={query}>
      {(settings) => (
        <>
          <AgentApps allowedApps={settings.allowedApps} onChange={query.reload} />
          <Profiles />
          <Browsers />
          <Keys />
          <RelaySettings settings={settings} onChange={query.reload} />
        </>
      )}
    </Loaded>
  );
}
