import type { AgentId, ProfileId, TabId } from './identity.ts';
import type { Access } from './rules.ts';

/** What `status --json` prints and the control API pushes. Times are ISO 8601. */
export interface RelayState {
  version: string;
  /** Changes with the code, so that `update` and the app can tell an old relay from a new one. */
  build: string;
  pid: number;
  port: number;
  paused: boolean;
  /** Agents that are paused one by one, whether or not they are connected. */
  pausedAgents: AgentId[];
  profiles: ProfileState[];
  browsers: BrowserState[];
  agents: AgentState[];
  requests: RequestState[];
  /** Expired requests that can still be granted. */
  missed: RequestState[];
  refusals: Refusal[];
}

export interface ProfileState {
  id: ProfileId;
  name: string;
  email: string | null;
  connected: boolean;
  isDefault: boolean;
  dedicated: boolean;
  /** Its extension runs other code than the relay, and reloads once no agent has a tab there. */
  outdated: boolean;
}

export interface BrowserState {
  name: string;
  headless: boolean;
  running: boolean;
}

/** An agent that works in two profiles stands here twice. */
export interface AgentState {
  id: AgentId;
  app: string;
  profile: string;
  cwd: string | null;
  paused: boolean;
  /** It acted within the last few seconds. */
  working: boolean;
  lastAction: { action: string; host: string | null; time: string } | null;
  tabs: TabState[];
}

export interface TabState {
  id: TabId;
  url: string;
  title: string;
  /** The person has it, or the relay is signing in. */
  sealed: boolean;
  /** Hosts of frames that are hidden from the agent for want of a grant. */
  hiddenHosts: string[];
}

export type RequestKind = 'site' | 'file' | 'sign-in' | 'question';

export interface RequestState {
  id: string;
  kind: RequestKind;
  agent: AgentId;
  app: string;
  cwd: string | null;
  /** The profile's name: the account that would be used. */
  profile: string;
  /** Canonical ASCII, so that look-alikes show as what they are. */
  host: string | null;
  createdAt: string;
  expiresAt: string;
  access?: Access;
  path?: string;
  question?: string;
  /** The answer goes into the page and not to the agent. */
  secret?: boolean;
  /** What a sign-in asks for: `password`, `passkey`, `code`, `sso` or `captcha`. */
  wall?: string;
  /** The person has taken it up, so it does not expire. */
  taken?: boolean;
}

export interface Refusal {
  time: string;
  /** The program that tried, as far as it is known. */
  caller: string;
  reason: string;
  fix: string;
  /** Set when allowing this app is the fix. */
  app?: string;
}

/** Something the person should hear of once. New requests show in the state instead. */
export type Notice =
  | { kind: 'profile-dropped'; profile: string }
  | { kind: 'refused'; refusal: Refusal }
  | { kind: 'debugging-cancelled'; profile: string };
