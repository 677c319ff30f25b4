import pLimit from 'p-limit';
import type { TabId } from '../relay/protocol/identity.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed, whenEditable } from './support.ts';

export const GROUP = { title: 'Agents', color: 'purple' } as const;

/** Concurrent grouping makes duplicate groups, so every change to the tab strip takes its turn. */
export const inTurn = pLimit(1);

export async function currentGroup(): Promise<chrome.tabGroups.TabGroup | undefined> {
  const { groupId } = await chrome.storage.session.get<{ groupId?: number }>('groupId');
  return groupId === undefined ? undefined : chrome.tabGroups.get(groupId).catch(ifClosed);
}

/** Only a new group is collapsed: the person may have opened it to watch. */
export async function joinGroup(tabId: TabId, windowId: number): Promise<void> {
  const group = await currentGroup();
  const place = group ? { groupId: group.id } : { createProperties: { windowId } };
  const groupId = await whenEditable(() => chrome.tabs.group({ tabIds: tabId, ...place }));
  if (group) return;
  await chrome.storage.session.set({ groupId });
  await chrome.tabGroups.update(groupId, GROUP);
  await collapseGroup();
}

/** Collapsing a group that holds the active tab would switch tabs, or open a new one. */
export async function collapseGroup(): Promise<void> {
  const group = await currentGroup();
  if (!group) return;
  const active = await chrome.tabs.query({ groupId: group.id, active: true });
  if (active.length === 0) await whenEditable(() => chrome.tabGroups.update(group.id, { collapsed: true }));
}

/** Tabs that the person put in the group would keep it alive after the last of ours has gone. */
export async function dissolveUnusedGroup(): Promise<void> {
  const group = heldTabs.size === 0 ? await currentGroup() : undefined;
  if (!group) return;
  for (const { id } of await chrome.tabs.query({ groupId: group.id })) {
    if (id !== undefined) await whenEditable(() => chrome.tabs.ungroup(id)).catch(ifClosed);
  }
}
