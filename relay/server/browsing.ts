import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import type { Guard } from '../guard/guard.ts';
import type { ControlMethod } from '../protocol/control.ts';
import { RelayError } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';
import type { AgentId, Caller } from '../protocol/identity.ts';
import type { AgentState, Notice, ProfileState } from '../protocol/state.ts';
import type { Handlers } from './control/handlers.ts';
import type { Log } from './log.ts';

type BrowsingMethod = Extract<ControlMethod, `tabs.${string}` | `profiles.${string}` | 'tools.call'>;

/** The browser side of the relay, as the listener and the control API see it. */
export interface Browsing {
  events: EventEmitter<{ change: []; notice: [Notice] }>;
  /** The socket has our extension's `Origin` and belongs to Chrome. The pairing secret is still to be proved. */
  acceptExtension(webSocket: WebSocket): void | Promise<void>;
  serveDevTools(webSocket: WebSocket, caller: Caller): void | Promise<void>;
  version(caller: Caller): Promise<{ product: string; userAgent: string }>;
  /** By name, email or id; the default one without. Throws a coded error when there is none. */
  profile(nameOrId?: string): Pick<ProfileState, 'id' | 'name'>;
  /** The profile of the dedicated browser with this name, whatever the profile has been renamed to. */
  dedicatedProfile(browserName: string): Pick<ProfileState, 'id' | 'name' | 'connected'> | undefined;
  profileStates(): ProfileState[];
  agentStates(): AgentState[];
  /** Pauses, closes the tabs and disconnects: one agent, or all. */
  kill(agentId?: AgentId): void | Promise<void>;
  handlers: Handlers<BrowsingMethod>;
}

export interface BrowsingNeeds {
  home: Home;
  pairingSecret: string;
  guard: Guard;
  log: Log;
  /** Starts an offline profile out of sight, or says why not. One of the person's own may connect only later. */
  start(profile: ProfileState): Promise<void>;
  /** Gives a headless dedicated browser a window for a sign-in, or says why not. */
  reopenHeaded(browserName: string): Promise<void>;
}

export function createBrowsing({ guard }: BrowsingNeeds): Browsing {
  const offline = (): never => {
    throw new RelayError('PROFILE_OFFLINE', 'No Chrome profile is connected. Run chrome-relay doctor.');
  };
  return {
    events: new EventEmitter(),
    acceptExtension: offline,
    serveDevTools: offline,
    version: offline,
    profile: offline,
    dedicatedProfile: () => undefined,
    profileStates: () => [],
    agentStates: () => [],
    kill: (agentId) => guard.pauses.pause(agentId),
    handlers: {
      'tabs.show': offline,
      'tabs.handBack': offline,
      'tabs.thumbnail': offline,
      'profiles.rename': offline,
      'profiles.setDefault': offline,
      'profiles.forget': offline,
      'tools.call': async ({ thread }, { visitor }) => visitor.caller(thread).then(offline),
    },
  };
}
