import type { TabId } from '../relay/protocol/identity.ts';
import { within } from '../relay/protocol/within.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed } from './support.ts';

const FOREIGN_FRAME =
  /chrome-extension:\/\/ URL|Cannot access contents of|Cannot attach to this target|already attached/;
const ATTACH_ATTEMPTS = 20;
const SWEEP_MS = 1000;
const THUMBNAIL_WIDTH = 480;

export function send(tabId: TabId, sessionId: string | null, method: string, params: Record<string, unknown>) {
  return chrome.debugger.sendCommand(sessionId ? { tabId, sessionId } : { tabId }, method, params);
}

export async function detach(tabId: TabId): Promise<void> {
  // The next session could not answer a dialog that is open now, and the page would hang. Mostly there is none.
  await within(SWEEP_MS, Promise.allSettled([send(tabId, null, 'Page.handleJavaScriptDialog', { accept: false })]));
  await chrome.debugger.detach({ tabId }).catch((error: Error) => {
    if (!/not attached/.test(error.message) && !FOREIGN_FRAME.test(error.message)) ifClosed(error);
  });
}

/**
 * While another extension's frame is in the tab, Chrome refuses to attach, to detach and to pass commands on. A frame
 * that is still loading lets the attach through and spoils the session after, so the frames go first.
 */
export async function attach(tabId: TabId, force: boolean): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    await detach(tabId);
    if (force) await inEveryFrame(tabId, true);
    try {
      return await chrome.debugger.attach({ tabId }, '1.3');
    } catch (error) {
      if (!force || attempt === ATTACH_ATTEMPTS || !FOREIGN_FRAME.test((error as Error).message)) throw error;
      if (attempt > 2) await new Promise((resolve) => setTimeout(resolve, attempt * 5));
    }
  }
}

/** Lets the person's password manager show its menus again. */
export function admitForeignFrames(tabId: TabId): Promise<void> {
  return inEveryFrame(tabId, false);
}

async function inEveryFrame(tabId: TabId, evict: boolean): Promise<void> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  // One call for all frames fails as a whole when any of them, such as an error page, cannot be scripted.
  const results = Promise.allSettled(
    frames.map(({ frameId }) =>
      chrome.scripting.executeScript({
        target: { tabId, frameIds: [frameId] },
        injectImmediately: true,
        func: evictForeignFrames,
        args: [evict],
      }),
    ),
  );
  // A frame that hangs, or has yet to load, does not answer.
  await within(SWEEP_MS, results);
}

/**
 * Runs in the page. It blanks other extensions' frames, and those with an app's scheme, or brings them back. They stay
 * in place with their address, because a password manager answers a frame's removal with a new one.
 */
async function evictForeignFrames(evict: boolean): Promise<void> {
  const loads: Promise<unknown>[] = [];
  const BLANK = '<!-- Chrome Relay -->';
  const blanked = (frame: HTMLIFrameElement) =>
    new Promise<void>((resolve) =>
      frame.addEventListener('load', () => {
        if (frame.contentDocument) resolve();
        // The navigation that it replaces has committed first, and has cancelled ours.
        else if (frame.srcdoc === BLANK) frame.srcdoc = BLANK;
      }),
    );
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (!element.matches('iframe, frame, embed, object')) continue;
      const address = element instanceof HTMLObjectElement ? element.data : (element as HTMLIFrameElement).src;
      const isForeign = /^(?!https?:|about:|blob:|data:|javascript:)[\w+.-]+:/.test(address);
      if (!(element instanceof HTMLIFrameElement)) {
        if (evict && isForeign) element.remove();
      } else if (evict && isForeign) {
        if (element.srcdoc === BLANK && element.contentDocument?.URL === 'about:srcdoc') continue;
        Object.assign(element, { srcdoc: BLANK, inert: true });
        loads.push(blanked(element));
      } else if (element.srcdoc === BLANK) {
        element.inert = false;
        element.removeAttribute('srcdoc');
      }
    }
  }
  await Promise.all(loads);
}

/** Scaled here and not by a clip, which would resize the page under the agent's clicks. */
export async function thumbnail(tabId: TabId): Promise<string> {
  heldTabs.require(tabId);
  const options = { format: 'jpeg', quality: 60, optimizeForSpeed: true };
  const { data } = (await chrome.debugger.sendCommand({ tabId }, 'Page.captureScreenshot', options)) as {
    data: string;
  };
  const capture = await (await fetch(`data:image/jpeg;base64,${data}`)).blob();
  const bitmap = await createImageBitmap(capture, { resizeWidth: THUMBNAIL_WIDTH, resizeQuality: 'medium' });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  const reader = new FileReader();
  reader.readAsDataURL(await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.7 }));
  return new Promise((resolve) => reader.addEventListener('load', () => resolve(reader.result as string)));
}
