import type { Protocol } from 'devtools-protocol';
import { untilCommitted } from '../../agents/tab.ts';
import { devToolsErrors } from '../../protocol/errors/devtools.ts';
import { configure, forward, inPage, read, send, setting, switchable, tidy } from '../forward.ts';
import {
  type AnyRoute,
  answer,
  doNothing,
  each,
  onPage,
  type PageCall,
  type Routes,
  refuse,
  text,
  viaOf,
} from '../route.ts';
import { hasForeignFrames } from '../scope.ts';
import { unreserved } from './runtime.ts';

/** For methods that return every frame of a process at once. */
export const readWhole = inPage({ name: 'read', access: 'read' }, (call) => {
  const { session } = call.attachment;
  const isPartlyHidden =
    call.method === 'Page.captureSnapshot'
      ? session.tab.frames.all().some(({ visible }) => !visible)
      : hasForeignFrames(session, 'read');
  if (isPartlyHidden) throw devToolsErrors.refused(call.method, 'The page has frames of hosts that are not granted.');
  return send(call);
}) as AnyRoute;

const readResource = inPage<'Page.getResourceContent'>(
  ({ params }) => ({ name: 'read', access: 'read', within: text(params.url, 'url'), waits: false }),
  send,
) as AnyRoute;

async function visibleTree(call: PageCall<unknown>): Promise<string> {
  const { session, view } = call.attachment;
  const { frames } = session.tab;
  const isListed = ({ frame: { id } }: Protocol.Page.FrameTree) => {
    const frame = frames.find(id);
    return frame && view.mayList(frame);
  };
  const prune = (tree: Protocol.Page.FrameTree): Protocol.Page.FrameTree => ({
    ...tree,
    childFrames: tree.childFrames?.filter(isListed).map(prune),
  });
  const { frameTree } = JSON.parse(await view.whileFetchingTree(() => send(call)));
  return JSON.stringify({ frameTree: prune(frameTree) });
}

export const pageMethods = {
  ...switchable('Page'),
  'Page.navigate': {
    run: (call) =>
      call.agent.navigate(
        onPage(call).attachment.session,
        { ...call.params, url: text(call.params.url, 'url') },
        viaOf(call),
      ),
  },
  // Its script would run in every frame, unchecked.
  'Page.reload': inPage({ name: 'navigate', access: 'read' }, async (call) => {
    await untilCommitted(call.attachment.session.tab.frames.main);
    return send({ ...call, params: { ignoreCache: call.params.ignoreCache } });
  }),
  'Page.getNavigationHistory': inPage({ name: 'read', access: 'none', quiet: true }, async ({ agent, attachment }) => {
    const history = await attachment.session.own('Page.getNavigationHistory');
    const hidden = { url: 'about:blank', userTypedURL: 'about:blank', title: '' };
    const entries = history.entries.map((entry) =>
      agent.allows(entry.url, 'read') ? { ...entry, userTypedURL: entry.url } : { ...entry, ...hidden },
    );
    return { ...history, entries };
  }),
  // Where it leads is checked on arrival, like any link.
  'Page.navigateToHistoryEntry': inPage(
    { name: 'navigate', access: 'none' },
    async ({ attachment: { session }, params }) => {
      await untilCommitted(session.tab.frames.main);
      return session.sendBlind('Page.navigateToHistoryEntry', params);
    },
  ),
  'Page.stopLoading': inPage(configure, ({ attachment }) => attachment.session.own('Page.stopLoading')),
  'Page.close': {
    run: (call) => call.agent.closeTab(onPage(call).attachment.session.tab, viaOf(call)),
  },
  'Page.bringToFront': doNothing,

  'Page.getFrameTree': inPage({ name: 'read', access: 'read', quiet: true }, visibleTree),
  'Page.getResourceTree': inPage({ name: 'read', access: 'read', quiet: true }, visibleTree),
  ...each('Page', ['getResourceContent', 'searchInResource'], readResource),
  ...each('Page', ['getLayoutMetrics', 'screencastFrameAck'], tidy),
  ...each('Page', ['getPermissionsPolicyState', 'getOriginTrials'], read),
  'Page.captureSnapshot': readWhole,
  'Page.captureScreenshot': forward('read', 'screenshot'),
  // The text of a PDF is compressed, out of redaction's reach, so it counts as a picture; but hidden frames stay hidden.
  'Page.printToPDF': inPage({ name: 'screenshot', access: 'read' }, (call) => {
    if (call.attachment.session.tab.frames.hiddenHosts().length === 0) return send(call);
    throw devToolsErrors.refused(call.method, 'The page has frames of hosts that are not granted.');
  }),
  'Page.startScreencast': inPage(
    { name: 'screenshot', access: 'read' },
    ({ attachment, params }) => void attachment.session.tab.awake.startFor(attachment, params ?? {}),
  ),
  'Page.stopScreencast': answer((call) => void call.client.tab?.awake.stopFor(onPage(call).attachment)),

  'Page.setDocumentContent': inPage({ name: 'edit', access: 'act' }, ({ attachment, params }, { frame }) => {
    if (!frame) throw devToolsErrors.badParam('frameId', 'a string');
    return attachment.session.tab.pages.write(frame, text(params.html, 'html'));
  }),
  'Page.handleJavaScriptDialog': inPage(
    ({ params }) => ({
      name: 'dialog',
      access: params.accept ? 'act' : 'read',
      target: params.accept ? 'accept' : 'dismiss',
      inputLength: params.promptText?.length,
    }),
    send,
  ),
  'Page.resetNavigationHistory': forward('act', 'edit'),

  'Page.createIsolatedWorld': inPage({ name: 'configure', access: 'read', quiet: true }, (call) => {
    const worldName = unreserved(call.params.worldName ?? '', 'worldName');
    const { tab } = call.attachment.session;
    tab.clientWorlds.add(worldName);
    // It may be there already, from before the relay restarted.
    tab.announce();
    return send({ ...call, params: { frameId: call.params.frameId, worldName } });
  }),
  'Page.addScriptToEvaluateOnNewDocument': inPage(
    ({ params }) => ({
      name: 'script',
      access: 'none',
      script: text(params.source, 'source'),
      quiet: params.source === '',
    }),
    async ({ attachment, params }) => {
      if (params.worldName !== undefined)
        attachment.session.tab.clientWorlds.add(unreserved(params.worldName, 'worldName'));
      return { identifier: await attachment.scripts.add(params) };
    },
  ),
  'Page.removeScriptToEvaluateOnNewDocument': inPage(configure, ({ attachment, params }) =>
    attachment.scripts.remove(params.identifier),
  ),

  // The relay keeps both on for itself.
  'Page.setLifecycleEventsEnabled': inPage(configure, async ({ attachment, params }) => {
    await attachment.session.caughtUp();
    attachment.wantsLifecycle = params.enabled === true;
    attachment.view.repeatLifecycle();
  }),
  'Page.setInterceptFileChooserDialog': inPage(configure, ({ attachment, params }) => {
    attachment.wantsFileChooser = params.enabled === true;
  }),
  ...each(
    'Page',
    ['setBypassCSP', 'setFontFamilies', 'setFontSizes', 'setAdBlockingEnabled', 'setPrerenderingAllowed'],
    setting(),
  ),
  ...each(
    'Page',
    ['addScriptToEvaluateOnLoad', 'removeScriptToEvaluateOnLoad'],
    refuse('Use Page.addScriptToEvaluateOnNewDocument.'),
  ),
  ...each('Page', ['crash', 'setWebLifecycleState'], refuse("The tab may share its process with the person's own.")),
} satisfies Routes;
