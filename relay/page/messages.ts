/*
 * Two scripts run in every frame of an agent's tab. The watcher runs in an isolated world, out of the page's reach.
 * The shim runs in the page's own world, because it stands in for things like `window.open`; the relay treats whatever
 * it says as coming from the page.
 */

/** Starts every name that is the relay's own in a page. Agents may not use it. */
export const RESERVED_PREFIX = '__chromeRelay';
export const WATCH_WORLD = `${RESERVED_PREFIX}World`;
export const WATCH_BINDING = `${RESERVED_PREFIX}Watch`;
export const SHIM_BINDING = `${RESERVED_PREFIX}Shim`;
/** The `Symbol.for` key under which each script offers its commands. */
export const COMMANDS_KEY = `${RESERVED_PREFIX}Commands`;
/** Sent from shim to watcher on `performance`, whose listeners survive `document.open`. */
export const REOPENED_EVENT = `${RESERVED_PREFIX}Reopened`;
/** Sent from a popup's shim to the content script, in the same way, when it needs the debugger. */
export const TETHER_EVENT = `${RESERVED_PREFIX}Tether`;
/** Sent from shim to watcher when the page has asked for a passkey. */
export const PASSKEY_EVENT = `${RESERVED_PREFIX}Passkey`;
/** The `Symbol.for` key of the steps of signing in. */
export const SIGN_IN_KEY = `${RESERVED_PREFIX}SignIn`;

export type Wall = 'password' | 'passkey' | 'code' | 'sso' | 'captcha';

/** Text by media type. */
export type ClipboardItems = Record<string, string>;

/** How a new tab starts: at an address, or by posting a form. */
export interface Launch {
  url: string;
  noReferrer?: boolean;
  post?: { enctype: string; fields: [name: string, value: string][] };
}

/** What script does to another window. Values are in the serialised form of a structured clone. */
export type WindowAct =
  | { act: 'post'; data: unknown; targetOrigin: string }
  | { act: 'navigate'; launch: Launch }
  | { act: 'reload' }
  | { act: 'close' }
  | { act: 'write'; html: string }
  | { act: 'call'; name: string; args: unknown };

/** The id by which a popup's page names its opener, and any page itself. */
export const OPENER = 'opener';
export const SELF = 'self';

export interface PageMessages {
  secret: { value: string; replaces?: string };
  wall: { wall: Wall | null };
  copy: { items: ClipboardItems };
  paste: object;
  tether: object;
  readClipboard: { ask: number };
  refused: { what: string };
  download: { url: string; name: string; blob?: number };
  open: { id: string; launch: Launch; name: string; keepsOpener: boolean; storage: string[][]; functions: string[] };
  window: { id: string; deed: WindowAct };
}

/** A message's place among those of one document's shim. */
export interface Mark {
  script: string;
  number: number;
  isRetold?: boolean;
}

export type PageMessage = {
  [Kind in keyof PageMessages]: { kind: Kind; mark?: Mark } & PageMessages[Kind];
}[keyof PageMessages];

/** What a page knows of one of its requests. The status is 0 where it may not know. */
export interface Load {
  url: string;
  startedAt: number;
  status: number;
  hasEnded: boolean;
}

export interface WatchCommands {
  /** In a sealed tab everything behaves as in an ordinary one. */
  seal(sealed: boolean): void;
  /** A shielded frame takes no input. */
  shield(shielded: boolean): void;
  paste(items: ClipboardItems): void;
  /** How many real events of that type have arrived from a time on, and when the watcher started in this page. */
  inputsSince(type: string, since: number): { count: number; pageStart: number };
  /** The document's own request, and those for these addresses that have ended. */
  loads(urls: string[]): { document: Load | undefined; resources: Load[] };
  /** Replaces the document's content. */
  write(html: string): void;
  wall(): Wall | null;
  rescan(): void;
}

/** What a page may know of another window: its address and functions only if their origins are the same. */
export interface WindowFacts {
  closed?: boolean;
  href?: string | null;
  functions?: string[];
}

export interface ShimCommands {
  seal(sealed: boolean): void;
  /** Tells again what it has told from a time on, and gives the mark of its latest message. */
  retell(since: number): Mark;
  answer(ask: number, items: ClipboardItems): void;
  /** Hands over, once, a blob that the page asked to download. */
  blob(id: number): Blob | undefined;
  becomePopup(opener: { origin: string; href: string; functions: string[] } | null): void;
  /** Lets go what a popup held back until the debugger was there. */
  attached(): true;
  learn(id: string, facts: WindowFacts): void;
  receive(from: string, origin: string, data: unknown): void;
  invoke(name: string, args: unknown): void;
  launch(launch: Launch): void;
  prepare(name: string, storage: string[][]): void;
}

export function commandExpression(name: string, args: unknown[]): string {
  return `globalThis[Symbol.for('${COMMANDS_KEY}')].${name}(...${JSON.stringify(args)})`;
}
