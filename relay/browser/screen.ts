import { domainOf } from '../protocol/cdp.ts';
import { hostOf } from '../protocol/rules.ts';
import { CdpEvent, type EventTable, lookUp } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';

type Verdict = CdpEvent | undefined;

const never = (): Verdict => undefined;

const ifFrameIsVisible = ({ frameId }: { frameId: string }, { tab }: CdpSession, event: CdpEvent): Verdict =>
  tab.frames.find(frameId)?.visible ? event : undefined;

const ifContextIsAgents = (contextId: number | undefined, session: CdpSession, event: CdpEvent): Verdict =>
  contextId === undefined || session.contextsById.get(contextId)?.isAgents ? event : undefined;

/** Events that do not say which frame they are about pass only while the session has no hidden frame. */
const ifAllIsVisible = (session: CdpSession, event: CdpEvent): Verdict =>
  session.tab.frames.all().every((frame) => !frame.isIn(session) || frame.visible) ? event : undefined;

const screens: EventTable<Verdict> = {
  'Page.frameDetached': (params, session, event) =>
    params.reason === 'swap' ? ifFrameIsVisible(params, session, event) : undefined,
  'Page.frameStartedNavigating': ifFrameIsVisible,
  'Page.frameRequestedNavigation': ifFrameIsVisible,
  'Page.frameScheduledNavigation': ifFrameIsVisible,
  'Page.frameClearedScheduledNavigation': ifFrameIsVisible,
  'Page.frameSubtreeWillBeDetached': ifFrameIsVisible,
  'Page.fileChooserOpened': ifFrameIsVisible,
  'Page.documentOpened': ({ frame }, session, event) => ifFrameIsVisible({ frameId: frame.id }, session, event),
  'Page.frameResized': (_, __, event) => event,
  'Page.screencastFrame': (_, __, event) => event,
  'Runtime.executionContextsCleared': (_, __, event) => event,
  'Runtime.consoleAPICalled': (params, session, event) => ifContextIsAgents(params.executionContextId, session, event),
  'Runtime.bindingCalled': (params, session, event) => ifContextIsAgents(params.executionContextId, session, event),
  'Runtime.exceptionThrown': (params, session, event) =>
    ifContextIsAgents(params.exceptionDetails.executionContextId, session, event),
  'Runtime.exceptionRevoked': (_, __, event) => event,
  'Log.entryAdded': ({ entry: { url = '' } }, session, event) =>
    !hostOf(url) || session.tab.policy.allows(url, 'read') ? event : undefined,
  // Its reports quote cookies, and the addresses of every frame.
  'Audits.issueAdded': never,
  'Input.dragIntercepted': (_, __, event) => event,
  'DOM.documentUpdated': (_, __, event) => event,
};

/** Domains whose events say nothing that the agent could not ask the page for. */
const PLAIN_DOMAINS = new Set([
  'DOM',
  'CSS',
  'Accessibility',
  'Animation',
  'Performance',
  'PerformanceTimeline',
  'Overlay',
  'WebMCP',
]);

/**
 * What the agent may hear of an event, if anything. The life of frames, contexts and dialogs is not passed on from
 * here: each client is told the difference between what it knows and what it may see.
 */
export function screen(event: CdpEvent, session: CdpSession): Verdict {
  if (!session.visible && !event.is('Network.requestWillBeSent')) return undefined;
  const domain = domainOf(event.method);
  const listed = lookUp(domain === 'Network' ? session.tab.network.screens : screens, event, session);
  if (listed) return listed.result;
  return PLAIN_DOMAINS.has(domain) ? ifAllIsVisible(session, event) : undefined;
}

/** A line in the console, which is where a DevTools client hears what the relay did in its page. */
export function consoleWarning(text: string, contextId: number): CdpEvent {
  const args = [{ type: 'string' as const, value: `Chrome Relay: ${text}` }];
  return CdpEvent.of('Runtime.consoleAPICalled', {
    type: 'warning',
    args,
    executionContextId: contextId,
    timestamp: Date.now(),
  });
}
