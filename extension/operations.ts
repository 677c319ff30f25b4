import type { Operations } from '../relay/protocol/link.ts';
import { setBlockRules } from './blocking.ts';
import { attach, thumbnail } from './debugging.ts';
import { heldTabs } from './held-tabs.ts';
import { hideTab, showTab } from './showing.ts';
import { closeTab, openTab } from './tabs.ts';

export const operations: Operations = {
  open: ({ label }) => openTab(label),
  close: ({ tabId, farewells }) => closeTab(tabId, farewells),
  async label({ tabId, label }) {
    heldTabs.require(tabId).label = label;
    await heldTabs.save();
  },
  async attach({ tabId, force }) {
    heldTabs.require(tabId);
    await attach(tabId, force);
  },
  show: ({ tabId }) => showTab(tabId),
  hide: ({ tabId }) => hideTab(tabId),
  thumbnail: ({ tabId }) => thumbnail(tabId),
  block: ({ rules }) => setBlockRules(rules),
  keepSecrets: ({ secrets }) => chrome.storage.session.set({ secrets }),
  setName: ({ name }) => chrome.storage.local.set({ name }),
  async reload({ build }) {
    const onDisk = await (await fetch('build.txt', { cache: 'no-store' })).text();
    if (onDisk === build && heldTabs.size === 0) chrome.runtime.reload();
  },
};
