import { useRef, useState } from 'preact/hooks';
import type { RequestKind, RequestState } from '../../relay/protocol/state.ts';
import { formatCountdown } from '../format.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { RequestChoices } from '../parts/request-choices.tsx';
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

const ICONS_BY_KIND: Record<RequestKind, IconName> = {
  site: 'globe',
  file: 'file',
  'sign-in': 'lock',
  question: 'question',
};

function RequestCard({ request, now, isOver }: { request: RequestState; now: number; isOver: boolean }) {
  const [outcome, setOutcome] = useState<string>();
  return (
    <article class="request" data-over={isOver ? '' : undefined}>
      <div class="request-head">
        <Icon name={ICONS_BY_KIND[request.kind]} />
        <Asker request={request} />
        <span class="countdown" title="Time left to answer">
          {!isOver && !request.taken && formatCountdown(request.expiresAt, now)}
        </span>
      </div>
      <RequestDetails request={request} />
      {isOver ? (
        <p class="choices outcome">{outcome ?? 'No longer waiting'}</p>
      ) : (
        <RequestChoices request={request} onDecided={setOutcome} />
      )}
    </article>
  );
}
