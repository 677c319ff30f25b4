import { ifPageGone } from './link/chrome-error.ts';
import type { Tab } from './tab.ts';

// What to do about a command that was under way when the debugger was detached.

const CHANGES_NOTHING =
  /\.(enable|disable|get[A-Z]\w+|describeNode|resolveNode|query\w+|captureScreenshot|releaseObject\w*|scrollIntoViewIfNeeded|focus|createIsolatedWorld)$|^Emulation\./;

export function isSafeToRepeat(method: string, params: { type?: unknown }): boolean {
  return CHANGES_NOTHING.test(method) || (method === 'Input.dispatchMouseEvent' && params.type === 'mouseMoved');
}

const MOST_ASKINGS = 5;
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
  // The input may itself have set off the next detach.
  for (let asked = 0; asked < MOST_ASKINGS; asked++) {
    await tab.debuggee.whenReady().catch(ifPageGone);
    const { generation, isReady } = tab.debuggee;
    const answers = await Promise.all(
      tab.frames.all().map((frame) => tab.pages.watcher(frame, 'sawInput', type, sentAt)),
    );
    if (answers.includes(true)) return true;
    if (!isReady || (answers[0] === false && generation === tab.debuggee.generation)) break;
  }
  return false;
}
