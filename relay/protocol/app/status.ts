import type { RelayState } from '../state.ts';
import type { Link } from './bridge.ts';
import { counted } from './wording.ts';

export type StatusKind = 'idle' | 'working' | 'needs-you' | 'paused' | 'down';

/** The one line that tray, menu and popover agree on. `count` stands beside the tray icon. */
export interface Status {
  kind: StatusKind;
  text: string;
  count?: number;
}

const TEXT_BY_LINK_STATUS = {
  starting: 'Starting the relay…',
  stopped: 'The relay is stopped',
  'not-set-up': 'Not set up yet',
  down: 'The relay is down',
};

export function statusOf(link: Link): Status {
  if (link.status !== 'up') return { kind: 'down', text: TEXT_BY_LINK_STATUS[link.status] };
  const { paused, requests, agents } = link.relay;
  // An agent that was resumed by itself runs while all others stay paused.
  if (paused && agents.every((agent) => agent.paused)) return { kind: 'paused', text: 'Paused' };
  if (requests.length > 0) {
    return { kind: 'needs-you', text: `${counted(requests.length, 'request')} for you`, count: requests.length };
  }
  const working = countAgents(agents.filter((agent) => agent.working && !agent.paused));
  if (working > 0) return { kind: 'working', text: `${counted(working, 'agent')} working`, count: working };
  if (agents.length > 0) return { kind: 'idle', text: `${counted(countAgents(agents), 'agent')} connected` };
  const ready = link.relay.profiles.some((profile) => profile.connected);
  return { kind: 'idle', text: ready ? 'Ready' : 'Waiting for Chrome' };
}

/** An agent that works in two profiles is listed twice, and is still one. */
function countAgents(agents: RelayState['agents']): number {
  return new Set(agents.map((agent) => agent.id)).size;
}
