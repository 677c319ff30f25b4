import { useRef } from 'preact/hooks';
import { useRelay } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { formatTime } from '../../format.ts';
import { useQuery } from '../../hooks.ts';
import { Loaded, Section } from '../../parts/layout.tsx';
import { RequestChoices } from '../../parts/request-choices.tsx';
import { Asker, RequestDetails } from '../../parts/request-text.tsx';
import { useSteadyTargets } from '../../parts/steady.ts';
import { announce } from '../../parts/toasts.tsx';
import { Allowances } from './allowances.tsx';
import { Rules } from './rules.tsx';

export function Sites() {
  const { requests = [], missed = [] } = useRelay() ?? {};
  const query = useQuery(() => ask('sites.list', {}), [requests.length, missed.length]);
  const scroller = useRef<HTMLDivElement>(null);
  useSteadyTargets(scroller);
  return (
    <div class="page" ref={scroller}>
      {missed.length > 0 && (
        <Section title="Missed requests" note="Nothing was done for these. Once allowed, the agent can try again.">
          <div class="missed">
            {missed.map((request) => (
              <article key={request.id} class="request">
                <div class="request-head">
                  <Asker request={request} />
                  <span class="countdown">{formatTime(request.createdAt)}</span>
                </div>
                <RequestDetails request={request} />
                <RequestChoices request={request} onDecided={announce} />
              </article>
            ))}
          </div>
        </Section>
      )}
      <Loaded query={query}>
        {({ rules, allowances }) => (
          <>
            <Rules rules={rules} onChange={query.reload} />
            <Allowances allowances={allowances} onChange={query.reload} />
          </>
        )}
      </Loaded>
    </div>
  );
}
