import type { TabId } from '../relay/protocol/identity.ts';
import type { Note } from '../relay/protocol/link.ts';
import { applyBlockRules } from './blocking.ts';
import { frontedBefore } from './front.ts';
import { collapseGroup, inTurn } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed } from './support.ts';
import { takeIn } from './tabs.ts';

/** Adopts a tab that an agent's page opened, and puts the person's tab back. */
export function adoptEscape(openerId: TabId, tabId: TabId): Promise<Note | undefined> {
  return inTurn(async () => {
    const opener = heldTabs.get(openerId);
    const previous = frontedBefore(tabId);
    // If the opener was in front, it was the person who opened this.
    if (!opener || opener.shown || previous === openerId) return undefined;
    const tab = await chrome.tabs.get(tabId);
    if (tab.active && previous !== undefined) await chrome.tabs.update(previous, { active: true }).catch(ifClosed);
    const { windowId } = await chrome.tabs.get(openerId);
    if (tab.windowId !== windowId) await chrome.tabs.move(tabId, { windowId, index: -1 });
    const held = await takeIn({ ...tab, windowId }, opener.label);
    await Promise.all([applyBlockRules(), collapseGroup()]);
    return { kind: 'escaped', openerId, tab: held } as const;
  }).catch(ifClosed);
}
