import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../protocol/drop-oldest.ts';
import { CdpEvent, type EventTable, lookUp } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frame.ts';
import type { Tab } from '../tab.ts';
import { type Outcome, Twins } from './twins.ts';

const MOST_REQUESTS = 1000;

interface ToldRequest {
  requestId: string;
  session: CdpSession;
  frame: Frame;
  /** Of the document that made it, or that it is for. */
  loaderId: string;
  type: Protocol.Network.ResourceType;
  /** Before any redirect, which is how the page knows it. */
  url: string;
  startedAt: number;
  status?: number;
  hasEnded: boolean;
  /** Clients may have missed some of its events. */
  hasLapsed: boolean;
  twins?: Twins<ToldRequest>;
}

/**
 * The requests that clients have seen begin. They would wait for ever for one that ends while the tab is suspended, so
 * afterwards they are told what the page itself knows: that it has ended, and with which status.
 */
export class MissedRequests {
  readonly #requestsById = new Map<string, ToldRequest>();
  #wasSuspended = false;

  constructor(private readonly tab: Tab) {}

  /** For each event that clients are to be told of: what to tell them instead, if anything. */
  amend(event: CdpEvent, session: CdpSession): CdpEvent | undefined {
    const amended = lookUp(this.#amendments, event, session);
    return amended ? amended.result : event;
  }

  /** Puppeteer holds a response back until it has the extra information, which came earlier and may have been missed. */
  readonly #amendments: EventTable<CdpEvent | undefined> = {
    'Network.requestWillBeSent': (params, session, event) => {
      this.#add(params, session);
      return params.redirectHasExtraInfo && this.#requestsById.get(params.requestId)?.hasLapsed
        ? CdpEvent.of(event.method, { ...params, redirectHasExtraInfo: false })
        : event;
    },
    'Network.responseReceived': (params, _, event) => {
      const request = this.#requestsById.get(params.requestId);
      if (request) request.status = params.response.status;
      return request?.hasLapsed ? CdpEvent.of(event.method, { ...params, hasExtraInfo: false }) : event;
    },
    'Network.loadingFinished': ({ requestId }, _, event) => {
      const request = this.#requestsById.get(requestId);
      if (!request?.hasLapsed || request.status !== undefined) return this.#end(request, event);
      void this.#endLate(request);
      return undefined;
    },
    'Network.loadingFailed': ({ requestId }, _, event) => this.#end(this.#requestsById.get(requestId), event),
  };

  update(): void {
    const { isSuspended, frames } = this.tab;
    const hasResumed = this.#wasSuspended && !isSuspended;
    this.#wasSuspended = isSuspended;
    if (!hasResumed) return;
    const requests = [...this.#requestsById.values()];
    for (const request of requests) request.hasLapsed = true;
    for (const frame of frames.all()) {
      const isItsOwn = (request: ToldRequest) => request.frame === frame && request.loaderId === frame.loaderId;
      void this.#catchUp(frame, Twins.among(requests.filter(isItsOwn)));
    }
  }

  #end(request: ToldRequest | undefined, event: CdpEvent): CdpEvent {
    if (request) request.hasEnded = true;
    if (request?.twins?.isWorthAskingAgain()) void this.#catchUp(request.frame, [request.twins]);
    return event;
  }

  /** Its response was missed, and clients take none after the end. */
  async #endLate(request: ToldRequest): Promise<void> {
    await this.#catchUp(request.frame, Twins.among([request]));
    if (!request.hasEnded && !this.tab.isSuspended) this.#tell(request, { status: undefined, hasEnded: true });
  }

  #add(params: Protocol.Network.RequestWillBeSentEvent, session: CdpSession): void {
    const { requestId, frameId = '', type = 'Other', request, wallTime } = params;
    const frame = this.tab.frames.find(frameId);
    if (!frame || this.#requestsById.has(requestId) || !request.url.startsWith('http')) return;
    this.#requestsById.set(requestId, {
      requestId,
      session,
      frame,
      loaderId: type === 'Document' ? requestId : frame.loaderId,
      type,
      url: request.url,
      startedAt: wallTime * 1000,
      hasEnded: false,
      hasLapsed: params.redirectResponse !== undefined,
    });
    dropOldest(this.#requestsById, MOST_REQUESTS);
  }

  async #catchUp(frame: Frame, groups: Twins<ToldRequest>[]): Promise<void> {
    const open = groups.filter(({ isOpen }) => isOpen);
    if (open.length === 0) return;
    const loads = await this.tab.pages.watcher(
      frame,
      'loads',
      open.map(({ first }) => first.url),
    );
    if (!loads || !frame.visible || this.tab.isSuspended) return;
    for (const twins of open.filter(({ first }) => first.loaderId === frame.loaderId)) {
      const outcome = twins.first.type === 'Document' ? loads.document : twins.outcomeIn(loads.resources);
      for (const request of twins.requests) {
        request.twins = outcome ? undefined : twins;
        if (outcome && !request.hasEnded) this.#tell(request, outcome);
      }
    }
  }

  #tell(request: ToldRequest, { status, hasEnded }: Outcome): void {
    const { requestId, session, frame, loaderId, type, url } = request;
    request.hasLapsed &&= !hasEnded;
    const tell = (event: CdpEvent) => {
      this.amend(event, session);
      for (const attachment of session.attachments) attachment.deliver(event);
    };
    const subject = { requestId, timestamp: 0, type };
    const isUnanswered = request.status === undefined;
    // Of a picture or script from another origin, a page is not told the status even if all went well.
    if (type === 'Document' ? frame.isErrorPage : status === 0 && isUnanswered && ['Fetch', 'XHR'].includes(type)) {
      tell(CdpEvent.of('Network.loadingFailed', { ...subject, errorText: 'net::ERR_FAILED' }));
      return;
    }
    if (status && isUnanswered) {
      const details = { loaderId, frameId: frame.id, response: { ...BARE_RESPONSE, url, status }, hasExtraInfo: false };
      tell(CdpEvent.of('Network.responseReceived', { ...subject, ...details }));
    }
    if (hasEnded) tell(CdpEvent.of('Network.loadingFinished', { requestId, timestamp: 0, encodedDataLength: 0 }));
  }
}

const BARE_RESPONSE = {
  statusText: '',
  headers: {},
  mimeType: '',
  charset: '',
  connectionReused: false,
  connectionId: 0,
  encodedDataLength: 0,
  securityState: 'unknown',
} as const;
