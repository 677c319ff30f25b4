/** `com`, `co.uk` or `github.io`: below it are sites of unrelated owners. Private names like `test` are none. */
export function isPublicSuffix(host: string): boolean {
  // The list takes 5 MB, and only a new wildcard rule needs it.
  const { parse } = require('tldts') as typeof import('tldts');
  const { publicSuffix, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  return publicSuffix === host && Boolean(isIcann || isPrivate);
}
