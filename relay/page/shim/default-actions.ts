import { wrap } from './patch.ts';

/**
 * Runs handlers where the browser would run an event's default action: after the page's last listener, wherever
 * propagation stops, and only if nothing prevented it.
 */
export class DefaultActions {
  readonly #pending = new WeakMap<Event, () => void>();
  /** The longest path known for each event: a closed shadow root hides its part from the window. */
  readonly #paths = new WeakMap<Event, EventTarget[]>();

  constructor(private readonly handlersByType: Record<string, (event: Event, path: EventTarget[]) => void>) {
    wrap(Event.prototype, 'stopImmediatePropagation', (event, _, native) => {
      native();
      const finish = this.#pending.get(event);
      // The listener that is running may still prevent the default.
      if (finish && event.isTrusted) queueMicrotask(finish);
      else finish?.();
    });

    // Events at an element outside the document never pass the window.
    const whenDetached = (target: EventTarget, _: unknown, native: () => unknown) => {
      if (target instanceof Element && !target.isConnected) this.listen(target);
      return native();
    };
    wrap(HTMLElement.prototype, 'click', whenDetached);
    wrap(HTMLAnchorElement.prototype, 'dispatchEvent', whenDetached);
  }

  listen(root: EventTarget): void {
    for (const type of Object.keys(this.handlersByType)) root.addEventListener(type, this.#onCapture, true);
  }

  readonly #onCapture = (event: Event) => {
    const path = event.composedPath();
    if (path.length <= (this.#paths.get(event)?.length ?? 0)) return;
    this.#paths.set(event, path);
    const listening = new AbortController();
    const finish = () => {
      listening.abort();
      if (this.#pending.get(event) !== finish) return;
      this.#pending.delete(event);
      if (!event.defaultPrevented) this.handlersByType[event.type]?.(event, path);
    };
    this.#pending.set(event, finish);
    const last = event.bubbles ? path.at(-1) : path[0];
    for (const node of path) {
      for (const capture of [true, false]) {
        const afterOthers = (heard: Event) => {
          if (heard === event && (event.cancelBubble || (node === last && !capture))) finish();
        };
        node.addEventListener(event.type, afterOthers, { capture, signal: listening.signal });
      }
    }
    setTimeout(() => listening.abort());
  };
}
