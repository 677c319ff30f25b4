import type { IncomingMessage } from 'node:http';
import { callerErrors, grounds } from '../protocol/errors/callers.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import type { Caller } from '../protocol/identity.ts';
import { EXTENSION_ID } from '../protocol/pairing.ts';
import type { Services } from './services.ts';

export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;

/** Any port, as `ssh -R` may forward from another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;
const OPEN_TO_EXTENSION = ['/extension', '/health'];

/** Turns away web pages and rebound DNS names, before any route and whatever secret they have. */
export function screen({ callers }: Services, request: IncomingMessage): URL {
  const { host = '', origin, 'sec-fetch-site': site } = request.headers;
  if (!LOOPBACK_HOST.test(host)) throw callers.refusals.record('A web page or program', grounds.foreignHost());
  const address = addressOf(request);
  if (origin === undefined && site === undefined) return address;
  // Chrome marks the extension's own requests, and the address bar's, as coming from no site. A page cannot.
  const isOurs = origin === undefined ? site === 'none' : origin === EXTENSION_ORIGIN;
  if (isOurs && OPEN_TO_EXTENSION.includes(address.pathname)) return address;
  throw callers.refusals.record('A web page', grounds.webPage());
}

export function addressOf({ headers, url = '' }: IncomingMessage): URL {
  const address = url.startsWith('/') && URL.parse(`http://${headers.host}${url}`);
  if (!address) throw serverErrors.malformedHttp();
  return address;
}

export function tokenOf(request: IncomingMessage): string | undefined {
  const inHeader = /^Bearer +(\S+)/i.exec(request.headers.authorization ?? '')?.[1];
  return addressOf(request).searchParams.get('token') ?? inHeader;
}

/** The caller behind a request. A key's URL may also name a profile and a session. */
export async function authenticate(services: Services, request: IncomingMessage): Promise<Caller> {
  const address = addressOf(request);
  const caller = await services.callers.admit(request.socket, tokenOf(request));
  const sessionName = caller.sessionName ?? (address.searchParams.get('session')?.slice(0, 200) || undefined);
  return { ...inProfile(services, caller, address.searchParams.get('profile') || undefined), sessionName };
}

export function inProfile({ browsing }: Services, caller: Caller, profile: string | undefined): Caller {
  if (profile === undefined) return caller;
  const { id } = browsing.profile(profile);
  if (caller.confined && id !== caller.profileId) throw callerErrors.otherProfile();
  return { ...caller, profileId: id };
}

export function devToolsUrl(host: string, query: { token?: string; profile?: string; session?: string }): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `ws://${host}/cdp?${new URLSearchParams(given)}`;
}
