import type { ControlParams } from '../../relay/protocol/control.ts';
import type { RequestState } from '../../relay/protocol/state.ts';
import { ask } from '../bridge.ts';
import { Button } from './button.tsx';

interface GrantButtonsProps {
  request: RequestState;
  /** Hears what became of the request, in words. */
  onDecided(outcome: string): unknown;
}

export function GrantButtons({ request: { id, kind, access }, onDecided }: GrantButtonsProps) {
  const approve = (choice: Omit<ControlParams<'requests.approve'>, 'id'>, outcome: string) => async () => {
    await ask('requests.approve', { id, ...choice });
    await onDecided(outcome);
  };
  async function deny() {
    await ask('requests.deny', { id });
    await onDecided('Denied');
  }
  const onlyReads = kind === 'site' && access === 'read';
  const allow = kind === 'site' ? 'Allow reading and acting' : 'Allow';
  return (
    // A request can grow from reading to acting. The key makes its buttons settle afresh when it does.
    <div key={access} class="choices" data-steady>
      <Button onPress={deny}>Deny</Button>
      <span class="spacer" />
      {kind === 'site' && (
        <Button
          tone={onlyReads ? 'primary' : undefined}
          label="Allow read only"
          hint="This agent may open and look, but not click, type or run script"
          onPress={approve({ scope: 'agent', readOnly: true }, 'Allowed to read')}
        >
          Read only
        </Button>
      )}
      <Button label="Allow once" hint={`${allow} once`} onPress={approve({ scope: 'once' }, 'Allowed once')}>
        Once
      </Button>
      {kind === 'site' && (
        <Button
          label="Allow always"
          hint={`${allow} for every agent in this profile, from now on`}
          onPress={approve({ scope: 'always' }, 'Always allowed')}
        >
          Always
        </Button>
      )}
      <Button
        tone={onlyReads ? undefined : 'primary'}
        label="Allow this agent"
        hint={`${allow} for this agent, across its reconnects`}
        onPress={approve({ scope: 'agent' }, 'Allowed for this agent')}
      >
        This agent
      </Button>
    </div>
  );
}
