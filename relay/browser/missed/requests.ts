import type { Protocol } from 'devtools-protocol';
import type { Load } from '../../page/messages.ts';
import { dropOldest } from '../../protocol/drop-oldest.ts';
import { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frame.ts';
import type { Tab } from '../tab.ts';

const MOST_REQUESTS = 1000;
/** How far the page's time for the start of a request may be from the debugger's. */
const SAME_START_MS = 25;

type Outcome = Pick<Load, 'status' | 'hasEnded'>;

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
  /** Its end may be what it takes to tell another's from it. */
  hasTwinInDoubt?: boolean;
}

/**
 * The requests that clients have seen begin. They would wait for ever for one that ends while the tab is suspended, so
 * afterwards they are told what the page itself knows: that it has ended, and with which status.
 */
export class MissedRequests {
  readonly #requestsById = new Map<string, ToldRequest>();
  #wasSuspended = false;

  constructor(private readonly tab: Tab) {}

  /** For each event that clients are told of. */
  note(event: CdpEvent, session: CdpSession): void {
    if (event.is('Network.requestWillBeSent')) this.#add(event.params, session);
    else if (event.is('Network.responseReceived')) {
      const request = this.#requestsById.get(event.params.requestId);
      if (request) request.status = event.params.response.status;
    } else if (event.is('Network.loadingFinished') || event.is('Network.loadingFailed')) {
      const request = this.#requestsById.get(event.params.requestId);
      if (request) request.hasEnded = true;
      if (request?.hasTwinInDoubt) void this.#catchUp(request.frame);
    }
  }

  update(): void {
    const { isSuspended, frames } = this.tab;
    const hasResumed = this.#wasSuspended && !isSuspended;
    this.#wasSuspended = isSuspended;
    if (hasResumed) for (const frame of frames.all()) void this.#catchUp(frame);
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
    });
    dropOldest(this.#requestsById, MOST_REQUESTS);
  }

  async #catchUp(frame: Frame): Promise<void> {
    const { loaderId } = frame;
    const requests = [...this.#requestsById.values()].filter(
      (told) => told.frame === frame && told.loaderId === loaderId,
    );
    const open = requests.filter(({ hasEnded }) => !hasEnded);
    if (open.length === 0) return;
    const loads = await this.tab.pages.watcher(
      frame,
      'loads',
      open.map(({ url }) => url),
    );
    if (!loads || !frame.visible || frame.loaderId !== loaderId || this.tab.isSuspended) return;
    const resources = requests.filter(({ type }) => type !== 'Document');
    for (const request of open) {
      const outcome = request.type === 'Document' ? loads.document : outcomeOf(request, resources, loads.resources);
      if (outcome && !request.hasEnded) this.#tell(request, outcome);
    }
  }

  #tell(request: ToldRequest, { status, hasEnded }: Outcome): void {
    const { requestId, session, frame, loaderId, type, url } = request;
    const tell = (event: CdpEvent) => {
      this.note(event, session);
      for (const attachment of session.attachments) attachment.deliver(event);
    };
    const subject = { requestId, timestamp: 0, type };
    if (type === 'Document' && frame.isErrorPage) {
      tell(CdpEvent.of('Network.loadingFailed', { ...subject, errorText: 'net::ERR_FAILED' }));
      return;
    }
    // The page is not told the status of every request to another origin.
    if (status > 0 && request.status === undefined) {
      const response = { ...BARE_RESPONSE, url, status };
      tell(
        CdpEvent.of('Network.responseReceived', {
          ...subject,
          loaderId,
          frameId: frame.id,
          response,
          hasExtraInfo: false,
        }),
      );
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

/**
 * Requests for one address at about one time cannot be told apart. So one is known to have ended only once all of them
 * have, and its status only if those that were missed agree.
 */
function outcomeOf(request: ToldRequest, requests: ToldRequest[], loads: Load[]): Outcome | undefined {
  const starts = requests.filter(({ url }) => url === request.url).map(({ startedAt }) => startedAt);
  const reach = (edge: number, start: number) => (Math.abs(start - edge) < 2 * SAME_START_MS ? start : edge);
  const first = starts.filter((start) => start < request.startedAt).reduceRight(reach, request.startedAt);
  const last = starts.filter((start) => start > request.startedAt).reduce(reach, request.startedAt);
  const isTwin = ({ url, startedAt }: ToldRequest | Load) =>
    url === request.url && startedAt > first - SAME_START_MS && startedAt < last + SAME_START_MS;
  const twins = requests.filter(isTwin);
  const statuses = loads.filter(isTwin).map(({ status }) => status);
  request.hasTwinInDoubt = statuses.length > 0 && statuses.length < twins.length;
  if (statuses.length !== twins.length) return undefined;
  for (const { hasEnded, status = 0 } of twins)
    if (hasEnded && statuses.includes(status)) statuses.splice(statuses.indexOf(status), 1);
  const [status = 0, ...others] = new Set(statuses);
  return { status: others.length === 0 ? status : 0, hasEnded: true };
}
