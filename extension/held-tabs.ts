import type { TabId } from '../relay/protocol/identity.ts';

export interface Holding {
  targetId: string;
  label: string | null;
  /** Set while the person has the tab: the tab that they came from, if there was one. */
  shown?: { returnTo?: TabId; window?: number };
}

/**
 * The tabs that belong to the relay. No other tab is ever touched, whatever group it is in.
 * Session storage outlives the worker and the relay, and ends with the browser, as tab ids do.
 */
class HeldTabs extends Map<TabId, Holding> {
  readonly loaded = chrome.storage.session.get<{ held?: [TabId, Holding][] }>('held').then(({ held = [] }) => {
    for (const [tabId, holding] of held) this.set(tabId, holding);
  });

  save(): Promise<void> {
    return chrome.storage.session.set({ held: [...this] });
  }

  require(tabId: TabId): Holding {
    const holding = this.get(tabId);
    if (!holding) throw new Error(`No tab with id ${tabId}`);
    return holding;
  }
}

export const heldTabs = new HeldTabs();
