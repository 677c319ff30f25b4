import type { TabId } from '../relay/protocol/identity.ts';
import { heldTabs } from './held-tabs.ts';
import { ifClosed } from './support.ts';

const FOREIGN_FRAME = /chrome-extension:\/\/ URL|Cannot attach to this target/;
const ATTACH_ATTEMPTS = 40;
const THUMBNAIL_WIDTH = 480;

export async function detach(tabId: TabId): Promise<void> {
  await chrome.debugger.detach({ tabId }).catch((error: Error) => {
    if (!/not attached/.test(error.message) && !FOREIGN_FRAME.test(error.message)) ifClosed(error);
  });
}

export async function attach(tabId: TabId, force: boolean): Promise<void> {
  await detach(tabId);
  for (let attempt = 1; ; attempt++) {
    try {
      return await chrome.debugger.attach({ tabId }, '1.3');
    } catch (error) {
      if (!force || attempt === ATTACH_ATTEMPTS || !FOREIGN_FRAME.test((error as Error).message)) throw error;
      if (attempt > 2) await new Promise((resolve) => setTimeout(resolve, attempt * 5));
      await inEveryFrame(tabId, true);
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
  await Promise.allSettled(
    frames.map(({ frameId }) =>
      chrome.scripting.executeScript({
        target: { tabId, frameIds: [frameId] },
        injectImmediately: true,
        func: evictForeignFrames,
        args: [evict],
      }),
    ),
  );
}

/** Runs in the page. It goes on watching, because a password manager puts its frame back when it is removed. */
function evictForeignFrames(evict: boolean): void {
  const world = globalThis as { eviction?: MutationObserver };
  world.eviction?.disconnect();
  if (!evict) return;
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === 'attributes' ? [target] : addedNodes) if (node instanceof Element) sweep(node);
    }
  });
  const watch = (root: Document | ShadowRoot) => {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ['src'] });
    for (const child of root.children) sweep(child);
  };
  const sweep = (top: Element) => {
    for (const element of [top, ...top.querySelectorAll('*')]) {
      const address = element instanceof HTMLObjectElement ? element.data : (element as HTMLIFrameElement).src;
      // Emptied and left in place, so that its owner does not answer with a new one.
      if (element.matches('iframe, frame, embed, object') && address.startsWith('chrome-extension:')) {
        const { parentNode, nextSibling } = element;
        element.remove();
        element.removeAttribute(element instanceof HTMLObjectElement ? 'data' : 'src');
        element.setAttribute('style', 'display: none !important');
        parentNode?.insertBefore(element, nextSibling);
      }
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) watch(shadow);
    }
  };
  world.eviction = observer;
  watch(document);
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
