import type { FunctionComponent } from 'preact';
import type { ControlParams } from '../../relay/protocol/control.ts';
import type { RequestKind, RequestState } from '../../relay/protocol/state.ts';
import { ask } from '../bridge.ts';
import { Button } from './button.tsx';
import { Field, Form } from './fields.tsx';

interface ChoicesProps {
  request: RequestState;
  /** Hears what became of the request, in words. */
  onDecided(outcome: string): unknown;
}

const CHOICES_BY_KIND: Record<RequestKind, FunctionComponent<ChoicesProps>> = {
  site: GrantChoices,
  file: GrantChoices,
  'sign-in': SignInChoices,
  question: AnswerChoices,
};

export function RequestChoices({ request, onDecided }: ChoicesProps) {
  const Choices = CHOICES_BY_KIND[request.kind];
  return (
    // A request can grow from reading to acting. The key makes its buttons settle afresh when it does.
    <div key={request.access} class="choices" data-steady>
      <Button onPress={() => ask('requests.deny', { id: request.id }).then(() => onDecided('Denied'))}>Deny</Button>
      <Choices request={request} onDecided={onDecided} />
    </div>
  );
}

function GrantChoices({ request: { id, kind, access }, onDecided }: ChoicesProps) {
  const approve = (choice: Omit<ControlParams<'requests.approve'>, 'id'>, outcome: string) => () =>
    ask('requests.approve', { id, ...choice }).then(() => onDecided(outcome));
  const isSite = kind === 'site';
  const onlyReads = isSite && access === 'read';
  const allow = isSite ? 'Allow reading and acting' : 'Allow';
  return (
    <>
      <span class="note lead-in" aria-hidden="true">
        Allow
      </span>
      <div class="segments">
        {isSite && (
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
        {isSite && (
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
    </>
  );
}

function SignInChoices({ request: { id, taken }, onDecided }: ChoicesProps) {
  return (
    <>
      <span class="spacer note">{taken && 'The agent cannot see the tab.'}</span>
      <Button
        tone={taken ? 'primary' : undefined}
        hint="Hand the tab back to the agent"
        onPress={() => ask('requests.done', { id }).then(() => onDecided('Handed back'))}
      >
        Done
      </Button>
      <Button
        tone={taken ? undefined : 'primary'}
        hint="Bring the tab forward, sealed from the agent"
        onPress={() => ask('requests.take', { id }).then(() => ask('hidePopover', {}))}
      >
        Sign in…
      </Button>
    </>
  );
}

function AnswerChoices({ request: { id, secret }, onDecided }: ChoicesProps) {
  async function answer(field: (name: string) => string) {
    await ask('requests.answer', { id, answer: field('answer') });
    onDecided(secret ? 'Entered in the page' : 'Answered');
  }
  return (
    <Form label={`Answer to request ${id}`} submit="Send" onSubmit={answer}>
      <Field
        name="answer"
        label={secret ? 'Code' : 'Your answer'}
        example={secret ? 'Goes to the page, not the agent' : 'The agent will read your answer'}
        secret={secret}
      />
    </Form>
  );
}
