import { asks, isCodeField, isShown, queryDeep, shownTextFields } from '../fields.ts';

export type FormStep = 'username' | 'password' | 'code';

const USER_NAME = /user|e-?mail|login|identifier|account/i;
const CODE_NAME = /code|token|pin/i;
const SUBMIT = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';

/** What this script has written to, so that it can submit and wipe that and nothing else. */
const filled = new Set<HTMLInputElement>();

const isPassword = (field: HTMLInputElement) => field.type === 'password' && !isCodeField(field);
const editableFields = () => shownTextFields().filter(({ readOnly }) => !readOnly);

function findFields(): Partial<Record<FormStep, HTMLInputElement>> {
  const fields = editableFields();
  const password = fields.find((field) => isPassword(field) && !asks(field, 'new-password'));
  if (password) {
    const before = fields.slice(0, fields.indexOf(password)).filter(({ form }) => form === password.form);
    return { password, username: before.find((field) => asks(field, 'username')) ?? before.at(-1) };
  }
  if (fields.some(isPassword)) return {};
  const [only] = fields.length === 1 ? fields : [];
  const code = fields.find((field) => isCodeField(field) || boxesFrom(field).length >= 4);
  if (code) return { code };
  if (only && (asks(only, 'username') || only.type === 'email' || USER_NAME.test(`${only.name} ${only.id}`)))
    return { username: only };
  if (only && (only.inputMode === 'numeric' || CODE_NAME.test(only.name))) return { code: only };
  return { username: fields.find((field) => asks(field, 'username')) };
}

/** A code may have a box for each character. */
function boxesFrom(first: HTMLInputElement): HTMLInputElement[] {
  if (first.maxLength !== 1) return [];
  return editableFields().filter(({ maxLength, form }) => maxLength === 1 && form === first.form);
}

/**
 * Writing from inside the document, and not by key events, ties a secret to this document: keys would go to
 * whichever page has come by then.
 */
function write(field: HTMLInputElement, text: string): boolean {
  filled.add(field);
  field.focus();
  field.select();
  const hasKeyboard = (field.getRootNode() as Document | ShadowRoot).activeElement === field;
  if (!hasKeyboard || !document.execCommand(text ? 'insertText' : 'delete', false, text)) {
    field.value = text;
    field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, data: text }));
  }
  field.dispatchEvent(new Event('change', { bubbles: true }));
  return text === '' || field.value !== '';
}

export function writeCode(field: HTMLInputElement, code: string): boolean {
  const boxes = boxesFrom(field);
  if (boxes.length < 2) return write(field, code);
  const characters = [...code.replace(/[\s-]/g, '')];
  if (characters.length !== boxes.length) return false;
  // No redaction could tell one character of a code from other text, so each box becomes a password field.
  for (const box of boxes) box.type = 'password';
  return boxes.every((box, index) => write(box, characters[index] ?? ''));
}

export function formStep(): FormStep | null {
  const fields = findFields();
  return (['password', 'code', 'username'] as const).find((step) => fields[step]) ?? null;
}

export function fillStep(origin: string, values: Partial<Record<FormStep, string>>): boolean {
  if (window.origin !== origin) return false;
  const { username, password, code } = findFields();
  if (username && values.username) write(username, values.username);
  if (password) return values.password !== undefined && write(password, values.password);
  if (code) return values.code !== undefined && writeCode(code, values.code);
  return username !== undefined;
}

/** False if the page has no button for it, which leaves Enter. */
export function submitStep(): boolean {
  const field = [...filled].at(-1);
  // The page went on by itself, as it may with the last digit of a code.
  if (!field?.isConnected || field.disabled) return true;
  const follows = (button: Element) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  const buttons = queryDeep<HTMLButtonElement>('button, input[type=submit], input[type=image]').filter(
    (button) => button.form === field.form && isShown(button) && !button.matches('[aria-pressed], [aria-controls]'),
  );
  const after = buttons.filter(follows);
  const button =
    after.find((each) => each.matches('[type=submit]')) ??
    (field.form ? after.find((each) => each.matches(SUBMIT)) : undefined) ??
    (after.length === 1 && after[0]?.textContent.trim() ? after[0] : undefined);
  if (!button || button.disabled) return false;
  button.click();
  return true;
}

/** Empties the password and code fields that are still there. */
export function wipe(): void {
  for (const field of new Set([...filled, ...queryDeep<HTMLInputElement>('input')])) {
    const isSecret = filled.has(field) || field.type === 'password' || isCodeField(field);
    if (isSecret && field.isConnected && field.value) write(field, '');
  }
  filled.clear();
}

/** The fields for a new password and its confirmation: in the form of `named`, else in the only form that has any. */
export function newPasswordFields(named?: HTMLInputElement): HTMLInputElement[] {
  const all = editableFields().filter((field) => isPassword(field) && !asks(field, 'current-password'));
  if (named) {
    const later = all.includes(named) ? all.slice(all.indexOf(named) + 1) : [];
    const isFit = named.type === 'password' || asks(named, 'new-password');
    return isFit ? [named, ...later.filter(({ form }) => form === named.form).slice(0, 1)] : [];
  }
  const marked = all.filter((field) => asks(field, 'new-password'));
  const forms = new Set((marked.length > 0 ? marked : all).map(({ form }) => form));
  return forms.size === 1 ? all.filter(({ form }) => forms.has(form)).slice(-2) : [];
}

export function writeAll(fields: HTMLInputElement[], text: string): boolean {
  return fields.length > 0 && fields.every((field) => write(field, text) && field.value === text);
}
