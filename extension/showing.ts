import type { TabId } from '../relay/protocol/identity.ts';
import type { Note } from '../relay/protocol/link.ts';
import { applyBlockRules } from './blocking.ts';
import { admitForeignFrames } from './debugging.ts';
import { isInFront } from './front.ts';
import { collapseGroup, inTurn, joinGroup } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed, whenEditable } from './support.ts';

const TETHER = JSON.stringify({ kind: 'tether' });
const TETHER_MS = 2000;

export function showTab(tabId: TabId): Promise<void> {
  return inTurn(async () => {
    const holding = heldTabs.require(tabId);
    const { windowId } = await chrome.tabs.get(tabId);
    const [active] = await chrome.tabs.query({ windowId, active: true });
    const { id: window } = await chrome.windows.getLastFocused();
    holding.shown ??= { returnTo: active?.id, window };
    await Promise.all([heldTabs.save(), applyBlockRules(), admitForeignFrames(tabId)]);
    const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
    for (const { frameId } of frames) watchFrame(tabId, frameId);
    await whenEditable(() => chrome.tabs.ungroup(tabId));
    await chrome.tabs.update(tabId, { active: true, muted: false });
    await chrome.windows.update(windowId, { focused: true });
  });
}

export function hideTab(tabId: TabId): Promise<void> {
  return inTurn(async () => {
    const holding = heldTabs.require(tabId);
    const { returnTo, window = chrome.windows.WINDOW_ID_NONE } = holding.shown ?? {};
    delete holding.shown;
    const { active, windowId } = await chrome.tabs.get(tabId);
    await Promise.all([heldTabs.save(), applyBlockRules(), chrome.tabs.update(tabId, { muted: true })]);
    if (active) {
      const own = (await chrome.tabs.query({ windowId })).filter(({ id }) => id !== undefined && !heldTabs.has(id));
      const next = own.find(({ id }) => id === returnTo) ?? own.at(-1);
      if (next?.id !== undefined) await chrome.tabs.update(next.id, { active: true }).catch(ifClosed);
      // They came from another of Chrome's windows. If they have since left for another app, they stay there.
      const windows = await chrome.windows.getAll();
      const isHere = windows.some(({ id, focused }) => id === windowId && focused);
      if (isHere && windows.some(({ id }) => id === window)) await chrome.windows.update(window, { focused: true });
    }
    await joinGroup(tabId, windowId);
    await collapseGroup();
  });
}

/** Chrome would go to whichever tab is next to one that the person closes. */
export async function returnFromClosed(tabId: TabId): Promise<void> {
  const returnTo = heldTabs.get(tabId)?.shown?.returnTo;
  if (returnTo !== undefined && isInFront(tabId)) await chrome.tabs.update(returnTo, { active: true }).catch(ifClosed);
}

/** A password manager's menu ends the debugger session, so in the person's hands a content script does the watching. */
export function watchFrame(tabId: TabId, frameId: number): void {
  if (!heldTabs.get(tabId)?.shown) return;
  const target = { tabId, frameIds: [frameId] };
  // Error pages and other extensions' frames cannot be scripted, and hold nothing to watch.
  void Promise.allSettled([chrome.scripting.executeScript({ target, injectImmediately: true, files: ['watch.js'] })]);
}

export function reportFrom(
  message: unknown,
  { tab, frameId, url = '' }: chrome.runtime.MessageSender,
): Note | undefined {
  if (typeof message !== 'string' || tab?.id === undefined || !heldTabs.get(tab.id)?.shown) return undefined;
  const tabId = tab.id;
  // The relay is about to take a password manager's menu away. If the page stays, the menu may come back.
  if (message === TETHER) setTimeout(() => heldTabs.get(tabId)?.shown && admitForeignFrames(tabId), TETHER_MS);
  return { kind: 'report', tabId, url, top: frameId === 0, message };
}
