import type { Protocol } from 'devtools-protocol';

export function headerOf(headers: Protocol.Fetch.HeaderEntry[], lowerCaseName: string): string | undefined {
  return headers.find(({ name }) => name.toLowerCase() === lowerCaseName)?.value;
}

export function entriesOf(headers: Protocol.Network.Headers = {}): Protocol.Fetch.HeaderEntry[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}

/** Leaves out what the browser adds by itself and the page cannot see: cookies, and a remembered HTTP login. */
export function withoutCredentials(headers: Protocol.Network.Headers): Protocol.Network.Headers {
  const isCredential = ([name, value]: [string, string]) =>
    /^((set-)?cookie2?|proxy-authorization)$/i.test(name) ||
    (/^authorization$/i.test(name) && /^(basic|digest|negotiate|ntlm) /i.test(value));
  return Object.fromEntries(Object.entries(headers).filter((header) => !isCredential(header)));
}
