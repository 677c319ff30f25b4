import { useState } from 'preact/hooks';
import { agentName, counted } from '../../relay/protocol/app/wording.ts';
import type { AgentState, RelayState } from '../../relay/protocol/state.ts';
import { ask } from '../bridge.ts';
import { formatAge } from '../format.ts';
import { Button } from '../parts/button.tsx';
import { Empty, Section } from '../parts/layout.tsx';
import { Folder, Untrusted } from '../parts/text.tsx';
import { AgentTab } from './agent-tab.tsx';

const TABS_AT_FIRST = 2;

export function Agents({ relay: { agents, paused, profiles }, now }: { relay: RelayState; now: number }) {
  if (profiles.length === 0) return null;
  if (agents.length === 0) {
    return paused ? (
      <Empty icon="pause" title="Agents are locked out" note="Every command is refused until you resume." />
    ) : (
      <Empty icon="pointer" title="No agent is connected" note="Ask your agent to open a page with Chrome Relay." />
    );
  }
  return (
    <Section title="Agents">
      {agents.map((agent) => (
        <AgentCard key={`${agent.id} ${agent.profile}`} agent={agent} allPaused={paused} now={now} />
      ))}
    </Section>
  );
}

function AgentCard({ agent, allPaused, now }: { agent: AgentState; allPaused: boolean; now: number }) {
  const { id, cwd, profile, tabs, paused, working, lastAction } = agent;
  const [showsAll, setShowsAll] = useState(false);
  const name = agentName(id);
  // A tab that the person holds is always listed, or there would be no way to hand it back.
  const shownTabs = tabs.filter((tab, index) => showsAll || tab.sealed || index >= tabs.length - TABS_AT_FIRST);
  const state = paused ? 'paused' : working ? 'working' : 'idle';
  return (
    <article class="group agent" aria-label={name}>
      <div class="agent-head">
        <span class="dot" data-state={state} role="img" aria-label={state} />
        <h3>
          <Untrusted text={name} cut="end" />
        </h3>
        <span class="spacer note">{cwd && <Folder path={cwd} />}</span>
        <div class="controls" data-steady>
          {!(allPaused && paused) && (
            <Button
              tone="quiet"
              icon={paused ? 'play' : 'pause'}
              label={`${paused ? 'Resume' : 'Pause'} ${name}`}
              onPress={() => ask(paused ? 'resume' : 'pause', { agent: id })}
            />
          )}
          <Button tone="quiet" icon="stop" label={`Kill ${name}`} onPress={() => ask('kill', { agent: id })} />
        </div>
      </div>
      <p class="agent-facts note">
        <Untrusted text={profile} cut="end" />
        <span title={lastAction?.host ?? undefined}>
          {state === 'paused' ? 'Paused' : lastAction && `${lastAction.action}, ${formatAge(lastAction.time, now)}`}
        </span>
      </p>
      {shownTabs.map((tab) => (
        <AgentTab key={tab.id} tab={tab} profile={profile} />
      ))}
      {shownTabs.length < tabs.length && (
        <Button tone="quiet" onPress={() => setShowsAll(true)}>
          Show {counted(tabs.length - shownTabs.length, 'more tab')}
        </Button>
      )}
    </article>
  );
}
