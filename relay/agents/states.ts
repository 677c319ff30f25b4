import type { Tab } from '../browser/tab.ts';
import { hostOf } from '../protocol/rules.ts';
import type { AgentState, TabState } from '../protocol/state.ts';
import type { AgentSession } from './session.ts';

/** An agent thinks for seconds between actions, and counts as working meanwhile. */
const WORKING_MS = 10_000;

export function isWorking({ busy, lastActiveAt }: AgentSession): boolean {
  return busy > 0 || performance.now() - lastActiveAt < WORKING_MS;
}

/** One state for each agent and profile, whatever number of sessions it has there. */
export function describeAgents(sessions: AgentSession[]): AgentState[] {
  const sessionsByPlace = new Map<string, AgentSession[]>();
  for (const session of sessions) {
    if (session.tabs.size === 0 && session.connections === 0 && !isWorking(session)) continue;
    const place = `${session.profile.id} ${session.agent.id}`;
    sessionsByPlace.set(place, [...(sessionsByPlace.get(place) ?? []), session]);
  }
  return [...sessionsByPlace.values()].flatMap((group) => {
    const [latest] = group.toSorted((a, b) => (b.lastAction?.time ?? 0) - (a.lastAction?.time ?? 0));
    if (!latest) return [];
    const { agent, profile, lastAction: last, guard } = latest;
    return {
      id: agent.id,
      app: agent.app,
      profile: profile.name,
      cwd: agent.cwd ?? null,
      paused: latest.isPaused(),
      working: !latest.isPaused() && group.some(isWorking),
      lastAction: last
        ? { action: last.name, host: hostOf(last.url ?? '') ?? null, time: new Date(last.time).toISOString() }
        : null,
      tabs: guard.redactor.value(group.flatMap(({ tabs }) => [...tabs].map(describeTab))),
    };
  });
}

/** An agent can read its own state, so of a page that is withheld from it this gives only the origin. */
function describeTab({ id, url, title, seal, frames, policy }: Tab): TabState {
  const isShown = !seal && frames.main.visible && policy.allows(url, 'read');
  return {
    id,
    url: isShown ? url : hostOf(url) ? `${new URL(url).origin}/` : 'about:blank',
    title: isShown ? title : '',
    sealed: seal !== undefined,
    hiddenHosts: frames.hiddenHosts(),
  };
}
