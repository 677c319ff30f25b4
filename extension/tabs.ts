import type { TabId } from '../relay/protocol/identity.ts';
import type { Farewell, HeldTab } from '../relay/protocol/link.ts';
import { within } from '../relay/protocol/within.ts';
import { applyBlockRules } from './blocking.ts';
import { detach, send } from './debugging.ts';
import { currentGroup, dissolveUnusedGroup, inTurn, joinGroup } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { rememberAddresses } from './leftovers.ts';
import { ifClosed, whenEditable } from './support.ts';
import { closeOwnWindow, someWindow } from './windows.ts';

const CLOSE_MS = 2000;
/** Chrome stamps a new tab within this long of being asked for it, by a clock of its own. */
const OPENING_MS = 2000;

export async function openTab(label: string | null): Promise<HeldTab> {
  const tab = await inTurn(async () => {
    const blank = await createBlankTab();
    const held = await takeIn(blank, label).catch(async (error) => {
      if (blank.id !== undefined) await chrome.tabs.remove(blank.id).catch(ifClosed);
      throw error;
    });
    await chrome.storage.session.remove('openingSince');
    return held;
  });
  try {
    await Promise.all([applyBlockRules(), chrome.debugger.attach({ tabId: tab.tabId }, '1.3')]);
    return tab;
  } catch (error) {
    await closeTab(tab.tabId);
    throw error;
  }
}

/** A worker that was stopped between making a tab and noting it down has left a blank tab that is on no list. */
export function closeHalfOpened(): Promise<void> {
  return inTurn(async () => {
    await heldTabs.loaded;
    const { openingSince } = await chrome.storage.session.get<{ openingSince?: number }>('openingSince');
    if (openingSince === undefined) return;
    const stray = (await chrome.tabs.query({ active: false })).findLast(
      ({ id = chrome.tabs.TAB_ID_NONE, url, pendingUrl, lastAccessed = 0 }) =>
        Math.abs(lastAccessed - openingSince) < OPENING_MS &&
        (url || pendingUrl) === 'about:blank' &&
        !heldTabs.has(id),
    );
    if (stray?.id !== undefined) await remove(stray.id);
    await chrome.storage.session.remove('openingSince');
  });
}

async function createBlankTab(): Promise<chrome.tabs.Tab> {
  const windowId = (await currentGroup())?.windowId ?? (await someWindow());
  return whenEditable(async () => {
    await chrome.storage.session.set({ openingSince: Date.now() });
    return chrome.tabs.create({ windowId, url: 'about:blank', active: false });
  });
}

/** Makes a tab one of the relay's. Call it in turn. */
export async function takeIn(tab: chrome.tabs.Tab, label: string | null): Promise<HeldTab> {
  const { id: tabId = chrome.tabs.TAB_ID_NONE, windowId } = tab;
  const [targets] = await Promise.all([
    chrome.debugger.getTargets(),
    chrome.tabs.update(tabId, { muted: true, autoDiscardable: false }),
    joinGroup(tabId, windowId),
  ]);
  const targetId = targets.find((target) => target.tabId === tabId)?.id;
  if (!targetId) throw new Error(`No tab with id ${tabId}`);
  await heldTabs.set(tabId, { targetId, label }).save();
  rememberAddresses();
  return { tabId, targetId, label, url: tab.url || 'about:blank', title: '' };
}

export function closeTab(tabId: TabId, farewells: Farewell[] = []): Promise<void> {
  return inTurn(async () => {
    const holding = heldTabs.get(tabId);
    const tab = holding && (await chrome.tabs.get(tabId).catch(ifClosed));
    if (tab && (holding.shown || tab.active)) {
      const said = farewells.map(({ childId, ...params }) => send(tabId, childId, 'Runtime.evaluate', params));
      await within(CLOSE_MS, Promise.allSettled(said));
      await detach(tabId);
      await chrome.tabs.update(tabId, { muted: false, autoDiscardable: true });
      await whenEditable(() => chrome.tabs.ungroup(tabId));
    } else if (tab) {
      await remove(tabId);
    }
    await forget(tabId);
  });
}

/** Chrome waits for a page's `beforeunload`, which may hang. A discarded tab has no page to wait for. */
async function remove(tabId: TabId): Promise<void> {
  const removing = whenEditable(() => chrome.tabs.remove(tabId)).catch(ifClosed);
  if (
    await within(
      CLOSE_MS,
      removing.then(() => true),
    )
  )
    return;
  const discarded = await chrome.tabs.discard(tabId).catch(() => undefined);
  void chrome.tabs.remove(discarded?.id ?? tabId).catch(ifClosed);
}

/** Call it in turn. */
export async function forget(tabId: TabId): Promise<void> {
  if (!heldTabs.delete(tabId)) return;
  rememberAddresses();
  await Promise.all([heldTabs.save(), applyBlockRules(), dissolveUnusedGroup()]);
  if (heldTabs.size === 0) await closeOwnWindow();
}

export async function describeHeldTabs(): Promise<HeldTab[]> {
  const tabsById = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  const described: HeldTab[] = [];
  for (const [tabId, { targetId, label }] of heldTabs) {
    const tab = tabsById.get(tabId);
    if (tab) described.push({ tabId, targetId, label, url: tab.url ?? '', title: tab.title ?? '' });
    else await inTurn(() => forget(tabId));
  }
  return described;
}
