import type { Tab } from '../browser/tab.ts';
import { within } from '../protocol/within.ts';
import type { Agents } from './agents.ts';

/** A page that hangs, or a server that does, must not keep the person waiting. */
const MOST_MS = 5000;

/**
 * The guard applies a new rule to the next command. This waits for what Chrome was sent under the old one, so that a
 * revocation that has been confirmed to the person is followed by nothing more on that host.
 */
export async function untilRulesHold(agents: Agents): Promise<void> {
  const tabs = agents.sessions().flatMap((session) => [...session.tabs].filter(isAffected));
  const answers = tabs.flatMap(({ root }) => [...root.tree()].map((session) => session.post('Runtime.enable')));
  await within(MOST_MS, Promise.all([...answers, ...agents.profiles.all().map(({ blocksApplied }) => blocksApplied)]));
}

function isAffected({ debuggee, dialogs, frames, policy }: Tab): boolean {
  if (!debuggee.isReady || dialogs.current) return false;
  return frames.all().some(({ open, heading }) => !open || (heading && !policy.allows(heading, 'act')));
}
