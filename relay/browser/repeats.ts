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

type Fate = 'landed' | 'lost' | 'unknown';

/**
 * A command by the event that a page would know it by. Commands of one type that overlap in time cannot be told apart
 * by the clock, so they form a run: this one has arrived if the page has had `place` such events `since` the run began.
 */
interface SentInput {
  type: string;
  since: number;
  place: number;
  answeredAt?: number;
}

/**
 * Input is never repeated. But the page knows whether it arrived: if it did the command has succeeded, and if it did
 * not, sending it again is sending it for the first time. A page that has been replaced meanwhile cannot say.
 */
export class Inputs {
  readonly #latestByType = new Map<string, SentInput>();
  #press: { generation: number; sentAt: number } | undefined;

  constructor(private readonly tab: Tab) {}

  /** Call it as a command is sent. It gives nothing for one that leaves no trace in the page. */
  note(method: string, params: { type?: unknown }): SentInput | undefined {
    const type = method.startsWith('Input.') ? DOM_EVENT_BY_INPUT[String(params.type ?? method)] : undefined;
    if (!type) return undefined;
    const now = Date.now();
    const before = this.#latestByType.get(type);
    const overlaps = before && (before.answeredAt ?? now) >= now;
    const input = overlaps ? { type, since: before.since, place: before.place + 1 } : { type, since: now, place: 1 };
    this.#latestByType.set(type, input);
    if (type === 'pointerdown') this.#press = { generation: this.tab.debuggee.generation, sentAt: now };
    return input;
  }

  /** What may be repeated anyway counts as lost. */
  async fateAfterDetach(input: SentInput | undefined, mayRepeat: boolean): Promise<Fate> {
    if (!mayRepeat) return input ? this.#fateOf(input) : 'unknown';
    await this.tab.debuggee.whenReady().catch(ifPageGone);
    return 'lost';
  }

  async #fateOf({ type, since, place }: SentInput): Promise<Fate> {
    const { tab } = this;
    // The input may itself have set off the next detach.
    for (let asked = 0; asked < MOST_ASKINGS; asked++) {
      await tab.debuggee.whenReady().catch(ifPageGone);
      const { generation, isReady } = tab.debuggee;
      if (!isReady) break;
      const frames = tab.frames.all();
      const answers = await Promise.all(frames.map((frame) => tab.pages.watcher(frame, 'inputsSince', type, since)));
      if (answers.reduce((sum, answer) => sum + (answer?.count ?? 0), 0) >= place) return 'landed';
      if (generation !== tab.debuggee.generation) continue;
      const hasPageChanged = (answers[0]?.pageStart ?? since) >= since || tab.frames.main.loading;
      // Not every press makes a pointer event, and a frame that has gone may have taken one.
      const isKey = !type.startsWith('pointer');
      return isKey && !hasPageChanged && answers.every((answer) => answer?.count === 0) ? 'lost' : 'unknown';
    }
    return 'unknown';
  }

  /** A detach between a press and its release can cost the click, though Chrome accepts both. */
  async checkClick({ type }: SentInput, generation: number): Promise<void> {
    const press = this.#press;
    if (type !== 'pointerup' || !press) return;
    this.#press = undefined;
    if (press.generation === generation) return;
    const fate = await this.#fateOf({ type: 'click', since: press.sentAt + 1, place: 1 });
    if (fate !== 'landed') throw browserErrors.interrupted();
  }
}
