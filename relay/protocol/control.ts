import { z } from 'zod';
import type { AuditEntry } from './audit-entry.ts';
import type { AgentId } from './identity.ts';
import type { Level } from './rules.ts';
import type { Settings } from './settings.ts';
import type { BrowserState, Notice, RelayState, RequestState } from './state.ts';

/** `person` methods are refused to anything but the app and the person's own terminal. */
export type Audience = 'anyone' | 'person';

function method<Result = void>(audience: Audience) {
  return <Shape extends z.ZodRawShape>(shape: Shape) => ({
    audience,
    params: z.strictObject(shape),
    result: undefined as Result,
  });
}

export interface Credentials {
  url: string;
  token: string;
  profile: string;
}

export interface KeyInfo {
  name: string;
  /** The one profile that it reaches, or null for all. */
  profile: string | null;
  createdAt: string;
}

export interface SiteRule {
  host: string;
  level: Level;
  /** Null means every profile. */
  profile: string | null;
  /** Set when the rule is for one agent. */
  agent?: AgentId;
  /** The Google account to choose for this site, where it is not the profile's own. */
  account?: string;
}

/** One agent may use every unblocked host until then. */
export interface Allowance {
  agent: AgentId;
  until: string;
}

export interface LoginInfo {
  id: string;
  origin: string;
  username: string;
  hasTotp: boolean;
}

export type RequestOutcome = 'approved' | 'denied' | 'expired' | 'withdrawn' | 'pending';

export interface ToolResult {
  /** What the agent reads. Page content in it is marked as such. */
  text: string;
  /** The same result for programs: `--json` and HTTP. */
  data?: unknown;
  image?: { base64: string; mimeType: string };
}

const name = z.string().trim().min(1).max(200);
const profile = name.optional();
const agent = name.optional();
const id = name;
const tab = { profile: name, tabId: z.int() };

export const controlMethods = {
  /** Who the relay takes this caller for. */
  whoami: method<{ kind: 'person' | 'agent' | 'other'; agent?: AgentId }>('anyone')({}),
  status: method<RelayState>('anyone')({}),
  /** Answers like `status`, then pushes `state` and `notice` events. */
  watch: method<RelayState>('anyone')({}),
  /** `audience` lets the person copy an agent's URL in place of their own. */
  credentials: method<Credentials>('anyone')({
    profile,
    session: name.optional(),
    audience: z.enum(['agent', 'me']).optional(),
  }),
  /** Exits, leaving the tabs for the next relay. `whenIdle` first waits until no agent is working. */
  shutdown: method('anyone')({ whenIdle: z.boolean().optional() }),

  /** These three answer with the whole id of the agent that was meant, or null for all. */
  pause: method<AgentId | null>('anyone')({ agent }),
  resume: method<AgentId | null>('person')({ agent }),
  kill: method<AgentId | null>('anyone')({ agent }),
  /** Like `kill` for all, but it leaves nobody paused. */
  'tabs.closeAll': method('anyone')({}),

  /** Brings the tab forward and seals it until `tabs.handBack`. */
  'tabs.show': method('person')(tab),
  'tabs.handBack': method('person')(tab),
  /** A small JPEG as a data URL, or null while the tab is sealed. */
  'tabs.thumbnail': method<string | null>('person')(tab),

  'profiles.rename': method('person')({ profile: name, name }),
  'profiles.setDefault': method('person')({ profile: name }),
  'profiles.forget': method('person')({ profile: name }),

  'browsers.start': method<BrowserState>('anyone')({ name, headless: z.boolean().optional() }),
  'browsers.stop': method('anyone')({ name }),
  /** A key that reaches the dedicated browser `try` and nothing else. */
  'browsers.tryKey': method<Credentials>('anyone')({}),

  'settings.get': method<Settings>('anyone')({}),
  'settings.set': method<Settings>('person')({ name, value: z.unknown() }),

  'keys.add': method<Credentials>('person')({ name, profile }),
  'keys.list': method<KeyInfo[]>('person')({}),
  'keys.revoke': method('person')({ name }),

  /** Newest first. `cursor` continues an earlier answer. An agent gets only its own entries. */
  'audit.query': method<{ entries: AuditEntry[]; cursor: string | null }>('anyone')({
    agent,
    host: name.optional(),
    since: z.iso.datetime().optional(),
    until: z.iso.datetime().optional(),
    text: name.optional(),
    limit: z.int().min(1).max(100_000).default(100),
    cursor: name.optional(),
  }),
  /** The days that have entries, newest first. */
  'audit.days': method<string[]>('person')({}),

  'sites.list': method<{ rules: SiteRule[]; allowances: Allowance[] }>('anyone')({}),
  'sites.set': method<SiteRule>('person')({
    host: z.string().max(4096),
    level: z.enum(['read', 'act', 'blocked']),
    profile,
    /** Left out, the rule keeps the account that it has. Null clears it. */
    account: name.nullish(),
  }),
  'sites.forget': method('person')({ host: z.string().max(4096), profile, agent }),
  /** Zero minutes ends the allowance. */
  'sites.allowAll': method('person')({ agent: name, minutes: z.number().min(0).max(1440) }),

  'requests.approve': method<RequestState>('person')({
    id,
    scope: z.enum(['once', 'agent', 'always']).default('agent'),
    readOnly: z.boolean().optional(),
  }),
  'requests.deny': method<RequestState>('anyone')({ id }),
  'requests.answer': method('person')({ id, answer: z.string().max(10_000) }),
  /** For a sign-in: brings its tab forward, sealed. */
  'requests.take': method('person')({ id }),
  /** For a sign-in: the person is through. */
  'requests.done': method('person')({ id }),
  'requests.wait': method<{ outcome: RequestOutcome; answer?: string }>('anyone')({
    id,
    timeoutMs: z.int().min(0).max(3_600_000).optional(),
  }),

  'logins.list': method<LoginInfo[]>('person')({}),
  'logins.add': method<LoginInfo>('person')({
    url: z.string().max(4096),
    username: z.string().max(1000),
    password: z.string().min(1).max(1000),
    totp: z.string().max(1000).optional(),
  }),
  /** `csv` is the file's bytes in base64. */
  'logins.import': method<{ added: number; updated: number; skipped: { row: number; reason: string }[] }>('person')({
    csv: z.base64(),
  }),
  'logins.remove': method('person')({ id }),
  'logins.reveal': method<{ password: string; totp?: string }>('person')({ id }),
  'logins.export': method<{ csv: string }>('person')({}),

  /**
   * `thread` is the host's own session id, where it sends one with each call.
   * Callers that are one agent but name different lanes each have a current tab of their own.
   */
  'tools.call': method<ToolResult>('anyone')({
    name,
    input: z.unknown(),
    profile,
    thread: name.optional(),
    lane: name.optional(),
  }),
};

export type ControlMethod = keyof typeof controlMethods;
export type ControlParams<M extends ControlMethod> = z.input<(typeof controlMethods)[M]['params']>;
export type ControlResult<M extends ControlMethod> = (typeof controlMethods)[M]['result'];

export interface ControlEvents {
  state: [RelayState];
  notice: [Notice];
  close: [];
}
