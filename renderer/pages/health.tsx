import { counted } from '../../relay/protocol/app/wording.ts';
import { useAppState, useRelay } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { useQuery } from '../hooks.ts';
import { Button } from '../parts/button.tsx';
import { Loaded, Mark, Row, Section } from '../parts/layout.tsx';
import { Untrusted } from '../parts/text.tsx';

export function Health() {
  const { link } = useAppState();
  const query = useQuery(() => ask('runChecks', {}), [link.status, JSON.stringify(useRelay()?.profiles)]);
  return (
    <div class="page">
      <Loaded query={query}>
        {(findings) => {
          const faults = findings.filter(({ ok }) => !ok);
          return (
            <Section title={faults.length > 0 ? `${counted(faults.length, 'thing')} to fix` : 'Everything works'}>
              <ul class="group selectable">
                {[...faults, ...findings.filter(({ ok }) => ok)].map(({ id, title, ok, detail, fix, repairable }) => (
                  <Row
                    key={id}
                    mark={<Mark state={ok ? 'ok' : 'fault'} label={ok ? 'Fine' : 'Fault'} />}
                    title={<Untrusted text={title} />}
                    note={<Untrusted text={ok || !fix ? detail : `${detail} ${fix}`} />}
                  >
                    {!ok && repairable && (
                      <Button
                        tone="primary"
                        label={`Fix: ${title}`}
                        onPress={() => ask('repair', { id }).finally(query.reload)}
                      >
                        Fix
                      </Button>
                    )}
                  </Row>
                ))}
              </ul>
              <div class="controls">
                <Button onPress={query.reload}>Check again</Button>
                <Button onPress={() => ask('showLog', {})}>Show the log</Button>
              </div>
            </Section>
          );
        }}
      </Loaded>
    </div>
  );
}
