import type { Link } from '../../relay/protocol/app/bridge.ts';
import { ask } from '../bridge.ts';
import { Button } from './button.tsx';
import { Empty } from './layout.tsx';

/** Stands in for whatever needs the relay. */
export function RelayDown({ link }: { link: Exclude<Link, { status: 'up' }> }) {
  const start = (
    <Button tone="primary" onPress={() => ask('startRelay', {})}>
      Start the relay
    </Button>
  );
  switch (link.status) {
    case 'starting':
      return <Empty icon="power" title="One moment" note="The relay is starting. Agents keep their tabs." />;
    case 'not-set-up':
      return (
        <Empty icon="tab" title="Welcome to Chrome Relay" note="Setting up takes about a minute.">
          <Button tone="primary" onPress={() => ask('showPage', { page: 'welcome' })}>
            Set up…
          </Button>
        </Empty>
      );
    case 'stopped':
      return (
        <Empty icon="power" title="No agent can reach Chrome" note="It stays that way until the relay is started.">
          {start}
        </Empty>
      );
    case 'down':
      return (
        <Empty icon="alert" title="The relay is not answering" note={link.fault}>
          <div class="controls">
            <Button onPress={() => ask('showPage', { page: 'health' })}>Check health</Button>
            {start}
          </div>
        </Empty>
      );
  }
}
