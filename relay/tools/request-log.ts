import type { Protocol } from 'devtools-protocol';
import type { CdpEvent, CdpSession } from '../agents/tab.ts';
import { dropOldest } from '../protocol/drop-oldest.ts';
import type { OpenRequest } from './readiness.ts';

export interface LoggedRequest extends OpenRequest {
  number: number;
  requestId: string;
  session: CdpSession;
  method: string;
  url: string;
  type: string;
  status?: number;
  failure?: string;
  endedAt?: number;
}

const MAX_REQUESTS = 500;
const MAX_URL_LENGTH = 2000;
/** The kinds of request whose answer can change what a page says. */
const CONTENT_TYPES = new Set(['XHR', 'Fetch', 'Script', 'Stylesheet', 'EventSource']);
const CHANNEL_PATH = /\b(long-?poll(ing)?|poll(ing)?|subscribe|stream|sse|comet|listen|socket\.io|sockjs|signalr)\b/i;
/** Times and random numbers, which a page adds to a request only to get past caches. */
const CACHE_BUSTER = /\d{10,}/g;

/** A tab's latest requests, as far as the agent may hear of them. */
export class RequestLog {
  readonly #requestsById = new Map<string, LoggedRequest>();
  readonly #answered = new Set<string>();
  readonly #signatures = new WeakMap<LoggedRequest, string>();
  #count = 0;

  all(): LoggedRequest[] {
    return [...this.#requestsById.values()].filter(({ session }) => session.visible);
  }

  /** Those that could bring content and had not ended by `time`. */
  openAt(time: number): OpenRequest[] {
    return this.all().filter(
      ({ type, endedAt }) => CONTENT_TYPES.has(type) && (endedAt === undefined || endedAt >= time),
    );
  }

  hear(event: CdpEvent, session: CdpSession): void {
    if (event.is('Network.requestWillBeSent')) this.#add(event.params, session);
    else this.#update(event);
  }

  #update(heard: CdpEvent): void {
    const isEnd = heard.method === 'Network.loadingFinished' || heard.method === 'Network.loadingFailed';
    if (!isEnd && heard.method !== 'Network.responseReceived' && heard.method !== 'Network.dataReceived') return;
    const { requestId, response, errorText } = heard.params as Partial<
      Protocol.Network.ResponseReceivedEvent & Protocol.Network.LoadingFailedEvent
    >;
    const request = this.#requestsById.get(requestId ?? '');
    if (!request) return;
    request.heardAt = Date.now();
    request.isFlowing ||= heard.method === 'Network.dataReceived' || request.type === 'Script';
    request.status ??= response?.status;
    request.failure ??= errorText;
    request.isChannel ||= response?.mimeType === 'text/event-stream';
    if (!isEnd && response?.status !== 204) return;
    request.endedAt ??= request.heardAt;
    if (this.#answered.size > MAX_REQUESTS) this.#answered.clear();
    this.#answered.add(this.#signatures.get(request) ?? '');
  }

  /** What the page asks for from now on is its answer to something new, even if it has asked the same before. */
  startAfresh(): void {
    this.#answered.clear();
  }

  /** Chrome reports no end for requests that a navigation cuts off. */
  endAll(): void {
    for (const request of this.#requestsById.values()) request.endedAt ??= request.type === 'Document' ? undefined : 0;
    this.startAfresh();
  }

  #add({ requestId, request, type = 'Other' }: Protocol.Network.RequestWillBeSentEvent, session: CdpSession): void {
    if (!request.url.startsWith('http')) return;
    const url = request.url.slice(0, MAX_URL_LENGTH);
    const signature = `${url} ${request.postData?.slice(0, MAX_URL_LENGTH)}`.replace(CACHE_BUSTER, '');
    const logged: LoggedRequest = {
      number: ++this.#count,
      requestId,
      session,
      method: request.method,
      url,
      type,
      startedAt: Date.now(),
      isRepeat: this.#answered.has(signature),
      isChannel: type === 'EventSource' || (type !== 'Script' && CHANNEL_PATH.test(URL.parse(url)?.pathname ?? '')),
    };
    this.#signatures.set(logged, signature);
    this.#requestsById.delete(requestId);
    this.#requestsById.set(requestId, logged);
    dropOldest(this.#requestsById, MAX_REQUESTS);
  }
}
