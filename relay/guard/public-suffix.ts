import { parse } from 'tldts';

/** `com`, `co.uk` or `github.io`: below it are sites of unrelated owners. Private names like `test` are none. */
export function isPublicSuffix(host: string): boolean {
  const { publicSuffix, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  return publicSuffix === host && Boolean(isIcann || isPrivate);
}
