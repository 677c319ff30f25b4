import { ifClosed } from './support.ts';

/** A window for agents' tabs: one of the person's if there is any, else a minimised one with a blank tab in front. */
export async function someWindow(): Promise<number | undefined> {
  const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
  const existing = windows.find(({ focused }) => focused) ?? windows[0];
  if (existing) return existing.id;
  // On macOS even an unfocused window activates Chrome; a minimised one does not. The blank tab is there because input
  // to a window's front tab would bring the window up.
  const created = await chrome.windows.create({ url: 'about:blank', state: 'minimized', focused: false });
  await chrome.storage.session.set({ placeholderId: created?.tabs?.[0]?.id });
  return created?.id;
}

/** Unless the person has taken the window into use. */
export async function closeOwnWindow(): Promise<void> {
  const { placeholderId } = await chrome.storage.session.get<{ placeholderId?: number }>('placeholderId');
  if (placeholderId === undefined) return;
  await chrome.storage.session.remove('placeholderId');
  const tab = await chrome.tabs.get(placeholderId).catch(ifClosed);
  if (tab && (tab.url || tab.pendingUrl) === 'about:blank') await chrome.tabs.remove(placeholderId).catch(ifClosed);
}
