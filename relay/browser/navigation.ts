import type { Protocol } from 'devtools-protocol';
import { browserErrors } from '../protocol/errors/browser.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { CdpSession } from './cdp-session.ts';
import type { Frame } from './frame.ts';
import { asChromeWould } from './link/chrome-error.ts';

/** Chrome refuses this port without asking the network. */
const NOWHERE = 'http://blank.invalid:1/';
const COMMIT_MS = 5000;

/** `Page.navigate`, which works also where the page that is there is withheld. The address has passed the guard. */
export async function navigate(
  session: CdpSession,
  request: Protocol.Page.NavigateRequest,
): Promise<Protocol.Page.NavigateResponse> {
  const { tab } = session;
  const { protocol } = new URL(request.url);
  const frame = request.frameId ? tab.frames.find(request.frameId) : session.frame;
  if (!frame || (frame.parent && !frame.visible)) throw asChromeWould.noFrame();
  if (isCommitting(frame)) await untilCommitted(frame);
  if (protocol !== 'about:' && protocol !== 'data:') return load(frame, request);
  // Chrome lets no extension take a tab to a `data:` address. A blank page, which has no origin either, gets its content.
  const html = protocol === 'data:' ? await markupOf(request.url) : undefined;
  tab.policy.checkTab(tab);
  await blank(frame);
  if (html !== undefined) await tab.pages.write(frame, html);
  return { frameId: frame.id, loaderId: frame.loaderId };
}

/** A detach loses the reply but not the navigation, which has succeeded if it makes the frame's next document. */
async function load(frame: Frame, request: Protocol.Page.NavigateRequest): Promise<Protocol.Page.NavigateResponse> {
  const { tab } = frame.session;
  const earlier = frame.lastStart?.loaderId;
  const deadline = performance.now() + LIMITS.commandMs;
  try {
    // Sent on the tab's own session, because a frame's may end with the navigation and take the reply with it.
    return JSON.parse(await tab.root.sendBlind('Page.navigate', { ...request, frameId: frame.id }));
  } catch (error) {
    if (!hasCode(error, 'INTERRUPTED')) throw error;
    const isOver = () => tab.debuggee.isReady && (frame.nextLoaderId === undefined || !tab.frames.find(frame.id));
    await tab.until(() => isOver() || tab.isPaused || tab.seal !== undefined, deadline - performance.now());
    const { lastStart, loaderId, isErrorPage } = frame;
    const isOurs = lastStart?.url === new URL(request.url).href && lastStart.loaderId === loaderId;
    if (!isOurs || loaderId === earlier || isErrorPage) throw error;
    return { frameId: frame.id, loaderId };
  }
}

/**
 * A blank page has the origin of whoever navigated to it, and for the debugger that is our extension, with all its
 * powers. So the frame goes by way of an error page, which has no origin, and clients are not shown the detour.
 */
export async function blank(frame: Frame): Promise<void> {
  const { tab } = frame.session;
  const step = async (go: () => Promise<unknown>) => {
    const { loaderId } = frame;
    await go();
    const hasArrived = () => frame.loaderId !== loaderId && frame.hasReached('load') && frame.context() !== undefined;
    if (!(await tab.until(hasArrived, LIMITS.commandMs))) throw tab.gone ?? browserErrors.timeout('the navigation');
  };
  tab.detours++;
  try {
    await step(() => tab.root.own('Page.navigate', { url: NOWHERE, frameId: frame.id }));
    await step(() => tab.pages.shim(frame, 'launch', { url: 'about:blank' }));
  } finally {
    tab.detours--;
    tab.refresh();
  }
}

const isCommitting = ({ nextResponse, loading }: Frame) => nextResponse !== undefined && loading;

/**
 * The watcher's `beforeunload` listener makes Chrome ask the old page before each navigation. If that page is just being
 * replaced, the answer is lost and the navigation never starts.
 */
export async function untilCommitted(frame: Frame): Promise<void> {
  await frame.session.tab.until(() => !isCommitting(frame), COMMIT_MS);
}

async function markupOf(dataUrl: string): Promise<string> {
  const content = await fetch(dataUrl).catch(() =>
    Promise.reject(browserErrors.navigationFailed('The data: address', 'it is malformed')),
  );
  const text = await content.text();
  return /html|xml/.test(content.headers.get('content-type') ?? '') ? text : `<plaintext>${text}`;
}
