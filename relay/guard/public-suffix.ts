/** `com`, `co.uk` or `github.io`: below it are sites of unrelated owners. Private names like `test` are none. */
export function isPublicSuffix(host: string): boolean {
  const { publicSuffix, isIcann, isPrivate } = parse(host);
  return publicSuffix === host && Boolean(isIcann || isPrivate);
}

/** What the hosts of one owner have in common: `example.co.uk` for `login.example.co.uk`. */
export function siteOf(host: string): string {
  return parse(host).domain ?? host;
}

function parse(host: string) {
  // The list takes 5 MB, and only a new wildcard rule or a sign-in needs it.
  return (require('tldts') as typeof import('tldts')).parse(host, { allowPrivateDomains: true });
}
