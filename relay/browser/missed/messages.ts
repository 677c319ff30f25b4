import type { Mark } from '../../page/messages.ts';
import { dropOldest } from '../../protocol/drop-oldest.ts';
import type { Frame } from '../frame.ts';
import type { PageScripts } from '../page-scripts.ts';

const MOST_SCRIPTS = 1000;

/** Has each numbered message of a tab's shims heard once and in order, though the debugger was away when it was told. */
export class MissedMessages {
  readonly #countsByScript = new Map<string, number>();
  /** What a page told before this may have been done by an earlier relay. */
  readonly #startedAt = Date.now();

  constructor(private readonly pages: PageScripts) {}

  /** False if it has been heard, or if it will be told again after those that came before it. */
  admits(mark: Mark, frame: Frame): boolean {
    const isEarly = mark.number > (this.#countsByScript.get(mark.script) ?? 0) + 1 && !mark.isRetold;
    if (isEarly) void this.askFor(frame);
    return !isEarly && this.#advanceTo(mark);
  }

  async askFor(frame: Frame): Promise<void> {
    const last = await this.pages.shimWhenBack(frame, 'retell', this.#startedAt);
    if (last) this.#advanceTo(last);
  }

  #advanceTo({ script, number }: Mark): boolean {
    if (number <= (this.#countsByScript.get(script) ?? 0)) return false;
    this.#countsByScript.delete(script);
    this.#countsByScript.set(script, number);
    dropOldest(this.#countsByScript, MOST_SCRIPTS);
    return true;
  }
}
