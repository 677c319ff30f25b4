import { useRef, useState } from 'preact/hooks';
import type { RequestKind, RequestState } from '../../relay/protocol/state.ts';
import { ask } from '../bridge.ts';
import { formatCountdown } from '../format.ts';
import { Button } from '../parts/button.tsx';
import { Field, Form } from '../parts/fields.tsx';
import { GrantButtons } from '../parts/grant-buttons.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Asker, RequestDetails } from '../parts/request-text.tsx';

interface RequestsProps {
  requests: RequestState[];
  now: number;
  /** While the pointer is near, a request that is over keeps its place, so that the next does not slide under it. */
  keepPlaces: boolean;
}

export function Requests({ requests, now, keepPlaces }: RequestsProps) {
  const shownById = useRef(new Map<string, RequestState>()).current;
  const openIds = new Set(requests.map(({ id }) => id));
  for (const id of shownById.keys()) if (!keepPlaces && !openIds.has(id)) shownById.delete(id);
  for (const request of requests) shownById.set(request.id, request);
  if (shownById.size === 0) return null;
  return (
    <section class="requests" aria-label="Requests">
      {[...shownById.values()].map((request) => (
        <RequestCard key={request.id} request={request} now={now} isOver={!openIds.has(request.id)} />
      ))}
    </section>
  );
}

const VIEWS_BY_KIND = {
  site: { icon: 'globe', Choices: GrantButtons },
  file: { icon: 'file', Choices: GrantButtons },
  'sign-in': { icon: 'lock', Choices: SignInChoices },
  question: { icon: 'question', Choices: AnswerChoices },
} satisfies Record<RequestKind, { icon: IconName; Choices: unknown }>;

function RequestCard({ request, now, isOver }: { request: RequestState; now: number; isOver: boolean }) {
  const [outcome, setOutcome] = useState<string>();
  const { icon, Choices } = VIEWS_BY_KIND[request.kind];
  return (
    <article class="request" data-over={isOver ? '' : undefined}>
      <div class="request-head">
        <Icon name={icon} />
        <Asker request={request} />
        <span class="countdown" title="Time left to answer">
          {!isOver && !request.taken && formatCountdown(request.expiresAt, now)}
        </span>
      </div>
      <RequestDetails request={request} />
      {isOver ? (
        <p class="choices outcome">{outcome ?? 'No longer waiting'}</p>
      ) : (
        <Choices request={request} onDecided={setOutcome} />
      )}
    </article>
  );
}

type ChoicesProps = Parameters<typeof GrantButtons>[0];

function SignInChoices({ request: { id, taken }, onDecided }: ChoicesProps) {
  return (
    <div class="choices" data-steady>
      <Button onPress={() => ask('requests.deny', { id }).then(() => onDecided('Denied'))}>Deny</Button>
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
    </div>
  );
}

function AnswerChoices({ request: { id, secret }, onDecided }: ChoicesProps) {
  async function answer(field: (name: string) => string) {
    await ask('requests.answer', { id, answer: field('answer') });
    onDecided(secret ? 'Entered in the page' : 'Answered');
  }
  return (
    <div class="choices" data-steady>
      <Button onPress={() => ask('requests.deny', { id }).then(() => onDecided('Denied'))}>Deny</Button>
      <Form label="Answer" submit="Send" onSubmit={answer}>
        <Field
          name="answer"
          label={secret ? 'Code' : 'Your answer'}
          example={secret ? 'Goes to the page, not the agent' : 'The agent will read your answer'}
          secret={secret}
        />
      </Form>
    </div>
  );
}
