import { CdpEvent, lookUp } from '../cdp-event.ts';
import type { Frame } from '../frame.ts';

const EVENT_BY_STAGE = { DOMContentLoaded: 'Page.domContentEventFired', load: 'Page.loadEventFired' } as const;

/**
 * To a new debugger session Chrome repeats each document's lifecycle, and the start of the top frame's navigation if one
 * is under way. The other events of loading, which clients and tools wait for, follow from those.
 */
export function inferLoading(frame: Frame): void {
  const { session } = frame;
  const { frames, debuggee } = session.tab;
  const infer = (event: CdpEvent) => lookUp(frames.events, event, session);
  for (const [stage, method] of Object.entries(EVENT_BY_STAGE)) {
    if (frame === session.frame && frame.hasReached(stage) && !frame.hasReached(method))
      infer(CdpEvent.of(method, { timestamp: 0 }));
  }
  if (!frame.parent && frame.lastStart?.generation !== debuggee.generation)
    frame.nextLoaderId = frame.heading = frame.nextResponse = undefined;
  if (frame.loading && frame.hasReached('load') && frame.nextLoaderId === undefined)
    infer(CdpEvent.of('Page.frameStoppedLoading', { frameId: frame.id }));
}
