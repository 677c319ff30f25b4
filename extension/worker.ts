import type { TabId } from '../relay/protocol/identity.ts';
import type { Note } from '../relay/protocol/link.ts';
import { outbox, stayConnected } from './connection.ts';
import { adoptEscape } from './escapes.ts';
import { noteActivation, noteFrontTab } from './front.ts';
import { inTurn } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { closeLeftovers, rememberAddresses } from './leftovers.ts';
import { reportFrom, returnFromClosed, watchFrame } from './showing.ts';
import { ifClosed } from './support.ts';
import { closeHalfOpened, forget } from './tabs.ts';

// Chrome wakes a stopped worker only for listeners that are added as it starts, so they all stand here.

function tell(note: Note | undefined): void {
  if (note) outbox?.note(note);
}

async function onGone(tabId: TabId): Promise<void> {
  await heldTabs.loaded;
  if (!heldTabs.has(tabId)) return;
  tell({ kind: 'removed', tabId });
  await inTurn(() => forget(tabId));
}

/** A discarded tab has lost its page, and may come back under another id. */
async function onDiscarded(tabId: TabId, newId: TabId): Promise<void> {
  if (!heldTabs.has(tabId)) return;
  await onGone(tabId);
  await chrome.tabs.remove(newId).catch(ifClosed);
}

chrome.debugger.onEvent.addListener((source, method, params) => outbox?.event(source, method, params));
chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  if (tabId !== undefined) tell({ kind: 'detached', tabId, byPerson: reason === 'canceled_by_user' });
});

chrome.tabs.onRemoved.addListener((tabId, { isWindowClosing }) => {
  if (!isWindowClosing) void returnFromClosed(tabId);
  // When Chrome is quitting, the remembered addresses must outlast the tabs.
  if (!isWindowClosing) void onGone(tabId);
  else setTimeout(() => onGone(tabId), 1000);
});
chrome.tabs.onReplaced.addListener((newId, oldId) => onDiscarded(oldId, newId));
chrome.tabs.onUpdated.addListener((tabId, change, { url = '', title = '' }) => {
  if (!heldTabs.has(tabId)) return;
  if (change.discarded) void onDiscarded(tabId, tabId);
  if (change.url) rememberAddresses();
  if (change.url || change.title) tell({ kind: 'updated', tabId, url, title });
});
chrome.tabs.onActivated.addListener(({ tabId }) => noteActivation(tabId));
chrome.windows.onFocusChanged.addListener(() => noteFrontTab());
chrome.tabGroups.onUpdated.addListener(() => closeLeftovers());

chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  if (heldTabs.has(sourceTabId)) tell(await adoptEscape(sourceTabId, tabId));
});
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => watchFrame(tabId, frameId));
chrome.webRequest.onAuthRequired.addListener(
  ({ tabId, url }) => {
    if (!heldTabs.has(tabId) || heldTabs.get(tabId)?.shown) return {};
    tell({ kind: 'loginRefused', tabId, url });
    return { cancel: true };
  },
  { urls: ['<all_urls>'] },
  ['blocking'],
);
chrome.runtime.onMessage.addListener((message, sender) => tell(reportFrom(message, sender)));

/** The keeper page wakes a stopped worker at once. The alarm, which takes up to 30 s, brings back a lost keeper. */
async function openKeeper(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) return;
  const justification = 'Restarts the worker that holds the connection to the relay.';
  await chrome.offscreen.createDocument({ url: 'keeper.html', reasons: ['WORKERS'], justification });
}
const keep = () => inTurn(openKeeper);
chrome.runtime.onConnect.addListener(() => undefined);
chrome.runtime.onStartup.addListener(keep);
chrome.alarms.onAlarm.addListener(keep);
void chrome.alarms.create('keep', { periodInMinutes: 0.5 });

void keep();
void noteFrontTab();
void closeLeftovers();
void closeHalfOpened();
void stayConnected();
