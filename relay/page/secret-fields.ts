import type { Tell } from './channel.ts';
import { asks, isCodeField, isMasked } from './fields.ts';

/** Above this many changes at once, one look at the whole tree is cheaper than a look at each. */
const MANY_CHANGES = 30;

/** Reports what password, code and card fields hold. The relay decides whether the agent itself put it there. */
export class SecretFields {
  /** A field stays secret after "show password" has made it a text field. */
  readonly #lastValues = new WeakMap<HTMLInputElement, string>();

  constructor(private readonly tell: Tell) {}

  check(field: unknown, isInUse = false): void {
    if (!(field instanceof HTMLInputElement)) return;
    const last = this.#lastValues.get(field);
    if (last === undefined && !isMasked(field, isInUse) && !isCodeField(field) && !asks(field, 'cc-number')) return;
    const { value } = field;
    this.#lastValues.set(field, value);
    if (!value || value === last) return;
    // What is typed a key at a time is one secret and not each of its beginnings.
    const grewByAKey = last && value.length === last.length + 1 && value.startsWith(last);
    this.tell({ kind: 'secret', value, replaces: grewByAKey ? last : undefined });
  }

  scan(root: ParentNode, afresh = false): void {
    for (const field of root.querySelectorAll('input')) {
      if (afresh && this.#lastValues.has(field)) this.#lastValues.set(field, '');
      this.check(field);
    }
  }

  /** Listeners only: `document.open` removes them, and adding them twice does no harm. */
  listen(root: Window | ShadowRoot): void {
    for (const type of ['input', 'change', 'focusin']) root.addEventListener(type, this.#onEvent, true);
  }

  observe(root: Document | ShadowRoot, onChange?: () => void): void {
    new MutationObserver((records) => {
      const many = records.length > MANY_CHANGES;
      for (const { type, target, oldValue, addedNodes } of records) {
        if (type === 'attributes') this.#onAttribute(target, oldValue);
        else if (!many) for (const node of addedNodes) this.#onAdded(node);
      }
      if (many) this.scan(root);
      onChange?.();
    }).observe(root, { subtree: true, childList: true, attributeFilter: ['type', 'value'], attributeOldValue: true });
    this.scan(root);
  }

  #onAttribute(field: Node, oldValue: string | null): void {
    if (oldValue === 'password' && field instanceof HTMLInputElement && !this.#lastValues.has(field)) {
      this.#lastValues.set(field, '');
    }
    this.check(field);
  }

  #onAdded(node: Node): void {
    this.check(node);
    if (node instanceof Element && node.firstElementChild) this.scan(node);
  }

  readonly #onEvent = (event: Event) => this.check(event.composedPath()[0], true);
}
