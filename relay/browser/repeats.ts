import { browserErrors } from '../protocol/errors/browser.ts';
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

/** The event by which a page would know of this command, if there is one. */
export function domEventOf(method: string, params: { type?: unknown }): string | undefined {
  return method.startsWith('Input.') ? DOM_EVENT_BY_INPUT[String(params.type ?? method)] : undefined;
}

/**
 * Input is never repeated. But the page knows whether it arrived: if it did the command has succeeded, and if it did
 * not, sending it again is sending it for the first time. A page that has been replaced meanwhile cannot say.
 */
export async function fateOfInput(
  tab: Tab,
  type: string | undefined,
  sentAt: number,
): Promise<'landed' | 'lost' | 'unknown'> {
  // The input may itself have set off the next detach.
  for (let asked = 0; type && asked < MOST_ASKINGS; asked++) {
    await tab.debuggee.whenReady().catch(ifPageGone);
    const { generation, isReady } = tab.debuggee;
    if (!isReady) break;
    const frames = tab.frames.all();
    const times = await Promise.all(frames.map((frame) => tab.pages.watcher(frame, 'lastInput', type)));
    if (times.some((time) => time?.at !== undefined && time.at > sentAt)) return 'landed';
    if (generation !== tab.debuggee.generation) continue;
    const hasPageChanged = (times[0]?.pageStart ?? sentAt) >= sentAt || tab.frames.main.loading;
    // Not every press makes a pointer event, and a frame that has gone may have taken one.
    const isKey = !type.startsWith('pointer');
    return isKey && !hasPageChanged && times.every((time) => time && (time.at ?? 0) < sentAt) ? 'lost' : 'unknown';
  }
  return 'unknown';
}

/** A detach between a press and its release can cost the click, though Chrome accepts both. */
export class SplitClicks {
  #press: { generation: number; sentAt: number } | undefined;

  constructor(private readonly tab: Tab) {}

  async check({ type }: { type?: unknown }, sentAt: number, generation = this.tab.debuggee.generation): Promise<void> {
    const { tab } = this;
    const press = this.#press;
    if (type === 'mousePressed') this.#press = { generation, sentAt };
    if (type !== 'mouseReleased' || !press) return;
    this.#press = undefined;
    if (press.generation === generation) return;
    if ((await fateOfInput(tab, 'click', press.sentAt)) !== 'landed') throw browserErrors.interrupted();
  }
}
