export type Access = 'read' | 'act';
export type Level = Access | 'blocked';

/** `host` is a canonical host name, `*.example.com` (that host and all below it), or `*`. */
export type HostRule = readonly [host: string, level: Level];

/**
 * The level of the first rule that covers a host, so lists put the rule that should win first.
 * Its source is also sent into pages, so it must refer to nothing outside itself.
 */
export function levelOf(rules: readonly HostRule[], host: string): Level | undefined {
  for (const [pattern, level] of rules) {
    if (pattern === host || pattern === '*') return level;
    if (pattern.startsWith('*.') && `.${host}`.endsWith(pattern.slice(1))) return level;
  }
  return undefined;
}

export function permits(level: Level | undefined, access: Access): boolean {
  return level === 'act' || level === access;
}

/** The canonical host that a URL's content belongs to, or nothing for `about:`, `data:` and the like. */
export function hostOf(url: string): string | undefined {
  const inner = url.replace(/^(blob|filesystem):/, '');
  if (!/^(https?|wss?):/i.test(inner) || !URL.canParse(inner)) return undefined;
  return new URL(inner).hostname.replace(/\.$/, '');
}

/** A URL as it may be stored: without credentials, query or fragment. */
export function bareUrl(url: string): string {
  if (!URL.canParse(url)) return '';
  const { protocol, host, pathname } = new URL(url);
  if (host) return `${protocol}//${host}${pathname}`;
  return protocol === 'about:' ? `about:${pathname}` : protocol;
}
