import { getRole } from 'dom-accessibility-api';
import { isMasked } from '../fields.ts';
import { refMark } from './ids.ts';
import { clip, MAX_VALUE_LENGTH } from './marks.ts';
import { squash, visibleText } from './text.ts';
import { closest, parentOf } from './tree.ts';

const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'checkbox', 'radio', 'switch'];
const PRESSED_ROLES = ['button', 'link', 'tab', 'option', 'treeitem', 'menuitem', 'menuitemcheckbox', 'menuitemradio'];
const CONTROL_ROLES = new Set([...FIELD_ROLES, ...PRESSED_ROLES]);
const NATIVE_CONTROLS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
const INPUTS_NAMED_BY_TYPE = new Set(['password', 'file', 'date', 'time', 'datetime-local', 'month', 'week', 'color']);
const INPUTS_WITHOUT_VALUE = new Set(['checkbox', 'radio', 'button', 'submit', 'reset', 'image']);
const ROLES_BY_CURSOR: Record<string, string> = { pointer: 'clickable', move: 'draggable', grab: 'draggable' };
const MAX_LISTED_OPTIONS = 12;

export const FIELDS = `input, select, textarea, [contenteditable], ${FIELD_ROLES.map((role) => `[role=${role}]`)}`;

export function isEditor(element: Element): element is HTMLElement {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The role of something that can be clicked or filled, also where only its cursor or handler gives it away. */
export function controlRole(element: Element, style = getComputedStyle(element)): string | undefined {
  const tag = element.localName;
  if (element instanceof HTMLInputElement && INPUTS_NAMED_BY_TYPE.has(element.type)) return element.type;
  if (tag === 'select') return 'select';
  const hasAttributes = element.hasAttributes();
  if (NATIVE_CONTROLS.has(tag) || (hasAttributes && element.hasAttribute('role'))) {
    const role = getRole(element);
    if (role && CONTROL_ROLES.has(role)) return role;
    if (tag !== 'a' && NATIVE_CONTROLS.has(tag)) return tag === 'input' ? 'textbox' : 'button';
  }
  if (hasAttributes) {
    if (element.hasAttribute('contenteditable') && isEditor(element)) return 'textbox';
    if (element.getAttribute('draggable') === 'true') return 'draggable';
    if (element.hasAttribute('onclick') || element.getAttribute('tabindex') === '0') return 'clickable';
  }
  const cursor = style.cursor;
  const role = ROLES_BY_CURSOR[cursor];
  if (!role || (element instanceof HTMLLabelElement && element.control)) return undefined;
  const parent = parentOf(element);
  return parent && getComputedStyle(parent).cursor === cursor ? undefined : role;
}

/** Code editors take keys through a field too small to see, which holds only a scrap of their text. */
export function isStandIn(element: Element): boolean {
  if ('editContext' in element && element.editContext) return true;
  if (!(element instanceof HTMLTextAreaElement)) return false;
  const { width, height } = element.getBoundingClientRect();
  return width < 10 || height < 10 || element.matches('.monaco-editor *, .ace_editor *, .CodeMirror *');
}

export function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !/^(button|submit|reset|image|hidden)$/.test(element.type);
  return element.matches(FIELDS) && element.getAttribute('contenteditable') !== 'false';
}

export function isDisabled(element: Element): boolean {
  return closest(element, (each) => each.matches(':disabled:not(fieldset), [aria-disabled="true"], [inert]')) !== null;
}

const oncePasswords = new WeakSet<Element>();

/** A field stays secret when "show password" makes it a text field. */
export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (isMasked(element)) oncePasswords.add(element);
  return oncePasswords.has(element);
}

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.checked;
  return element.matches('[aria-checked="true"], [aria-pressed="true"]');
}

export function quote(text: string, length = MAX_VALUE_LENGTH): string {
  return `"${clip(squash(text).trim(), length)}"`;
}

function valueNote(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.options].slice(0, MAX_LISTED_OPTIONS).map((option) => option.label);
    const more = element.length > labels.length ? `|+${element.length - labels.length}` : '';
    const chosen = [...element.selectedOptions].map((option) => option.label).join(', ');
    return ` =${quote(chosen)} of ${clip(squash(labels.join('|')), 2 * MAX_VALUE_LENGTH)}${more}`;
  }
  if (isStandIn(element)) return ' of the editor below';
  if (element instanceof HTMLInputElement) {
    if (isSecret(element)) return element.value ? ' filled' : '';
    if (!element.value || INPUTS_WITHOUT_VALUE.has(element.type)) return '';
    return ` =${quote(element.files ? [...element.files].map((file) => file.name).join(', ') : element.value)}`;
  }
  const value =
    element instanceof HTMLTextAreaElement
      ? element.value
      : isEditor(element)
        ? visibleText(element)
        : (element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow'));
  return value ? ` =${quote(value)}` : '';
}

const SELECTORS_BY_STATE = Object.entries({
  checked: ':checked, [aria-checked="true"], [aria-pressed="true"]',
  selected: '[aria-selected="true"]',
  expanded: '[aria-expanded="true"], details[open] > summary',
  collapsed: '[aria-expanded="false"], details:not([open]) > summary',
  disabled: ':disabled, [aria-disabled="true"]',
  readonly: '[readonly]',
  invalid: ':user-invalid, [aria-invalid="true"]',
});
const ANY_STATE = SELECTORS_BY_STATE.map(([, selector]) => selector).join();

function stateNote(element: Element): string {
  if (!element.matches(ANY_STATE)) return '';
  const states = SELECTORS_BY_STATE.filter(([, selector]) => element.matches(selector)).map(([state]) => ` ${state}`);
  // Chrome shows this in a bubble of its own, which is in no document.
  const reason = element.matches(':user-invalid') ? ` ${quote((element as HTMLInputElement).validationMessage)}` : '';
  return states.join('') + reason;
}

/** One control as the outline shows it: `[e5 textbox "Name" ="Ada"]`. */
export function token(element: Element, role: string, name: string): string {
  return `[${refMark(element)} ${role}${name && ` ${quote(name)}`}${valueNote(element)}${stateNote(element)}]`;
}
