import { isTextField } from '../fields.ts';
import { fillStep, formStep, newPasswordFields, submitStep, wipe, writeAll, writeCode } from './form.ts';
import { googleScreen, pressOnGoogle } from './google.ts';

const asField = (element: unknown) =>
  element instanceof HTMLInputElement && isTextField(element) ? element : undefined;

/** A named element that is no field has none. Without one, the page is searched. */
const passwordFields = (named: Element | undefined) =>
  named && !asField(named) ? [] : newPasswordFields(asField(named));

/** What the relay can ask of a sign-in page. `this` is the element that the agent named, if it named one. */
export const api = {
  formStep,
  fillStep,
  submitStep,
  wipe,
  googleScreen,
  pressOnGoogle,
  isTextField(this: Element | undefined): boolean {
    return asField(this) !== undefined;
  },
  fillCode(this: Element | undefined, origin: string, code: string): boolean {
    const field = asField(this);
    return window.origin === origin && field !== undefined && writeCode(field, code);
  },
  passwordLimits(this: Element | undefined): { least: number; most: number } | null {
    const [field] = passwordFields(this);
    return field ? { least: field.minLength, most: field.maxLength } : null;
  },
  fillPassword(this: Element | undefined, origin: string, password: string): boolean {
    return window.origin === origin && writeAll(passwordFields(this), password);
  },
};

export type SignInApi = typeof api;
