import { ifPageGone } from '../../browser/link/chrome-error.ts';
import { blank, untilCommitted } from '../../browser/navigation.ts';
import type { Seal, Tab } from '../../browser/tab.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import { isSignInAddress } from '../../protocol/sign-in.ts';
import type { Passage } from './passage.ts';

const LOAD_MS = 10_000;
/** An app may draw its form this long after its document has loaded. */
export const DRAW_MS = 1500;

/** Gives a tab a new document on the relay's own account. */
export async function load(tab: Tab, url: string): Promise<void> {
  const { main } = tab.frames;
  await untilCommitted(main);
  const isWeb = url.startsWith('http');
  // Going to a fragment of the present page would keep its document.
  if (!isWeb || (url.includes('#') && url.split('#')[0] === main.url.split('#')[0]))
    await blank(main).catch(ifPageGone);
  if (!isWeb) return;
  const { loaderId, url: before } = main;
  await tab.root.own('Page.navigate', { url }).catch(ifPageGone);
  // While a password manager keeps the debugger away, only Chrome's address for the tab tells of the new document.
  const isThere = () =>
    tab.debuggee.isReady ? main.loaderId !== loaderId && main.context() !== undefined : tab.url !== before;
  await tab.until(isThere, LOAD_MS);
}

/** Waits until the page has said whether it is a sign-in step. */
export async function hearFrom(tab: Tab, timeoutMs = LOAD_MS, signal?: AbortSignal): Promise<void> {
  await tab.until(() => tab.wall !== undefined || tab.dialogs.current !== undefined, timeoutMs, signal);
  const isDrawing = () => tab.wall === null && isSignInAddress(tab.url) && !tab.dialogs.current;
  const left = tab.frames.main.committedAt + DRAW_MS - performance.now();
  if (isDrawing() && left > 0) await tab.until(() => !isDrawing(), left, signal);
}

/**
 * Seals the tab and replaces its document, so that nothing of the agent's is left in it. It leaves by way of a blank
 * page: the old document never runs with the person's freedoms, and no form is sent again.
 */
export async function sealAfresh(passage: Passage, seal: Seal): Promise<void> {
  const { tab, host, from, mayHoldAgentsCode } = passage;
  const { url, wall, root } = tab;
  const { main } = tab.frames;
  // A page that the agent never could touch is loaded again only for the person's passkeys, and only if it can be.
  if (!mayHoldAgentsCode && (seal === 'relay' || main.response?.method === 'POST')) {
    await tab.setSeal(seal);
    await forgetHistory(tab);
    return;
  }
  await tab.setSeal('relay');
  await load(tab, 'about:blank');
  if (main.url !== 'about:blank') throw signInErrors.notReloaded(host);
  // A popup's name is how its opener's script knows it.
  if (!tab.popups.opener) await tab.pages.shim(main, 'prepare', '', []);
  await forgetHistory(tab);
  await tab.setSeal(seal);
  // The memory cache may hold scripts that the agent's interception made up.
  await root.post('Network.setCacheDisabled', { cacheDisabled: true });
  await load(tab, url);
  await hearFrom(tab);
  // An address that works once, or only for a POST, now shows an error. The way there is taken again.
  const isError = (main.response?.status ?? 0) >= 400;
  const isSpent = wall && !tab.wall && (isError || (wall !== 'passkey' && !passage.looksThrough));
  if (isSpent && from && from !== url) {
    await load(tab, from);
    await hearFrom(tab);
  }
  await forgetHistory(tab);
}

/** Earlier pages live on in the back/forward cache, with the agent's scripts or the person's password. */
export async function forgetHistory(tab: Tab): Promise<void> {
  await tab.root.post('Page.resetNavigationHistory');
}
