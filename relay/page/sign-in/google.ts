import { isShown, shownTextFields } from '../fields.ts';

export type GoogleScreen = 'chooser' | 'confirmation' | 'other' | 'loading';

const CONFIRMATION_PATH = /\/signin\/oauth\/id\/?$/;
const IDENTITY_SCOPE = /^(openid|email|profile|https:\/\/www\.googleapis\.com\/auth\/userinfo\.(email|profile))$/;
const ACCOUNT = '[data-identifier], [data-email], [data-profile-identifier]';
/** A screen that asks for access lists what the app would get, or lets the person pick. */
const ASKS_FOR_ACCESS = 'input[type=checkbox], [role=checkbox], #submit_approve_access, [data-scope]';

const shown = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)].filter(isShown);

function accountOf({ dataset, textContent }: HTMLElement): string {
  return (dataset.identifier || dataset.email || textContent).trim().toLowerCase();
}

function isOnlyConfirming(account: string): boolean {
  const query = new URLSearchParams(location.search);
  const scopes = query.get('scope')?.split(/\s+/) ?? [];
  if (query.get('prompt')?.includes('consent') || !scopes.every((scope) => IDENTITY_SCOPE.test(scope))) return false;
  const lists = shown('li, [role=listitem]').filter(
    (item) => !item.closest('footer, nav, [role=listbox]') && !item.querySelector(ACCOUNT),
  );
  const accounts = shown(ACCOUNT).map(accountOf);
  const isTheAccount = accounts.length > 0 && accounts.every((each) => each === account);
  return isTheAccount && lists.length === 0 && !document.querySelector(ASKS_FOR_ACCESS);
}

/** Continue has a name that is the same in every language. Failing that, it is the second of two buttons. */
function continueButton(): HTMLElement | undefined {
  const buttons = shown('button').filter((button) => !button.closest('footer'));
  return shown('[jsname=uRHG6] button')[0] ?? (buttons.length === 2 ? buttons[1] : undefined);
}

function look(account: string): { screen: GoogleScreen; control?: HTMLElement } {
  if (document.readyState === 'loading') return { screen: 'loading' };
  if (shownTextFields().length > 0 || /\/challenge\b/.test(location.pathname)) return { screen: 'other' };
  if (CONFIRMATION_PATH.test(location.pathname)) {
    const control = isOnlyConfirming(account) ? continueButton() : undefined;
    if (control) return { screen: 'confirmation', control };
  } else if (!/consent|warning/.test(location.pathname) && !document.querySelector(ASKS_FOR_ACCESS)) {
    const control = shown('[data-identifier]').find((row) => accountOf(row) === account);
    if (control) return { screen: 'chooser', control };
  }
  return { screen: shown(`button, ${ACCOUNT}`).length > 0 ? 'other' : 'loading' };
}

/** Which of Google's screens this is, by address and structure. `account` is in lower case. */
export function googleScreen(account: string): GoogleScreen {
  return look(account).screen;
}

/** Chooses the account or presses Continue, if the screen is still that one. */
export function pressOnGoogle(account: string, expected: GoogleScreen): boolean {
  const { screen, control } = look(account);
  if (screen !== expected || !control || control.matches(':disabled')) return false;
  control.click();
  return true;
}
