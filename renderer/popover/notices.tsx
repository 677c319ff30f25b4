import { useState } from 'preact/hooks';
import { agentName, counted } from '../../relay/protocol/app/wording.ts';
import { appName } from '../../relay/protocol/apps.ts';
import type { RelayState } from '../../relay/protocol/state.ts';
import { useAppState } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { formatAge } from '../format.ts';
import { Button } from '../parts/button.tsx';
import { Icon } from '../parts/icon.tsx';
import { Row } from '../parts/layout.tsx';
import { Untrusted } from '../parts/text.tsx';

const MAX_REFUSALS = 3;

/** What is worth knowing and waits for no answer. */
export function Notices({ relay, now }: { relay: RelayState; now: number }) {
  const { updateWaiting } = useAppState();
  const [dismissed, setDismissed] = useState<string[]>([]);
  const refusals = relay.refusals
    .filter(({ time }) => !dismissed.includes(time))
    .sort((a, b) => b.time.localeCompare(a.time))
    .slice(0, MAX_REFUSALS);
  const pausedAway = relay.pausedAgents.filter((id) => !relay.agents.some((agent) => agent.id === id));
  const dismiss = (time: string) => setDismissed([...dismissed, time]);

  if (!updateWaiting && refusals.length + relay.missed.length + pausedAway.length === 0) return null;
  return (
    <ul class="group notices" aria-label="Notices">
      {refusals.map(({ time, caller, reason, fix, app }) => (
        <Row
          key={`${time} ${caller}`}
          mark={<Icon name="alert" />}
          title={<Untrusted text={`Refused ${caller}, ${formatAge(time, now)}`} cut="end" />}
          note={
            <>
              <Untrusted text={`${reason} ${fix}`} />
              {app && (
                <div class="choices" data-steady>
                  <Button onPress={() => ask('allowApp', { app, allowed: true }).then(() => dismiss(time))}>
                    Allow {appName(app)}
                  </Button>
                </div>
              )}
            </>
          }
        >
          <Button tone="quiet" icon="close" label={`Dismiss the refusal of ${caller}`} onPress={() => dismiss(time)} />
        </Row>
      ))}
      {relay.missed.length > 0 && (
        <Row mark={<Icon name="question" />} title={counted(relay.missed.length, 'missed request')}>
          <Button onPress={() => ask('showPage', { page: 'sites' })}>Review</Button>
        </Row>
      )}
      {pausedAway.map((agent) => (
        <Row key={agent} mark={<Icon name="pause" />} title={<Untrusted text={`${agentName(agent)} stays paused`} />}>
          <span data-steady>
            <Button label={`Resume ${agentName(agent)}`} hint={agent} onPress={() => ask('resume', { agent })}>
              Resume
            </Button>
          </span>
        </Row>
      ))}
      {updateWaiting && (
        <Row mark={<Icon name="power" />} title="An update is waiting" note="It starts once no agent is working." />
      )}
    </ul>
  );
}
