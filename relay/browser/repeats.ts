import { ifPageGone } from './link/chrome-error.ts';
import type { Tab } from './tab.ts';

// What to do about a command that was under way when the debugger was detached.

const CHANGES_NOTHING =
  /\.(enable|disable|get[A-Z]\w+|describeNode|resolveNode|query\w+|captureScreenshot|releaseObject\w*|scrollIntoViewIfNeeded|focus|createIsolatedWorld)$|^Emulation\./;

export function isSafeToRepeat(method: string, params: { type?: unknown }): boolean {
  return CHANGES_NOTHING.test(method) || (method === 'Input.dispatchMouseEvent' && params.type === 'mouseMoved');
}

const DOM_EVENT_BY_INPUT: Record<string, string> = {
  mousePressed: 'pointerdown',
  mouseReleased: 'pointerup',
  keyDown: 'keydown',
  rawKeyDown: 'keydown',
  keyUp: 'keyup',
  char: 'keypress',
  'Input.insertText': 'beforeinput',
};

/** Input is never sent twice. But the page knows whether it arrived, and if it did the command has succeeded. */
export async function landedAnyway(
  tab: Tab,
  method: string,
  params: { type?: unknown },
  sentAt: number,
): Promise<boolean> {
  const type = method.startsWith('Input.') && DOM_EVENT_BY_INPUT[String(params.type ?? method)];
  if (!type) return false;
  await tab.debuggee.whenReady().catch(ifPageGone);
  const answers = tab.frames.all().map((frame) => tab.pages.watcher(frame, 'sawInput', type, sentAt));
  return (await Promise.all(answers)).includes(true);
}
