import type { ControlMethod, ControlParams, ControlResult } from '../control.ts';
import type { RelayState } from '../state.ts';
import type { Intent, IntentParams, IntentResult, Preferences } from './intents.ts';

export const PAGES = ['activity', 'sites', 'logins', 'settings', 'health', 'welcome'] as const;
export type Page = (typeof PAGES)[number];

/** `stopped` is the person's choice, and `down` is not. */
export type Link =
  | { status: 'up'; relay: RelayState }
  | { status: 'starting' | 'stopped' | 'not-set-up' }
  | { status: 'down'; fault: string };

/** All that the views show without asking. */
export interface AppState {
  link: Link;
  /** The relay runs other code than this app, and is replaced once no agent is working. */
  updateWaiting: boolean;
  preferences: Preferences;
  /** Another program holds the pause shortcut. */
  shortcutTaken: boolean;
  /** macOS would not show the last notification: they are turned off there, or the app is not signed. */
  notificationsRefused: boolean;
  popoverOpen: boolean;
  page: Page;
  isMac: boolean;
  homeFolder: string;
  extensionFolder: string;
}

/** The control methods that a view may call. Those that read or write files of secrets go through an intent. */
export const VIEW_METHODS = [
  'pause',
  'resume',
  'kill',
  'tabs.show',
  'tabs.handBack',
  'profiles.rename',
  'profiles.setDefault',
  'profiles.forget',
  'browsers.start',
  'browsers.stop',
  'settings.get',
  'settings.set',
  'keys.add',
  'keys.list',
  'keys.revoke',
  'audit.query',
  'audit.days',
  'sites.list',
  'sites.set',
  'sites.forget',
  'sites.allowAll',
  'requests.approve',
  'requests.deny',
  'requests.answer',
  'requests.take',
  'requests.done',
  'logins.list',
  'logins.add',
  'logins.remove',
] as const satisfies ControlMethod[];

export type ViewMethod = (typeof VIEW_METHODS)[number];
export type Action = ViewMethod | Intent;
export type ActionParams<A extends Action> = A extends ViewMethod ? ControlParams<A> : IntentParams<A & Intent>;
export type ActionResult<A extends Action> = A extends ViewMethod ? ControlResult<A> : IntentResult<A & Intent>;

export const CHANNELS = { ask: 'ask', state: 'state' } as const;

/**
 * What the preload gives a view, as `window.bridge`. Answers and states cross as JSON text, because the context
 * bridge copies objects one property at a time.
 */
export interface Bridge {
  /** Resolves to `{result}`, or to `{error}` with a `WireError`. */
  ask<A extends Action>(action: A, params: ActionParams<A>): Promise<string>;
  onState(listener: (appState: string) => void): void;
}
