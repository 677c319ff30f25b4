import { z } from 'zod';
import type { TabId } from './identity.ts';
import type { HostRule } from './rules.ts';

/*
 * The socket between an extension and the relay.
 *
 * It opens with three JSON messages: the extension's `Challenge`, the relay's `Answer` and the extension's `Hello`.
 * After that the relay sends JSON arrays of `Call`, and the extension sends lines, several to a message:
 *
 *   r<call id> <result>                            a reply
 *   x<call id> <Chrome's message>                  a failure
 *   e<tab id> <child session or -> <method> <params>   a DevTools event
 *   n <note>                                       a `Note`
 *
 * Each line ends in JSON, which the relay can hand on without parsing it.
 */

export const challengeSchema = z.object({ challenge: z.string().max(200) });
export type Challenge = z.output<typeof challengeSchema>;
export type Answer = Challenge & { proof: string };

const heldTabSchema = z.object({
  tabId: z.int(),
  targetId: z.string(),
  url: z.string(),
  title: z.string(),
  /** Whatever the relay last stored with the tab, or null for a spare. */
  label: z.string().nullable(),
});
export type HeldTab = z.output<typeof heldTabSchema>;

export const helloSchema = z.object({
  proof: z.string(),
  build: z.string(),
  profileId: z.string().min(1).max(100),
  email: z.string().max(320).nullable(),
  dedicated: z.string().max(200).optional(),
  userAgent: z.string(),
  product: z.string(),
  /** The extension keeps tabs and secrets, in memory, through restarts of the relay. */
  tabs: z.array(heldTabSchema),
  secrets: z.array(z.object({ value: z.string(), scope: z.string(), addedAt: z.number() })),
});
export type Hello = z.output<typeof helloSchema>;

export const noteSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('detached'), tabId: z.int(), byPerson: z.boolean() }),
  z.object({ kind: z.literal('removed'), tabId: z.int() }),
  z.object({ kind: z.literal('updated'), tabId: z.int(), url: z.string(), title: z.string() }),
  /** A page opened a real tab in spite of the stand-in for `window.open`. */
  z.object({ kind: z.literal('escaped'), openerId: z.int(), tab: heldTabSchema }),
  /** A message from the watcher in a tab that the person has. */
  z.object({ kind: z.literal('report'), tabId: z.int(), url: z.string(), top: z.boolean(), message: z.string() }),
  /** A server asked for an HTTP login, and was turned down before Chrome could prompt for it. */
  z.object({ kind: z.literal('loginRefused'), tabId: z.int(), url: z.string() }),
  z.object({ kind: z.literal('alive') }),
]);
export type Note = z.output<typeof noteSchema>;

export interface Farewell {
  childId: string | null;
  uniqueContextId: string;
  expression: string;
}

/** What the extension does for the relay, besides DevTools commands. */
export interface Operations {
  /** A blank, hidden tab with the debugger attached. */
  open(args: { label: string | null }): Promise<HeldTab>;
  /** Closes the tab. If the person is looking at it, it runs the `farewells` there and lets it go instead. */
  close(args: { tabId: TabId; farewells: Farewell[] }): Promise<void>;
  label(args: { tabId: TabId; label: string }): Promise<void>;
  /** Starts a fresh debugger session. With `force`, other extensions' frames that prevent it are removed. */
  attach(args: { tabId: TabId; force: boolean }): Promise<void>;
  /** Gives the tab to the person, in front and with sound. */
  show(args: { tabId: TabId }): Promise<void>;
  /** Takes it back into the group, and returns the person to their own tab. */
  hide(args: { tabId: TabId }): Promise<void>;
  thumbnail(args: { tabId: TabId }): Promise<string>;
  /** Keeps every held tab from contacting blocked hosts, and the relay. */
  block(args: { rules: readonly HostRule[] }): Promise<void>;
  keepSecrets(args: { secrets: Hello['secrets'] }): Promise<void>;
  setName(args: { name: string }): Promise<void>;
  /** Reloads the extension, if its folder holds that build. */
  reload(args: { build: string }): Promise<void>;
}

export type Call =
  | [id: number, tabId: TabId, childSession: string | null, method: string, params: Record<string, unknown>]
  | [id: number, operation: keyof Operations, args: never];
