import { focusedElement, queryDeep } from '../fields.ts';
import { FIELDS, isChecked, isDisabled, isEditor, isField, isSecret, isStandIn, quote } from './controls.ts';
import { idOf } from './ids.ts';
import { clip } from './marks.ts';
import { Names } from './names.ts';
import { oneLine, squash, visibleText } from './text.ts';
import { closest, contains, isVisible } from './tree.ts';

/** How a field is filled: by typing, by setting what Chrome would show a picker for, or by clicks. */
export type FieldKind = 'text' | 'editor' | 'picker' | 'select' | 'toggle' | 'choice' | 'menu' | 'file' | 'none';

export interface FieldInfo {
  id: number;
  kind: FieldKind;
  checked: boolean;
  /** One box of several that share a code, each moving the focus on to the next. */
  takesOneKey: boolean;
  /** It cannot be seen or clicked, though the editor that it serves can. */
  isStandIn: boolean;
  isMac: boolean;
}

const PICKER_EXAMPLES: Record<string, string> = {
  date: '2030-01-31',
  time: '13:45',
  'datetime-local': '2030-01-31T13:45',
  month: '2030-01',
  week: '2030-W05',
  color: '#ff8800',
  range: 'a number within its range',
};
const RADIOS = 'input[type=radio], [role=radio]';

function kindOf(element: Element): FieldKind {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element.matches(`${RADIOS}, fieldset, [role=radiogroup], [role=group]`)) return 'choice';
  if (element.matches('input[type=checkbox], [role=checkbox], [role=switch], [aria-pressed]')) return 'toggle';
  if (isEditor(element) || isStandIn(element)) return 'editor';
  if (element instanceof HTMLInputElement && isField(element)) {
    if (element.type === 'file') return 'file';
    if (element.readOnly && element.role === 'combobox') return 'menu';
    return element.type in PICKER_EXAMPLES ? 'picker' : 'text';
  }
  if (element instanceof HTMLTextAreaElement) return 'text';
  return element.matches('[role=combobox], [aria-haspopup]') ? 'menu' : 'none';
}

/** The field that an element stands for: itself, its label's field, the editor around it, or the only one inside it. */
export function fieldInfo(element: Element): FieldInfo {
  let field = (element instanceof HTMLLabelElement && element.control) || closest(element, isEditor) || element;
  if (kindOf(field) === 'none' || kindOf(field) === 'menu') {
    const inner = queryDeep(FIELDS, field).filter(
      (each) => isField(each) && each.checkVisibility() && !each.ariaHidden,
    );
    if (inner.length === 1) field = inner[0] as Element;
  }
  return {
    id: idOf(field),
    kind: kindOf(field),
    checked: isChecked(field),
    takesOneKey: field instanceof HTMLInputElement && field.maxLength === 1,
    isStandIn: isStandIn(field),
    isMac: isMac(),
  };
}

/** The file input that an element is, labels or holds, if there is just one. */
export function fileInput(element: Element): { id: number; takesMany: boolean; isDisabled: boolean } | null {
  const own = (element instanceof HTMLLabelElement && element.control) || element;
  const [input, ...others] = own.matches('input[type=file]') ? [own] : queryDeep('input[type=file]', own);
  if (!input || others.length > 0) return null;
  return { id: idOf(input), takesMany: input.hasAttribute('multiple'), isDisabled: isDisabled(input) };
}

export function isMac(): boolean {
  return navigator.platform.startsWith('Mac');
}

/** Gives an element the keyboard, or says why it cannot have it. */
export function focus(element: Element, selection?: 'all' | 'end'): string | null {
  if (isDisabled(element)) return 'is disabled';
  if (selection && element.matches('[readonly], [aria-readonly="true"]')) return 'is read-only';
  (element as HTMLElement).focus();
  if (!contains(element, focusedElement())) return 'does not take the focus';
  if (selection && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
    if (selection === 'all') element.select();
    else getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  return null;
}

/** What a field holds after typing: the text, as far as it is drawn, in other lines or the page's own format, or something else. */
export type Typed = {
  verdict: 'same' | 'sameInView' | 'rebroken' | 'formatted' | 'different' | 'unreadable';
  holds: string;
};

export function checkTyped(element: Element, text: string, appended: boolean): Typed {
  if (isStandIn(element)) return { verdict: 'unreadable', holds: '' };
  const isPlain = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const value = isPlain ? element.value : visibleText(element);
  const holds = isSecret(element) ? `${value.length} characters` : quote(value);
  const matches = (reduce: (text: string) => string) =>
    appended ? reduce(value).endsWith(reduce(text)) : reduce(value) === reduce(text);
  const withoutSpace = (each: string) => each.replace(/[\s\u200b\ufeff]+/g, '');
  const linesOf = (each: string) => each.split('\n').map(withoutSpace).filter(Boolean);
  if (matches((each) => (isPlain ? each.replaceAll('\r\n', '\n') : linesOf(each).join('\n'))))
    return { verdict: 'same', holds };
  if (!isPlain) {
    if (matches(withoutSpace)) return { verdict: 'rebroken', holds };
    // An editor may draw only the lines in view, and a placeholder when it is empty.
    const drawn = linesOf(value);
    const wanted = withoutSpace(text);
    const isWindowed = element.querySelector('.cm-gap') !== null && drawn.length > 0;
    if (isWindowed && drawn.every((line) => wanted.includes(line))) return { verdict: 'sameInView', holds };
    if (!text && element.querySelector('[class*=placeholder]')) return { verdict: 'same', holds };
  }
  const essence = (each: string) => each.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
  const isFormatted =
    !isSecret(element) && essence(text) !== '' && (matches(essence) || Number.parseFloat(value) === Number(text));
  return { verdict: isFormatted ? 'formatted' : 'different', holds };
}

function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Chrome's pickers are windows of their own that take no input from here, so their fields are set directly. */
export function setPicker(element: Element, value: string): string | null {
  const input = element as HTMLInputElement;
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value.trim();
  const fits =
    input.type === 'range' || input.type === 'color'
      ? trial.value === value.trim().toLowerCase()
      : trial.value || !value;
  if (!fits) return `takes a value like ${PICKER_EXAMPLES[input.type]}`;
  input.value = trial.value;
  announceChange(input);
  return null;
}

function choose<Option>(options: Option[], wanted: string, namesOf: (option: Option) => string[]): Option | undefined {
  const exact = oneLine(wanted);
  return (
    options.find((option) => namesOf(option)[0] === exact) ??
    options.find((option) => namesOf(option).some((name) => name.toLowerCase() === exact.toLowerCase()))
  );
}

function lacks(wanted: string, labels: string[]): string {
  return `has no option ${quote(wanted)}. It has: ${clip(squash(labels.join(' | ')), 1500)}`;
}

export function selectOptions(element: Element, wanted: string[]): string | null {
  const select = element as HTMLSelectElement;
  if (wanted.length !== 1 && !select.multiple) return 'takes exactly one option';
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const chosen = wanted.map((each) => choose(options, each, (option) => [oneLine(option.label), option.value]));
  const missing = wanted[chosen.indexOf(undefined)];
  if (missing !== undefined)
    return lacks(
      missing,
      options.map((option) => option.label),
    );
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
  return null;
}

/** The option called `wanted` among a group's boxes, or in the list that a menu has opened. */
export function optionOf(element: Element, wanted: string): { id: number; checked: boolean } | { obstacle: string } {
  const names = new Names();
  const options = optionsOf(element);
  const option = choose(options, wanted, (each) => [names.of(each), each.getAttribute('value') ?? '']);
  if (option) return { id: idOf(option), checked: isChecked(option) };
  return {
    obstacle: lacks(
      wanted,
      options.map((each) => names.of(each)),
    ),
  };
}

function optionsOf(element: Element): Element[] {
  if (kindOf(element) === 'menu') return queryDeep('[role=option], [role^=menuitem]').filter(isVisible);
  if (element instanceof HTMLInputElement) {
    const radios = queryDeep('input[type=radio]') as HTMLInputElement[];
    return radios.filter((radio) => radio.name === element.name && radio.form === element.form);
  }
  return queryDeep(`${RADIOS}, input[type=checkbox], [role=checkbox]`, element.closest('[role=radiogroup]') ?? element);
}
