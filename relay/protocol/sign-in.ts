const SIGN_IN_WORD =
  /(^|[^a-z])(log-?_?[io]n|sign-?_?in|sso|saml2?|oauth2?|openid|oidc|auth(orize|enticate|n)?|interaction|mfa|2fa|two.?factor|challenge)([^a-z]|$)/i;
/** Pages on the way through a sign-in, which need not be a step of it. */
const DETOUR_WORD = /(^|[^a-z])(callback|consent|forgot|reset|recover|verif|sign-?_?up|register)/i;

export function isSignInAddress(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && SIGN_IN_WORD.test(`${url.hostname} ${url.pathname} ${url.hash}`);
}

/** Judged by the path alone, since an app may itself live on a host like `auth.example.com`. */
export function isOnTheWay(address: string): boolean {
  const url = URL.parse(address);
  return url === null || [SIGN_IN_WORD, DETOUR_WORD].some((word) => word.test(routeOf(url)));
}

/** Whether a tab is on the page that was asked for, give or take what servers tidy up or add. */
export function isSamePage(askedAddress: string | undefined, address: string): boolean {
  if (askedAddress === address) return true;
  const [asked, url] = [URL.parse(askedAddress ?? ''), URL.parse(address)];
  if (!asked || !url) return false;
  const placeOf = (page: URL) => page.host.replace(/^www\./, '') + routeOf(page);
  return placeOf(asked) === placeOf(url) && [...asked.searchParams].every((pair) => url.searchParams.has(...pair));
}

export function isGoogle(address: string): boolean {
  return /^https:\/\/accounts\.google\.com(:\d+)?\//.test(address);
}

/** The path, with that of an app which routes by its fragment. */
function routeOf({ pathname, hash }: URL): string {
  return pathname.replace(/\/$/, '') + (/^#!?(\/[^?]+)/.exec(hash)?.[1] ?? '');
}
