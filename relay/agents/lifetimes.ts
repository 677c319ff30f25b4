import type { Guard } from '../guard/guard.ts';
import type { AgentSession } from './session.ts';

/** So a session whose process has gone ends within this time. */
export const TICK_MS = 1000;

/**
 * Called once a tick. Idle time is counted in ticks and not read off the clock, so that time asleep does not count;
 * nor does time paused or waiting for the person.
 */
export function isOver(session: AgentSession, guard: Guard): boolean {
  const { tabs, busy, connections, pid, agent } = session;
  // A tab that the person merely has in front outlives its session, as their own.
  const isSigningIn = [...tabs].some((tab) => tab.seal && (tab.seal !== 'person' || session.signIns.memoOf(tab)));
  if (busy > 0 || isSigningIn) return false;
  if (connections === 0 && (tabs.size === 0 ? session.idleMs >= 60_000 : pid !== undefined && !isRunning(pid)))
    return true;
  const isWaiting =
    tabs.size > 0 && (session.isPaused() || guard.requests.isWaiting(agent.id) || [...tabs].every(({ seal }) => seal));
  if (!isWaiting) session.idleMs += TICK_MS;
  return tabs.size > 0 && session.idleMs >= guard.settings.value.idleMinutes * 60_000;
}

/** Tool calls come and go, but a DevTools session with neither a client nor a tab is not about to act. */
export function hasLeft({ key, connections, tabs }: AgentSession): boolean {
  return key !== 'tools' && connections === 0 && tabs.size === 0;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
