import { CdpEvent } from '../cdp-event.ts';
import type { Frames } from '../frames.ts';

/**
 * The navigations that one client has seen begin. It may miss the end of one, in a pause or on a hidden page, and
 * Playwright would then wait for it before every action.
 */
export class DocumentRequests {
  readonly #frameIdsByRequestId = new Map<string, string>();

  note(event: CdpEvent): void {
    if (event.is('Network.requestWillBeSent')) {
      const { type, requestId, frameId } = event.params;
      if (type === 'Document' && frameId) this.#frameIdsByRequestId.set(requestId, frameId);
    } else if (event.is('Network.loadingFailed')) this.#frameIdsByRequestId.delete(event.params.requestId);
  }

  /** The news of each that is over without having made the frame's present document. */
  *failures(frames: Frames): Generator<CdpEvent> {
    for (const [requestId, frameId] of this.#frameIdsByRequestId) {
      const frame = frames.find(frameId);
      const isDone = !frame || frame.loaderId === requestId;
      if (!isDone && frame.nextLoaderId !== undefined) continue;
      this.#frameIdsByRequestId.delete(requestId);
      const params = {
        requestId,
        timestamp: 0,
        type: 'Document',
        errorText: 'net::ERR_ABORTED',
        canceled: true,
      } as const;
      if (!isDone) yield CdpEvent.of('Network.loadingFailed', params);
    }
  }
}
