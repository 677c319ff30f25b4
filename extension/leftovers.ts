import { digest } from '../relay/protocol/proof.ts';
import { bareUrl } from '../relay/protocol/rules.ts';
import { GROUP, inTurn } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed, whenEditable } from './support.ts';

/*
 * When Chrome restores a session, agents' tabs come back under new ids. They are known by their group and by a hash
 * of their address, so that a tab which the person had put in that group is spared.
 */

const fingerprint = (tab: chrome.tabs.Tab) => digest(bareUrl(tab.url || tab.pendingUrl || 'about:blank'));

/** What was held when the browser last ran. It is set aside before this run writes its own. */
const inherited = chrome.storage.session.get<{ leftovers?: string[] }>('leftovers').then(async ({ leftovers }) => {
  if (leftovers) return leftovers;
  const { addresses = [] } = await chrome.storage.local.get<{ addresses?: string[] }>('addresses');
  await chrome.storage.session.set({ leftovers: addresses });
  return addresses;
});

let saveTimer: ReturnType<typeof setTimeout> | undefined;

export function rememberAddresses(): void {
  if (saveTimer) return;
  saveTimer = setTimeout(async () => {
    saveTimer = undefined;
    const held = (await chrome.tabs.query({})).filter(({ id }) => id !== undefined && heldTabs.has(id));
    await chrome.storage.local.set({ addresses: [...(await inherited), ...held.map(fingerprint)].slice(-500) });
  }, 50);
}

export function closeLeftovers(): Promise<void> {
  return inTurn(async () => {
    const leftovers = await inherited;
    if (leftovers.length === 0) return;
    await heldTabs.loaded;
    const { groupId: ownGroupId } = await chrome.storage.session.get<{ groupId?: number }>('groupId');
    for (const group of await chrome.tabGroups.query(GROUP)) {
      if (group.id === ownGroupId) continue;
      const tabs = await chrome.tabs.query({ groupId: group.id });
      if (!tabs.some((tab) => leftovers.includes(fingerprint(tab)))) continue;
      for (const tab of tabs) {
        const { id = chrome.tabs.TAB_ID_NONE } = tab;
        const index = leftovers.indexOf(fingerprint(tab));
        if (index >= 0) leftovers.splice(index, 1);
        const dispose = () =>
          (index >= 0 || tab.url === 'about:blank') && !tab.active ? chrome.tabs.remove(id) : chrome.tabs.ungroup(id);
        await whenEditable(dispose).catch(ifClosed);
      }
    }
    await chrome.storage.session.set({ leftovers });
    rememberAddresses();
  });
}
