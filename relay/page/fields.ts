const CODE_NAME = /(^|[^a-z])(t?otp|2fa|mfa|one.?time|passcode|verification.?code|sms.?code|auth.?code)/i;

export function asks(field: HTMLInputElement, token: string): boolean {
  return (field.getAttribute('autocomplete') ?? '').toLowerCase().split(/\s+/).includes(token);
}

export function isTextField({ type }: HTMLInputElement): boolean {
  return ['text', 'email', 'tel', 'number', 'password'].includes(type);
}

/** A field for a one-time code. Attribute names are the same in every language, where labels are not. */
export function isCodeField(field: HTMLInputElement): boolean {
  return isTextField(field) && (asks(field, 'one-time-code') || CODE_NAME.test(`${field.name} ${field.id}`));
}

/** Some sites make a text field look like a password field. Asking for its style is slow, so that can be left out. */
export function isMasked(field: HTMLInputElement, byStyleToo = true): boolean {
  if (field.type === 'password' || field.autocomplete.endsWith('-password')) return true;
  return byStyleToo && !['', 'none'].includes(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
}

export function isShown(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  return (
    width > 4 && height > 4 && right + scrollX > 0 && bottom + scrollY > 0 && !element.closest('[aria-hidden=true]')
  );
}

/** A form's fields take the place of its properties of the same name, as `<input name="children">` does. */
export function read<Subject extends Node, Key extends keyof Subject>(node: Subject, key: Key): Subject[Key] {
  return node instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, key, node) : node[key];
}

export function shadowRootsIn(scope: Document | Element | ShadowRoot, found: ShadowRoot[] = []): ShadowRoot[] {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = scope; node; node = walker.nextNode()) {
    const root = read(node as Element, 'shadowRoot');
    if (!root) continue;
    found.push(root);
    shadowRootsIn(root, found);
  }
  return found;
}

/** `querySelectorAll`, also inside open shadow roots. */
export function queryDeep<E extends Element = Element>(selector: string, scope: Document | Element = document): E[] {
  return [scope, ...shadowRootsIn(scope)].flatMap((root) => [...root.querySelectorAll<E>(selector)]);
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function shownTextFields(): HTMLInputElement[] {
  return queryDeep<HTMLInputElement>('input').filter(
    (field) => isTextField(field) && !field.disabled && isShown(field),
  );
}
