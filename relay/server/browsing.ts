import { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import type { WebSocket } from 'ws';
import { Agents } from '../agents/agents.ts';
import { Profiles } from '../browser/profiles.ts';
import { serveDevTools } from '../cdp/connection.ts';
import type { Guard } from '../guard/guard.ts';
import type { ControlMethod } from '../protocol/control.ts';
import type { Home } from '../protocol/home.ts';
import type { AgentId, Caller } from '../protocol/identity.ts';
import type { AgentState, Notice, ProfileState } from '../protocol/state.ts';
import { Tools } from '../tools/tools.ts';
import type { Handlers } from './control/handlers.ts';
import type { Log } from './log.ts';

type BrowsingMethod = Extract<ControlMethod, `tabs.${string}` | `profiles.${string}` | 'tools.call'>;

/** The browser side of the relay, as the listener and the control API see it. */
export interface Browsing {
  events: EventEmitter<{ change: []; notice: [Notice] }>;
  agents: Agents;
  tools: Tools;
  /** The socket has our extension's `Origin` and belongs to Chrome. The pairing secret is still to be proved. */
  acceptExtension(webSocket: WebSocket): void | Promise<void>;
  serveDevTools(webSocket: WebSocket, stream: Writable, caller: Caller): void | Promise<void>;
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

export function createBrowsing({ home, pairingSecret, guard, log, start, reopenHeaded }: BrowsingNeeds): Browsing {
  const profiles = new Profiles(home, start);
  const agents = new Agents(guard, profiles);
  const tools = new Tools(agents, home);
  const events: Browsing['events'] = new EventEmitter();
  profiles.on('change', () => events.emit('change'));
  profiles.on('fault', (error) => log.coded(error, 'a message from the extension'));
  agents.signIns.onFault = (error) => log.write(log.coded(error, 'a sign-in').message);
  agents.signIns.ensureWindow = async (profile) => {
    const browserName = profiles.browserOf(profile);
    if (browserName) await reopenHeaded(browserName);
  };
  agents.on('change', () => events.emit('change'));
  agents.on('notice', (notice) => events.emit('notice', notice));

  return {
    events,
    agents,
    tools,
    acceptExtension: (socket) =>
      profiles
        .accept(socket, pairingSecret)
        .catch((error: Error) => log.write(`Refused an extension: ${error.message}`)),
    serveDevTools: (socket, stream, caller) =>
      serveDevTools(
        { socket, stream, coded: (error) => log.coded(error, 'a DevTools command'), log: (line) => log.write(line) },
        caller,
        agents,
      ),
    version: (caller) => agents.versionOf(agents.profileFor(caller)),
    profile: (nameOrId) => profiles.get(nameOrId),
    dedicatedProfile(browserName) {
      const profile = profiles.ofBrowser(browserName);
      return profile && { id: profile.id, name: profile.name, connected: profile.link !== undefined };
    },
    profileStates: () => profiles.states(),
    agentStates: () => agents.states(),
    kill: (agentId) => agents.kill(agentId),
    handlers: {
      'tabs.show': ({ profile, tabId }) => agents.signIns.showTab(agents.findTab(profile, tabId).tab),
      'tabs.closeAll': async () => void (await Promise.all(agents.sessions().map((session) => session.end()))),
      'tabs.handBack': ({ profile, tabId }) => agents.signIns.handBack(agents.findTab(profile, tabId).tab),
      'tabs.thumbnail': ({ profile, tabId }) => agents.thumbnail(agents.findTab(profile, tabId).tab),
      'profiles.rename': ({ profile, name }) => profiles.rename(profiles.get(profile), name),
      'profiles.setDefault': ({ profile }) => profiles.setDefault(profiles.get(profile)),
      'profiles.forget': ({ profile }) => profiles.forget(profiles.get(profile)),
      async 'tools.call'({ name, input, profile, thread, lane }, { visitor, signal }) {
        const caller = await visitor.caller(thread);
        const profileId = profile === undefined ? caller.profileId : agents.profileFor(caller, profile).id;
        const result = await tools.call(name, input, { caller: { ...caller, profileId }, signal, lane });
        // MCP, which is what names a lane, passes on only the text and the picture.
        return lane ? { ...result, data: undefined } : result;
      },
    },
  };
}
