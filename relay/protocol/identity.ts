/** The id that the extension stores in its profile. */
export type ProfileId = string;
/** An allowed app plus its session id (`claude:1a2b…`), or a named key (`key:NAME`). */
export type AgentId = string;
/** Chrome's own id of a tab. It is unique within one profile. */
export type TabId = number;

export interface Agent {
  id: AgentId;
  /** A key of the app table (`claude`, `codex`, …), or `key` for a named key. */
  app: string;
  /** The app's own session id, or the key's name. */
  session?: string;
  /** Its project folder. Remote keys have none. */
  cwd?: string;
  /** Its temporary folder. Remote keys have none. */
  tmp?: string;
  /** The person's own commands, under the key `me`: they need no grant, though blocks still hold. */
  isPerson?: boolean;
}

/** An admitted caller of the DevTools endpoint or of a tool. */
export interface Caller {
  agent: Agent;
  /** The profile that its token is for. Without one, the default profile is meant. */
  profileId?: ProfileId;
  /** Set when its credentials reach `profileId` and no other profile. */
  confined?: boolean;
  /** The name given with `url --session`. */
  sessionName?: string;
  /** The connecting process, where it is known and local. */
  pid?: number;
}
