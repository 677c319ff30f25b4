import type { Protocol } from 'devtools-protocol';
import { CdpEvent, type EventTable } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import { headerOf, withoutCredentials } from './headers.ts';
import { asChromeWould } from './link/chrome-error.ts';
import type { Attachment } from './sharing/attachment.ts';

type Paused = Protocol.Fetch.RequestPausedEvent;
type Pattern = Protocol.Fetch.RequestPattern;

/** The relay sees each document's response: it tells where a frame really ends up, and whether it is a download. */
const OWN_PATTERN: Pattern = { resourceType: 'Document', requestStage: 'Response' };

/** Chrome gives a session one `Fetch` configuration. This merges the relay's with its clients', and sorts the requests. */
export class Interception {
  readonly #session: CdpSession;
  readonly #heldById = new Map<string, { client: Attachment; paused: Paused | undefined }>();
  readonly #wantsResponseById = new Map<string, Attachment>();
  /** An address that is answered with an empty page, without asking the network. */
  #blankAddress: string | undefined;

  constructor(session: CdpSession) {
    this.#session = session;
  }

  async update(): Promise<void> {
    const { tab, attachments, isWorker } = this.#session;
    if (tab.seal === 'person' || isWorker) return;
    const clients = tab.seal ? [] : [...attachments].flatMap(({ fetch }) => fetch?.patterns ?? []);
    const blank: Pattern[] = this.#blankAddress ? [{ resourceType: 'Document' }] : [];
    await this.#session.post('Fetch.enable', {
      patterns: [OWN_PATTERN, ...blank, ...clients],
      handleAuthRequests: true,
    });
  }

  serveBlank(address: string | undefined): Promise<void> {
    this.#blankAddress = address;
    return this.update();
  }

  /** The request that this client was handed. It is the client's no longer if `isAnswered`. */
  claim(client: Attachment, requestId: string, isAnswered: boolean): Paused | undefined {
    const held = this.#heldById.get(requestId);
    if (held?.client !== client) throw asChromeWould.noRequest();
    if (isAnswered) this.#heldById.delete(requestId);
    return held.paused;
  }

  wantResponse(client: Attachment, requestId: string): void {
    this.#wantsResponseById.set(requestId, client);
  }

  /** Lets go whatever waits on a client, or on any client, so that the page never freezes. */
  release(client?: Attachment): void {
    for (const [requestId, held] of this.#heldById) {
      if (client && held.client !== client) continue;
      this.#heldById.delete(requestId);
      if (held.paused) void this.#session.post('Fetch.continueRequest', { requestId });
      else this.#passAuthOn(requestId);
    }
  }

  forget(): void {
    this.#heldById.clear();
    this.#wantsResponseById.clear();
  }

  static readonly events: EventTable = {
    'Fetch.requestPaused': (paused, session) => session.interception.#onPaused(paused),
    'Fetch.authRequired': (params, session) => session.interception.#onAuth(params),
  };

  #onPaused(paused: Paused): void {
    const { requestId, request, resourceType, responseStatusCode: status, responseHeaders } = paused;
    const session = this.#session;
    const isResponse = status !== undefined || paused.responseErrorReason !== undefined;
    if (resourceType === 'Document' && !isResponse && request.url === this.#blankAddress) {
      const headers = [
        { name: 'Content-Type', value: 'text/html; charset=utf-8' },
        { name: 'Cache-Control', value: 'no-store' },
      ];
      void session.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders: headers, body: '' });
      return;
    }
    if (resourceType === 'Document' && this.takeDocument(paused)) return;
    const asker = isResponse ? this.#wantsResponseById.get(requestId) : undefined;
    if (isResponse) this.#wantsResponseById.delete(requestId);
    const client = this.#clients(paused).find(
      (client) => client === asker || client.fetch?.patterns.some((pattern) => matches(pattern, paused, isResponse)),
    );
    if (!client) {
      void this.#letThrough(paused);
      return;
    }
    this.#heldById.set(requestId, { client, paused });
    const shown = { ...paused, request: { ...request, headers: withoutCredentials(request.headers) } };
    shown.responseHeaders = responseHeaders?.filter(({ name }) => name.toLowerCase() !== 'set-cookie');
    client.sink.event(CdpEvent.of('Fetch.requestPaused', shown));
  }

  async #letThrough({ requestId, frameId, resourceType, request, responseStatusCode }: Paused): Promise<void> {
    const { frames, policy } = this.#session.tab;
    const frame = resourceType === 'Document' && responseStatusCode ? frames.find(frameId) : undefined;
    // After a redirect, the frame is heading somewhere else.
    if (frame?.parent && frame.heading === request.url && !policy.allows(request.url, 'act'))
      await frames.makeWayFor(frame, request.url);
    await this.#session.post('Fetch.continueRequest', { requestId });
  }

  /** Notes where a frame is going. True if the relay has dealt with the request; `body` is one that a client gave. */
  takeDocument(paused: Paused, body?: string): boolean {
    const { tab } = this.#session;
    const { frameId, request, responseStatusCode: status, responseHeaders = [] } = paused;
    const frame = tab.frames.find(frameId);
    const isRedirect = status !== undefined && status >= 300 && status < 400;
    const location = isRedirect ? headerOf(responseHeaders, 'location') : undefined;
    const next = location && URL.parse(location, request.url)?.href;
    // Chrome would offer to open another app.
    if (next && !/^https?:/.test(next))
      return this.#abort(paused, `A redirect to a ${new URL(next).protocol} link was refused.`);
    if (frame) frame.heading = next || request.url;
    if (status === undefined || next) return false;
    if (tab.downloads.takeResponse(this.#session, paused, body)) return true;
    if (frame)
      frame.nextResponse = {
        status,
        contentType: headerOf(responseHeaders, 'content-type') ?? '',
        method: request.method,
      };
    return (
      frame === tab.frames.main &&
      !tab.leaveFor(request.url) &&
      this.#abort(paused, 'A navigation was stopped while the page was being edited.')
    );
  }

  #abort({ requestId }: Paused, notice: string): true {
    this.#session.tab.notify(notice);
    void this.#session.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    return true;
  }

  #onAuth(params: Protocol.Fetch.AuthRequiredEvent): void {
    const { requestId, request } = params;
    const client = this.#clients(params).find(({ fetch }) => fetch?.handleAuthRequests);
    if (!client) {
      this.#passAuthOn(requestId);
      return;
    }
    this.#heldById.set(requestId, { client, paused: undefined });
    const shown = { ...params, request: { ...request, headers: withoutCredentials(request.headers) } };
    client.sink.event(CdpEvent.of('Fetch.authRequired', shown));
  }

  /** To the extension, which keeps Chrome from prompting. */
  #passAuthOn(requestId: string): void {
    void this.#session.post('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'Default' } });
  }

  #clients({ frameId, request }: Pick<Paused, 'frameId' | 'request'>): Attachment[] {
    const { tab, attachments } = this.#session;
    const frame = tab.frames.find(frameId) ?? this.#session.frame;
    return !tab.isSuspended && frame?.open && tab.policy.allows(request.url, 'act') ? [...attachments] : [];
  }
}

function matches(
  { urlPattern = '*', resourceType, requestStage }: Pattern,
  paused: Paused,
  isResponse: boolean,
): boolean {
  if ((requestStage === 'Response') !== isResponse) return false;
  // Chrome does not tell these apart when it intercepts.
  const kind = (type: string) => (['Fetch', 'EventSource'].includes(type) ? 'XHR' : type);
  if (resourceType && kind(resourceType) !== kind(paused.resourceType)) return false;
  return urlPattern === '*' || matchesWildcards(urlPattern, paused.request.url);
}

/** `*` is any text, `?` at most one character, and a backslash escapes. A regular expression could take for ever. */
export function matchesWildcards(pattern: string, text: string): boolean {
  let ends = [0];
  for (const token of pattern.match(/\\.|[\s\S]/g) ?? []) {
    const first = ends[0];
    if (first === undefined) return false;
    if (token === '*') ends = Array.from({ length: text.length - first + 1 }, (_, index) => first + index);
    else if (token === '?') ends = [...new Set(ends.flatMap((end) => (end < text.length ? [end, end + 1] : [end])))];
    else ends = ends.filter((end) => text[end] === token.at(-1)).map((end) => end + 1);
  }
  return ends.includes(text.length);
}
