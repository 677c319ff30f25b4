import type { Protocol } from 'devtools-protocol';
import type { RawJson } from '../../protocol/cdp.ts';
import { devToolsErrors } from '../../protocol/errors/devtools.ts';
import { configure, inPage, send, setting, switchable } from '../forward.ts';
import { type AnyRoute, each, list, type PageCall, type Routes, refuse, text } from '../route.ts';

const intercept = { name: 'intercept', access: 'none', quiet: true } as const;

/** A body is the agent's only if the host that it came from is granted. */
const body = inPage<'Network.getResponseBody'>(
  ({ attachment, params }) => ({
    name: 'read',
    access: 'read',
    within: attachment.session.tab.network.urlOf(params.requestId),
    waits: false,
  }),
  send,
) as AnyRoute;

/** Only the client that was handed a request answers it. While it holds one, its page and host are granted. */
async function answerRequest(
  { attachment, method, params }: PageCall<{ requestId: string }>,
  isFinal = true,
): Promise<RawJson> {
  const { session } = attachment;
  session.interception.claim(attachment, params.requestId, isFinal);
  return session.tab.debuggee.command(session, method, params);
}

function checkPattern(pattern: Protocol.Fetch.RequestPattern): Protocol.Fetch.RequestPattern {
  const { urlPattern = '*', resourceType, requestStage = 'Request' } = pattern;
  // Chrome refuses a whole configuration for one bad pattern, and the relay's own is part of it.
  const types = /^(Document|Stylesheet|Image|Media|Font|Script|XHR|Fetch|EventSource|CSPViolationReport|Ping|Other)$/;
  if (resourceType !== undefined && !types.test(text(resourceType, 'resourceType')))
    throw devToolsErrors.badParam('resourceType', 'a type that can be intercepted');
  if (requestStage !== 'Request' && requestStage !== 'Response')
    throw devToolsErrors.badParam('requestStage', 'Request or Response');
  return { urlPattern: text(urlPattern, 'urlPattern'), resourceType, requestStage };
}

export const networkMethods = {
  ...switchable('Network'),
  ...each('Network', ['getResponseBody', 'getRequestPostData', 'searchInResponseBody', 'streamResourceContent'], body),
  ...each(
    'Network',
    [
      'setCacheDisabled',
      'setExtraHTTPHeaders',
      'setUserAgentOverride',
      'setBlockedURLs',
      'emulateNetworkConditions',
      'emulateNetworkConditionsByRule',
      'overrideNetworkState',
      'setAttachDebugStack',
    ],
    setting(),
  ),
  'Network.setBypassServiceWorker': inPage(configure, ({ attachment, params }) =>
    attachment.set('Network.setBypassServiceWorker', {
      bypass: params.bypass || attachment.session.tab.network.bypassesWorkers,
    }),
  ),
  'Network.loadNetworkResource': refuse(
    "It reads any host with the person's cookies. Navigate there, or fetch from the page.",
  ),
  'Network.clearBrowserCache': refuse("It would empty the person's cache. Use Network.setCacheDisabled."),

  'Fetch.enable': inPage({ ...intercept, quiet: false }, ({ attachment, params }) =>
    attachment.intercept({
      patterns: list(params.patterns ?? [{}], 'patterns').map(checkPattern),
      handleAuthRequests: params.handleAuthRequests === true,
    }),
  ),
  'Fetch.disable': inPage(intercept, ({ attachment }) => attachment.intercept(undefined)),
  'Fetch.continueRequest': inPage(
    ({ params: { url } }) =>
      url === undefined ? intercept : { name: 'intercept', access: 'act', destination: text(url, 'url'), waits: false },
    (call) => {
      const { attachment, params } = call;
      const { session } = attachment;
      const paused = session.interception.claim(attachment, params.requestId, false);
      if (params.url !== undefined && !/^https?:/i.test(params.url))
        throw devToolsErrors.badParam('url', 'an http or https URL');
      if (params.interceptResponse) session.interception.wantResponse(attachment, params.requestId);
      // The relay has to see a document's response whatever the client wants.
      else if (paused?.resourceType === 'Document') delete params.interceptResponse;
      return answerRequest(call);
    },
  ),
  'Fetch.fulfillRequest': inPage(intercept, (call) => respond(call, call.params.body)),
  'Fetch.continueResponse': inPage(intercept, (call) => respond(call)),
  'Fetch.failRequest': inPage(intercept, (call) => answerRequest(call)),
  'Fetch.continueWithAuth': inPage(intercept, (call) => answerRequest(call)),
  'Fetch.getResponseBody': inPage({ name: 'read', access: 'none' }, (call) => answerRequest(call, false)),
  'Fetch.takeResponseBodyAsStream': inPage({ name: 'read', access: 'none' }, (call) => answerRequest(call, false)),
} satisfies Routes;

/** A response of the client's making can be a download like any other. */
function respond(call: PageCall<Protocol.Fetch.ContinueResponseRequest>, ownBody?: string): Promise<RawJson> | RawJson {
  const { attachment, params } = call;
  const { interception } = attachment.session;
  const paused = interception.claim(attachment, params.requestId, false);
  if ('binaryResponseHeaders' in params)
    throw devToolsErrors.badParam('binaryResponseHeaders', 'left out: use responseHeaders');
  // It would sign the person out.
  params.responseHeaders &&= list(params.responseHeaders, 'responseHeaders').filter(
    ({ name }) => !/^\s*clear-site-data/i.test(name),
  );
  if (paused?.resourceType !== 'Document' || params.responseCode === undefined) return answerRequest(call);
  const responseHeaders = list(params.responseHeaders ?? [], 'responseHeaders');
  if (!interception.takeDocument({ ...paused, responseStatusCode: params.responseCode, responseHeaders }, ownBody))
    return answerRequest(call);
  interception.claim(attachment, params.requestId, true);
  return '{}';
}
