import { agentName, folderName, oneLine } from '../../../relay/protocol/app/wording.ts';
import type { Allowance } from '../../../relay/protocol/control.ts';
import { useRelay } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { formatTime } from '../../format.ts';
import { useNow } from '../../hooks.ts';
import { Button } from '../../parts/button.tsx';
import { Form } from '../../parts/fields.tsx';
import { Row, Section } from '../../parts/layout.tsx';
import { Untrusted } from '../../parts/text.tsx';

const MINUTES_BY_NAME = { '15 minutes': 15, '1 hour': 60, '4 hours': 240, '12 hours': 720, '24 hours': 1440 };

export function Allowances({ allowances, onChange }: { allowances: Allowance[]; onChange(): Promise<void> }) {
  const { agents = [], requests = [], missed = [] } = useRelay() ?? {};
  const now = useNow(allowances.length > 0);
  const running = allowances.filter(({ until }) => Date.parse(until) > now);
  const known = [...[...missed, ...requests].map(({ agent, cwd }) => ({ id: agent, cwd })), ...agents];
  const namesById = new Map(
    known.map(({ id, cwd }) => [id, oneLine(cwd ? `${agentName(id)} in ${folderName(cwd)}` : agentName(id))]),
  );
  const allow = (agent: string, minutes: number) => ask('sites.allowAll', { agent, minutes }).then(onChange);

  return (
    <Section
      title="Unattended work"
      note="Let one agent use every site that is not blocked, without asking, for a time."
    >
      {namesById.size === 0 ? (
        <p class="group blank note">An agent can be chosen here once it is connected.</p>
      ) : (
        <Form
          label="Timed allowance"
          submit="Allow"
          onSubmit={(field) => allow(field('agent'), Number(field('minutes')))}
        >
          <select name="agent" aria-label="Agent" class="spacer">
            {[...namesById].map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <select name="minutes" aria-label="For how long">
            {Object.entries(MINUTES_BY_NAME).map(([name, minutes]) => (
              <option key={name} value={minutes}>
                for {name}
              </option>
            ))}
          </select>
        </Form>
      )}
      {running.length > 0 && (
        <ul class="group">
          {running.map(({ agent, until }) => (
            <Row
              key={agent}
              title={<Untrusted text={namesById.get(agent) ?? agentName(agent)} />}
              note={`May use every unblocked site until ${formatTime(until)}`}
            >
              <Button onPress={() => allow(agent, 0)}>End now</Button>
            </Row>
          ))}
        </ul>
      )}
    </Section>
  );
}
