import type { Settings } from '../../../relay/protocol/settings.ts';
import { useRelay } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { ConfirmButton } from '../../parts/button.tsx';
import { SavedField, Switch } from '../../parts/fields.tsx';
import { Row, Section } from '../../parts/layout.tsx';

const ROWS: { name: Exclude<keyof Settings, 'allowedApps'>; title: string; note?: string }[] = [
  { name: 'idleMinutes', title: "Minutes before an idle agent's tabs close" },
  { name: 'auditDays', title: 'Days that activity is kept' },
  { name: 'startProfiles', title: 'Start an offline profile when an agent needs it' },
  { name: 'allowExec', title: 'Run scripts sent over HTTP', note: 'Turns on POST /exec. Site rules still apply.' },
];

export function RelaySettings({ settings, onChange }: { settings: Settings; onChange(): unknown }) {
  const relay = useRelay();
  return (
    <Section title="Relay">
      <ul class="group">
        {ROWS.map(({ name, title, note }) => {
          const value = settings[name];
          const save = (next: unknown) => ask('settings.set', { name, value: next }).then(onChange);
          return (
            <Row key={name} title={title} note={note}>
              {typeof value === 'boolean' ? (
                <Switch label={title} on={value} onChange={save} />
              ) : (
                <SavedField label={title} value={value} onSave={(text) => save(Number(text))} />
              )}
            </Row>
          );
        })}
        <Row
          title={`Version ${relay?.version}, running on port ${relay?.port}`}
          note="It keeps running when you quit the app. Once stopped, no agent can start it."
        >
          <ConfirmButton label="Stop the relay" onPress={() => ask('stopRelay', {})}>
            Stop the relay
          </ConfirmButton>
        </Row>
      </ul>
    </Section>
  );
}
