import { isSignInAddress } from '../../protocol/sign-in.ts';
import type { Tell } from '../channel.ts';
import { asks, isCodeField, isShown, queryDeep, shownTextFields } from '../fields.ts';
import { PASSKEY_EVENT, type Wall } from '../messages.ts';

const CONSENT_PATH = /consent|authorize|interaction/i;
const PROVIDER = /oauth|openid|oidc|saml|sso|\/auth\/|accounts\.google|provider/i;
const CAPTCHA =
  'iframe[src*="recaptcha"]:not([src*="size=invisible"]), iframe[src*="hcaptcha"], iframe[src*="arkoselabs"], iframe[src*="captcha-delivery"], iframe[src*="challenges.cloudflare"], .cf-turnstile, .g-recaptcha:not(button, [data-size=invisible]), .h-captcha, #challenge-form';

/** A sign-in step is all that its page is for. A page with more to it than this merely has such a field. */
const MOST_ELEMENTS = 4000;
const MOST_TEXT = 700;
const MOST_TEXT_AT_SIGN_IN_ADDRESS = 5000;
const MOST_FIELDS = 3;
const RECHECK_MS = 150;

/** What kind of sign-in step this page is, judged by its structure and never by its wording. */
function findWall(hasAskedForPasskey: boolean): Wall | null {
  if (!document.body || document.getElementsByTagName('*')[MOST_ELEMENTS]) return null;
  const atSignInAddress = isSignInAddress(location.href);
  const wall = stepShown(atSignInAddress) ?? (hasAskedForPasskey ? 'passkey' : null);
  const mostText = atSignInAddress ? MOST_TEXT_AT_SIGN_IN_ADDRESS : MOST_TEXT;
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden text must not count.
  return wall && document.body.innerText.length <= mostText ? wall : null;
}

function stepShown(atSignInAddress: boolean): Wall | null {
  const fields = shownTextFields();
  const passwords = fields.filter((field) => field.type === 'password' && !isCodeField(field));
  if (passwords.length > 1 || passwords.some((field) => asks(field, 'new-password'))) return null;
  const digitBoxes = fields.length >= 4 && fields.every(({ maxLength }) => maxLength === 1);
  if (digitBoxes) return 'code';
  if (fields.length > MOST_FIELDS) return null;
  if (passwords.length === 1) return 'password';
  if (fields.some(isCodeField)) return 'code';
  const [only] = fields;
  if (!only) {
    if ([...document.querySelectorAll(CAPTCHA)].some(isShown)) return 'captcha';
    const asksConsent =
      CONSENT_PATH.test(location.pathname) && queryDeep('form button, form [type=submit]').some(isShown);
    return atSignInAddress && (asksConsent || offersProvider()) ? 'sso' : null;
  }
  if (fields.length > 1) return null;
  if (asks(only, 'webauthn')) return 'passkey';
  if (atSignInAddress && (only.inputMode === 'numeric' || /code|token/i.test(only.name))) return 'code';
  return atSignInAddress || asks(only, 'username') ? 'password' : null;
}

function offersProvider(): boolean {
  const clues = (element: Element) =>
    ['href', 'action', 'formaction', 'id', 'name'].map((name) => element.getAttribute(name)).join(' ');
  return queryDeep('a[href], form, button, [data-identifier]').some(
    (element) => (element.hasAttribute('data-identifier') || PROVIDER.test(clues(element))) && isShown(element),
  );
}

/** Tells the relay whenever the answer changes. `soon` is to be called when the page has changed. */
export function reportWalls(tell: Tell): { soon(): void; now(): Wall | null; again(): void } {
  let reported: Wall | null | undefined;
  let passkeyAddress: string | undefined;
  let timer: number | undefined;
  const now = () => {
    clearTimeout(timer);
    timer = undefined;
    const wall = findWall(passkeyAddress === location.href);
    if (wall !== reported && (wall || document.readyState !== 'loading')) {
      reported = wall;
      tell({ kind: 'wall', wall });
    }
    return wall;
  };
  const soon = () => {
    if (window === top) timer ??= window.setTimeout(now, RECHECK_MS);
  };
  if (window === top) {
    document.addEventListener('readystatechange', now);
    performance.addEventListener(PASSKEY_EVENT, () => {
      passkeyAddress = location.href;
      soon();
    });
    // Steps are often swapped by a class or style, which the page's observer does not watch.
    for (const type of ['focusin', 'transitionend', 'animationend', 'hashchange']) addEventListener(type, soon, true);
    if (document.readyState !== 'loading' && location.href !== 'about:blank') soon();
  }
  /** What was told while the debugger was away is lost. */
  const again = () => {
    reported = undefined;
    if (window === top && location.href !== 'about:blank') now();
  };
  return { soon, now, again };
}
