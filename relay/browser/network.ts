import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../protocol/drop-oldest.ts';
import { bareUrl, hostOf } from '../protocol/rules.ts';
import { CdpEvent, type EventTable } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import { entriesOf, headerOf, withoutCredentials } from './headers.ts';
import { asChromeWould } from './link/chrome-error.ts';
import type { Tab } from './tab.ts';

const MOST_REQUESTS = 5000;

/** Decides what of a tab's traffic the agent hears: no cookies, nothing of hidden frames, no content of other hosts. */
export class Network {
  readonly #tab: Tab;
  /** Requests of frames that the agent may see. Each has its latest address. */
  readonly #urlsByRequestId = new Map<string, string>();
  #bypassesWorkers = false;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** While this is so, the `Network` domain stays enabled whatever clients do. */
  get bypassesWorkers(): boolean {
    return this.#bypassesWorkers;
  }

  /** A service worker's requests belong to no tab, so a block would miss them; and one may hold an agent's code. */
  async setUp(session: CdpSession): Promise<void> {
    if (!session.parent) this.#bypassesWorkers = this.#mustBypass();
    if (!this.#bypassesWorkers) return;
    await Promise.all([
      session.post('Network.enable'),
      session.post('Network.setBypassServiceWorker', { bypass: true }),
    ]);
  }

  refresh(): void {
    if (this.#bypassesWorkers || !this.#mustBypass() || !this.#tab.debuggee.isReady) return;
    for (const session of this.#tab.root.tree()) void this.setUp(session);
  }

  urlOf(requestId: string): string {
    const url = this.#urlsByRequestId.get(requestId);
    if (url === undefined) throw asChromeWould.noResource();
    return url;
  }

  /** Heard even while nothing is passed on, since Chrome keeps the body wherever a request has been sent on to. */
  readonly events: EventTable = {
    'Network.responseReceived': ({ requestId, response }) => {
      if (this.#urlsByRequestId.has(requestId)) this.#remember(requestId, response.url);
    },
  };

  /** What each event becomes. A `Network` event that is not listed is dropped. */
  readonly screens: EventTable<CdpEvent | undefined> = {
    'Network.requestWillBeSent': (params, session, event) => {
      const { requestId, frameId, request, redirectResponse } = params;
      const frame = frameId ? this.#tab.frames.find(frameId) : session.frame;
      // Leaving a hidden page for a granted one is the agent's to see.
      const isOwnNavigation = params.type === 'Document' && !frame?.parent && this.#isGranted(request.url);
      if (!(frame ?? session.frame)?.visible && !isOwnNavigation) return void this.#urlsByRequestId.delete(requestId);
      this.#remember(requestId, request.url);
      const shown = { ...request, headers: withoutCredentials(request.headers) };
      if (!redirectResponse && Object.keys(shown.headers).length === Object.keys(request.headers).length) return event;
      // Where another host sends the browser next is something that host said.
      const isOthers = redirectResponse && !this.#isGranted(redirectResponse.url) && !this.#isGranted(request.url);
      if (isOthers) Object.assign(shown, { url: originOf(request.url), urlFragment: undefined, headers: {} });
      const documentURL = isOthers ? originOf(params.documentURL) : params.documentURL;
      return CdpEvent.of(event.method, {
        ...params,
        documentURL,
        request: shown,
        redirectResponse: redirectResponse && this.#response(redirectResponse),
      });
    },
    'Network.responseReceived': (params, _, { method }) =>
      this.#urlsByRequestId.has(params.requestId)
        ? CdpEvent.of(method, { ...params, response: this.#response(params.response) })
        : undefined,
    // Clients wait for these two, which may come before the request that they belong to. So they are emptied, not dropped.
    'Network.requestWillBeSentExtraInfo': ({ requestId, headers, connectTiming }, _, { method }) => {
      const host = headerOf(entriesOf(headers), 'host') ?? headers[':authority'];
      const isGranted = host !== undefined && this.#isGranted(`http://${host}`);
      return CdpEvent.of(method, {
        requestId,
        connectTiming,
        associatedCookies: [],
        headers: isGranted ? withoutCredentials(headers) : {},
      });
    },
    'Network.responseReceivedExtraInfo': (
      { requestId, headers, statusCode, resourceIPAddressSpace },
      _,
      { method },
    ) => {
      const url = this.#urlsByRequestId.get(requestId);
      const next = headerOf(entriesOf(headers), 'location');
      if (url && next && statusCode >= 300 && URL.canParse(next, url))
        this.#remember(requestId, new URL(next, url).href);
      const shown = url && this.#isGranted(url) ? withoutCredentials(headers) : {};
      return CdpEvent.of(method, { requestId, statusCode, resourceIPAddressSpace, blockedCookies: [], headers: shown });
    },
    'Network.loadingFinished': (params, _, event) => this.#ifKnown(params, event),
    'Network.loadingFailed': (params, _, event) => this.#ifKnown(params, event),
    'Network.requestServedFromCache': (params, _, event) => this.#ifKnown(params, event),
    'Network.resourceChangedPriority': (params, _, event) => this.#ifKnown(params, event),
    'Network.dataReceived': (params, _, event) => this.#ifGranted(params, event),
    'Network.eventSourceMessageReceived': (params, _, event) => this.#ifGranted(params, event),
    'Network.webSocketCreated': ({ requestId, url }, session, event) => {
      if (!session.visible) return undefined;
      this.#remember(requestId, url.replace(/^ws/, 'http'));
      return this.#ifGranted({ requestId }, event);
    },
    'Network.webSocketWillSendHandshakeRequest': (params, _, { method }) =>
      this.#ifGranted(
        params,
        CdpEvent.of(method, { ...params, request: { headers: withoutCredentials(params.request.headers) } }),
      ),
    'Network.webSocketHandshakeResponseReceived': (params, _, { method }) => {
      const { status, statusText, headers } = params.response;
      return this.#ifGranted(
        params,
        CdpEvent.of(method, { ...params, response: { status, statusText, headers: withoutCredentials(headers) } }),
      );
    },
    'Network.webSocketFrameSent': (params, _, event) => this.#ifGranted(params, event),
    'Network.webSocketFrameReceived': (params, _, event) => this.#ifGranted(params, event),
    'Network.webSocketFrameError': (params, _, event) => this.#ifGranted(params, event),
    'Network.webSocketClosed': (params, _, event) => this.#ifGranted(params, event),
  };

  #mustBypass(): boolean {
    return this.#tab.seal !== undefined || this.#tab.profile.hasBlocks;
  }

  #isGranted(url: string): boolean {
    return this.#tab.policy.allows(url, 'read');
  }

  #remember(requestId: string, url: string): void {
    this.#urlsByRequestId.set(requestId, url.startsWith('data:') ? 'data:,' : url);
    dropOldest(this.#urlsByRequestId, MOST_REQUESTS);
  }

  #ifKnown({ requestId }: { requestId: string }, event: CdpEvent): CdpEvent | undefined {
    return this.#urlsByRequestId.has(requestId) ? event : undefined;
  }

  #ifGranted({ requestId }: { requestId: string }, event: CdpEvent): CdpEvent | undefined {
    const url = this.#urlsByRequestId.get(requestId);
    return url !== undefined && this.#isGranted(url) ? event : undefined;
  }

  #response(response: Protocol.Network.Response): Protocol.Network.Response {
    const shown = { ...response, headersText: undefined, requestHeadersText: undefined, requestHeaders: undefined };
    if (this.#isGranted(response.url)) return { ...shown, headers: withoutCredentials(response.headers) };
    return { ...shown, url: originOf(response.url), statusText: '', headers: {} };
  }
}

function originOf(url: string): string {
  return hostOf(url) ? `${new URL(url).origin}/` : bareUrl(url);
}
