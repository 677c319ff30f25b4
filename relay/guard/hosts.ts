import { isIPv4, isIPv6 } from 'node:net';
import { guardErrors } from '../protocol/errors/guard.ts';
import { levelOf } from '../protocol/rules.ts';
import { isPublicSuffix } from './public-suffix.ts';

const HOST_NAME = /^(?=.{1,253}$)[a-z\d_-]{1,63}(\.[a-z\d_-]{1,63})*$/;

/** The host of a rule, from whatever a person types or pastes: ASCII, lower case, with `*.` kept. */
export function canonicalHost(text: string): string {
  const address = text.trim().replace(/^(https?|wss?|\*):\/\//i, '');
  const wildcard = address.startsWith('*.');
  const rest = wildcard ? address.slice(2) : address;
  const url = `http://${isIPv6(rest) ? `[${rest}]` : rest}`;
  // Without a scheme, "name@example.com" is an email address and "/tmp/x" a path.
  const mistaken = /^[/\\]|^[^/?#]*(\s|:\/)/.test(rest) || (address === text.trim() && /^[^/?#]*@/.test(rest));
  if (mistaken || !URL.canParse(url)) throw guardErrors.badHost(text);
  const host = new URL(url).hostname.replace(/\.$/, '');
  // URLs read a mere "8080" as the address 0.0.31.144.
  const isWhole = isIPv4(host) ? rest.includes(host) : host.startsWith('[') || HOST_NAME.test(host);
  if (!isWhole || (wildcard && (isIPv4(host) || host.startsWith('[')))) throw guardErrors.badHost(text);
  if (wildcard && isPublicSuffix(host)) throw guardErrors.publicSuffix(host);
  return wildcard ? `*.${host}` : host;
}

/** Whether a rule for `pattern` applies to every host that a rule for `host` does. */
export function covers(pattern: string, host: string): boolean {
  return levelOf([[pattern, 'act']], host) !== undefined;
}

/** Takes a host as `hostOf` gives it. The unspecified addresses count, since they reach this machine. */
export function isLoopback(host: string): boolean {
  return /(^|\.)localhost$|^127(\.\d+){3}$|^0\.0\.0\.0$|^\[::(1|ffff:(7f[\da-f]{2}:[\da-f]+|0:0))?\]$/.test(host);
}
