import { controlRole, FIELDS, isField, token } from './controls.ts';
import { lineOf, squash, TextWriter } from './text.ts';
import { isVisible } from './tree.ts';

const MAX_NEARBY_LENGTH = 60;
const BUTTONS = 'button, summary, [role=button], [role=tab], [role^=menuitem]';
const PRESSABLE = `${BUTTONS}, a[href], [role=link]`;

/** A label's own words, without those of the field inside it. */
class LabelWriter extends TextWriter {
  protected override visit(element: Element): void {
    if (!isField(element)) super.visit(element);
  }
}

/** The words that belong to no button or link. */
class ProseWriter extends TextWriter {
  protected override visit(element: Element): void {
    if (!element.matches(PRESSABLE)) super.visit(element);
  }
}

/** Gives elements the names that a person would call them by. It remembers the page's labels, so use it for one look. */
export class Names {
  readonly #labelsByRoot = new Map<Node, Map<Element, HTMLLabelElement>>();

  /** Chrome's own `labels` searches the whole document for each field. */
  labelOf(field: Element): HTMLLabelElement | undefined {
    const root = field.getRootNode() as Document | ShadowRoot;
    let labels = this.#labelsByRoot.get(root);
    if (!labels) {
      labels = new Map();
      for (const label of root.querySelectorAll('label')) {
        const control = label.control;
        if (control && !labels.get(control)?.textContent?.trim()) labels.set(control, label);
      }
      this.#labelsByRoot.set(root, labels);
    }
    return labels.get(field);
  }

  /** The name that the page gave on purpose, which wins over the element's content. */
  given(element: Element): string {
    const ids = element.getAttribute('aria-labelledby');
    const root = element.getRootNode() as Document | ShadowRoot;
    const name = ids?.split(/\s+/).map((id) => labelText(root.getElementById(id)));
    return name?.join(' ').trim() || attribute(element, 'aria-label');
  }

  ofField(field: Element): string {
    return (
      this.given(field) ||
      labelText(this.labelOf(field)) ||
      (field.matches('input, select, textarea, [contenteditable], [role=combobox]') ? '' : lineOf(field)) ||
      attribute(field, 'placeholder') ||
      attribute(field, 'title') ||
      nearbyText(field) ||
      attribute(field, 'name') ||
      attribute(field, 'id')
    );
  }

  of(element: Element): string {
    if (isField(element)) return this.ofField(element);
    return controlName(element, this.given(element), lineOf(element));
  }

  /** Every name that an agent may use for an element, the outline's first. */
  all(element: Element): string[] {
    const others = ['placeholder', 'title', 'name'].map((name) => attribute(element, name));
    return [this.of(element), isField(element) ? labelText(this.labelOf(element)) : lineOf(element), ...others];
  }

  describe(element: Element): string {
    return token(element, controlRole(element) ?? element.localName, this.of(element));
  }

  /** The element that a person sees and clicks for a field: its label, where the field itself is hidden. */
  faceOf(field: Element): Element | undefined {
    if (isVisible(field)) return field;
    const label = field.matches('[type=checkbox], [type=radio], [type=file]') ? this.labelOf(field) : undefined;
    return label && isVisible(label) ? label : undefined;
  }
}

function attribute(element: Element | null, name: string): string {
  const value = element?.getAttribute(name);
  return value ? squash(value).trim() : '';
}

function labelText(label: Element | null | undefined): string {
  if (!label) return '';
  return squash(new LabelWriter().write(label) || (label.textContent ?? '')).trim();
}

/** Many forms put a field's words beside it without tying the two together. */
function nearbyText(field: Element): string {
  const side = field.matches('[type=checkbox], [type=radio]') ? 'nextSibling' : 'previousSibling';
  let start: Element | null = field;
  for (let depth = 0; start && depth < 3; depth++, start = start.parentElement) {
    for (let node = start[side]; node; node = node[side]) {
      if (node instanceof Element && (node.matches(`${FIELDS}, ${PRESSABLE}`) || node.querySelector(FIELDS))) return '';
      if ((node.textContent?.length ?? 0) > 10 * MAX_NEARBY_LENGTH) return '';
      if (node instanceof Element && node.querySelector(PRESSABLE)) {
        const prose = squash(new ProseWriter().write(node)).trim();
        if (!/[\p{L}\p{N}]/u.test(prose) || prose.length > MAX_NEARBY_LENGTH) return '';
        // A link is part of its sentence, as in "I accept the terms".
        if (node.querySelector(BUTTONS)) return prose;
      }
      const text = node instanceof Element ? lineOf(node) : node instanceof Text ? squash(node.data).trim() : '';
      if (text) return text.length > MAX_NEARBY_LENGTH ? '' : text;
    }
  }
  return '';
}

/** A sign such as × says less than a title does. */
export function controlName(element: Element, given: string, text: string): string {
  return given || (!/[\p{L}\p{N}]/u.test(text) && attribute(element, 'title')) || text || fallbackName(element);
}

/** For a control without text, such as an icon. Its id or class often says what it is for. */
function fallbackName(element: Element): string {
  if (element instanceof HTMLInputElement) return element.alt || element.value || element.type;
  const picture = element.querySelector('[alt], [aria-label], [title]');
  const icon = element.querySelector('i[class], span[class]')?.classList;
  return (
    attribute(element, 'title') ||
    attribute(element, 'alt') ||
    attribute(picture, 'alt') ||
    attribute(picture, 'aria-label') ||
    attribute(picture, 'title') ||
    squash(element.querySelector('title')?.textContent ?? element.textContent ?? '').trim() ||
    (element.hasAttribute('id') ? `#${attribute(element, 'id')}` : '') ||
    (icon?.length ? `.${squash(icon[icon.length - 1] ?? '')}` : '')
  );
}
