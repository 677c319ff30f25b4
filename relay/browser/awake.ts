import type { Protocol } from 'devtools-protocol';
import type { Attachment } from './sharing/attachment.ts';
import type { Tab } from './tab.ts';

/** Being captured costs a tab about a tenth of a core, so it ends this long after the last action. */
const LINGER_MS = 10_000;
const RETRY_MS = 25;
/** Capturing a tab slows the start of its next page, which needs no frames before it has loaded or this has passed. */
const LOADING_MS = 150;

/**
 * Never acknowledged, so it sends next to nothing. The height leaves room for a full-page capture: scaled into a small
 * square, a long page would be no pixels wide, and Chrome would stop drawing it.
 */
const TINY_SCREENCAST: Protocol.Page.StartScreencastRequest = {
  format: 'jpeg',
  quality: 1,
  maxWidth: 48,
  maxHeight: 1024,
  everyNthFrame: 1_000_000,
};

/** A tab that is not being captured draws no frames: its screenshots hang and its input crawls. */
export class Awake {
  readonly #tab: Tab;
  #holders = 0;
  #refusals = 0;
  #lastUse = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;
  /** Chrome runs one screencast per session. A client's own takes the place of ours. */
  #clients: { viewer: Attachment; options: Protocol.Page.StartScreencastRequest } | undefined;
  #running: Protocol.Page.StartScreencastRequest | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  get viewer(): Attachment | undefined {
    return this.#clients?.viewer;
  }

  get isHeld(): boolean {
    return this.#holders > 0;
  }

  /** Keeps the tab awake until `release` is called, and for a while after. */
  hold(isUrgent = true): void {
    this.#holders++;
    if (this.#running) return;
    if (isUrgent) this.update();
    else this.#updateIn(LOADING_MS);
  }

  release(): void {
    this.#holders--;
    this.#lastUse = performance.now();
    this.#timer ??= setTimeout(this.#check, LINGER_MS).unref();
  }

  startFor(viewer: Attachment, options: Protocol.Page.StartScreencastRequest): void {
    this.#clients = { viewer, options };
    this.update();
  }

  stopFor(viewer: Attachment): void {
    if (this.viewer !== viewer) return;
    this.#clients = undefined;
    this.update();
  }

  forget(): void {
    this.#running = undefined;
  }

  update(): void {
    const { root, debuggee, seal, gone } = this.#tab;
    const isActive = this.#holders > 0 || performance.now() - this.#lastUse < LINGER_MS;
    const wanted =
      (seal ? undefined : this.#clients?.options) ?? (isActive && seal !== 'person' ? TINY_SCREENCAST : undefined);
    if (wanted === this.#running || !debuggee.isReady || gone) return;
    if (this.#running) void root.post('Page.stopScreencast');
    this.#running = wanted;
    if (!wanted) return;
    void root.post('Page.startScreencast', wanted).then((reply) => {
      if (reply) this.#refusals = 0;
      if (reply || this.#running !== wanted || wanted !== TINY_SCREENCAST) return;
      // Chrome refuses it while one page is giving way to the next.
      this.#running = undefined;
      this.#updateIn(Math.min(RETRY_MS * 2 ** this.#refusals++, LINGER_MS));
    });
  }

  #updateIn(ms: number): void {
    setTimeout(() => this.update(), ms).unref();
  }

  readonly #check = () => {
    const left = LINGER_MS - (performance.now() - this.#lastUse);
    this.#timer = left > 0 ? setTimeout(this.#check, left).unref() : undefined;
    this.update();
  };
}
