import { APPS } from '../../../relay/protocol/apps.ts';
import { ask } from '../../bridge.ts';
import { useQuery } from '../../hooks.ts';
import { Button } from '../../parts/button.tsx';
import { Switch } from '../../parts/fields.tsx';
import { Row, Section } from '../../parts/layout.tsx';

export function AgentApps({ allowedApps, onChange }: { allowedApps: string[]; onChange(): unknown }) {
  const registrations = useQuery(() => ask('agentApps', {}));
  return (
    <Section title="Allowed apps" note={registrations.error?.detail ?? 'Agents of these apps may connect.'}>
      <ul class="group">
        {APPS.toSorted((a, b) => a.name.localeCompare(b.name)).map(({ key: app, name }) => {
          const state = registrations.data?.find((registration) => registration.app === app);
          const status = state?.registered ? 'Skill and MCP entry added' : state?.found === false && 'Not installed';
          return (
            <Row key={app} title={name}>
              {status && <span class="note">{status}</span>}
              {state && !status && (
                <Button
                  label={`Add skill and MCP entry to ${name}`}
                  onPress={() => ask('addAgentApp', { app }).finally(registrations.reload)}
                >
                  Add skill and MCP entry
                </Button>
              )}
              <Switch
                label={`Allow ${name}`}
                on={allowedApps.includes(app)}
                onChange={(allowed) => ask('allowApp', { app, allowed }).then(onChange)}
              />
            </Row>
          );
        })}
      </ul>
    </Section>
  );
}
