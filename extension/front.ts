import pLimit, { type LimitFunction } from 'p-limit';
import type { TabId } from '../relay/protocol/identity.ts';
import { within } from '../relay/protocol/within.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed } from './support.ts';

/** The last few tabs that came to the front of any window, newest first. */
let fronted: TabId[] = [];
/** Commands that follow a press wait here for it, so that they keep their order. */
const queuesByTabId = new Map<TabId, LimitFunction>();

export function noteActivation(tabId: TabId): void {
  fronted = [tabId, ...fronted.filter((id) => id !== tabId)].slice(0, 10);
}

export async function noteFrontTab(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  if (tab?.id !== undefined) noteActivation(tab.id);
}

export function isInFront(tabId: TabId): boolean {
  return fronted[0] === tabId;
}

export function frontedBefore(tabId: TabId): TabId | undefined {
  return fronted.find((id) => id !== tabId);
}

/**
 * A mouse press in a window's front tab raises that window. So when the person has left an agent's tab in front and is
 * working elsewhere, it steps behind another tab for the moment of the press.
 */
export function sendInOrder<T>(tabId: TabId, isPress: boolean, send: () => Promise<T>): Promise<T> {
  const mayRaise = isPress && fronted.includes(tabId);
  if (!mayRaise && !queuesByTabId.has(tabId)) return send();
  const inTurn = queuesByTabId.get(tabId) ?? pLimit(1);
  queuesByTabId.set(tabId, inTurn);
  const sendCovered = async () => {
    const cover = mayRaise ? await coverFor(tabId) : undefined;
    if (cover !== undefined) await chrome.tabs.update(cover, { active: true });
    const reply = send();
    if (cover === undefined) return { reply };
    // A press that opens a dialog is not answered until the dialog is.
    await within(100, Promise.allSettled([reply]));
    await chrome.tabs.update(tabId, { active: true }).catch(ifClosed);
    return { reply };
  };
  const endTurn = () => inTurn.pendingCount === 0 && queuesByTabId.delete(tabId);
  return inTurn(() => sendCovered().finally(endTurn)).then(({ reply }) => reply);
}

async function coverFor(tabId: TabId): Promise<TabId | undefined> {
  const { active, windowId } = await chrome.tabs.get(tabId);
  if (!active) return undefined;
  const { focused, tabs = [] } = await chrome.windows.get(windowId, { populate: true });
  const others = tabs.flatMap(({ id }) => (id === undefined || id === tabId ? [] : id));
  // Another of the agents' tabs shows nothing of the person's to whoever is watching.
  return focused ? undefined : (others.find((id) => heldTabs.has(id)) ?? others[0]);
}
