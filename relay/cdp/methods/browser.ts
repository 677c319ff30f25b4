import { browserErrors } from '../../protocol/errors/browser.ts';
import { devToolsErrors } from '../../protocol/errors/devtools.ts';
import { answer, type Call, doNothing, each, guarded, list, type Routes, refuse, text, viaOf } from '../route.ts';
import { CONTEXT_ID } from '../targets.ts';

/** Clients size "the window" along with the viewport. They are given one of their own that shows nowhere. */
const WINDOW = { windowId: 1, bounds: { left: 0, top: 0, width: 1280, height: 800, windowState: 'normal' as const } };

async function setDownloadBehavior(
  call: Call<{ behavior: string; downloadPath?: string; eventsEnabled?: boolean }>,
): Promise<undefined> {
  const { connection, client, params, agent } = call;
  const folder = text(params.behavior, 'behavior').startsWith('allow')
    ? text(params.downloadPath, 'downloadPath')
    : undefined;
  // Playwright sends this as it connects, and gives up on an error. Its folder is checked at the first download.
  if (folder && client.attachment)
    await agent.act({ ...viaOf(call), name: 'download', access: 'none', quiet: true }, () =>
      agent.downloadFolder(folder),
    );
  connection.downloads.configure(client, { ...params, folder });
}

export const browserMethods = {
  'Browser.getVersion': answer(async ({ agent }) => {
    const { product, userAgent } = await agent.agents.versionOf(agent.profile);
    return { protocolVersion: '1.3', product, userAgent, revision: '', jsVersion: '' };
  }),
  // Chrome stays open: to an agent, closing the browser is closing its own tabs.
  'Browser.close': guarded({ name: 'close', access: 'none' }, ({ agent }) => void setImmediate(() => agent.end())),
  'Browser.setDownloadBehavior': answer(setDownloadBehavior),
  'Page.setDownloadBehavior': answer(setDownloadBehavior),
  'Browser.cancelDownload': answer(({ connection, params }) => void connection.downloads.cancel(params.guid)),
  'Browser.getWindowForTarget': answer(() => WINDOW),
  'Browser.getWindowBounds': answer(() => ({ bounds: WINDOW.bounds })),
  ...each('Browser', ['setWindowBounds', 'setContentsSize', 'resetPermissions'], doNothing),
  'Browser.grantPermissions': answer(({ method, params }) => {
    // The agent's own clipboard is open to its pages already.
    if (list(params.permissions, 'permissions').every((name) => String(name).startsWith('clipboard'))) return undefined;
    throw devToolsErrors.refused(method, "A permission would hold for the person's own tabs too.");
  }),
  'Browser.setPermission': refuse("A permission would hold for the person's own tabs too."),
  ...each(
    'Browser',
    ['crash', 'crashGpuProcess', 'executeBrowserCommand', 'getBrowserCommandLine'],
    refuse("The browser is the person's."),
  ),

  'Target.getBrowserContexts': answer(() => ({ browserContextIds: [], defaultBrowserContextId: CONTEXT_ID })),
  ...each(
    'Target',
    ['createBrowserContext', 'disposeBrowserContext'],
    refuse('Only the signed-in context is there: use browser.contexts()[0] in Playwright.'),
  ),
  'Target.getTargets': answer(({ connection, params }) => ({ targetInfos: connection.targets.list(params.filter) })),
  'Target.getTargetInfo': answer(({ connection, client, params }) => ({
    targetInfo: connection.targets.describe(params.targetId, client),
  })),
  'Target.setDiscoverTargets': answer(
    ({ connection, client, params }) => void connection.targets.discover(client, params),
  ),
  'Target.setAutoAttach': answer(async ({ connection, client, params }) => {
    if (params.autoAttach && !params.flatten) throw devToolsErrors.badParam('flatten', 'true');
    await connection.targets.autoAttach(client, params);
  }),
  'Target.attachToTarget': answer(({ connection, client, params }) => {
    if (!params.flatten) throw devToolsErrors.badParam('flatten', 'true');
    return { sessionId: connection.targets.attach(client, params.targetId).id };
  }),
  'Target.attachToBrowserTarget': answer(({ connection, client }) => ({
    sessionId: connection.targets.attach(client, connection.targets.root.targetId).id,
  })),
  'Target.detachFromTarget': answer(
    ({ connection, params }) => void connection.targets.session(params.sessionId ?? '?').end(),
  ),
  'Target.createTarget': answer(async (call) => {
    const { agent, params } = call;
    const url = text(params.url, 'url') || 'about:blank';
    const tab = await agent.openTab(viaOf(call), url === 'about:blank' ? undefined : url);
    if (call.connection.signal.aborted) {
      await tab.close();
      throw browserErrors.tabGone();
    }
    // As in Chrome, the reply does not wait for the page. What becomes of it shows in the next command.
    if (url !== 'about:blank')
      agent.navigate(tab.root, { url }, viaOf(call)).catch((error: Error) => tab.notify(error.message));
    return { targetId: tab.targetId };
  }),
  'Target.closeTarget': answer(async (call) => {
    await call.agent.closeTab(call.connection.targets.tabOf(call.params.targetId), viaOf(call));
    return { success: true };
  }),
  'Target.activateTarget': doNothing,
  ...each(
    'Target',
    ['exposeDevToolsProtocol', 'sendMessageToTarget', 'openDevTools'],
    refuse('It would go round the guard.'),
  ),

  ...each(
    'WebAuthn',
    ['enable', 'addVirtualAuthenticator'],
    refuse("A passkey made this way would be the agent's key to the person's account."),
  ),
  ...each(
    'Debugger',
    ['enable'],
    refuse("A paused page lays open every world in it, the person's extensions included."),
  ),
  ...each('Tracing', ['start'], refuse("A trace covers the person's own tabs too.")),
  ...each(
    'HeapProfiler',
    ['enable', 'takeHeapSnapshot'],
    refuse("The heap holds the person's extensions, and perhaps other tabs."),
  ),
  'Security.setIgnoreCertificateErrors': answer(({ method, params }) => {
    if (params.ignore) throw devToolsErrors.refused(method, "The person's cookies would go to whoever answers.");
    return undefined;
  }),
} satisfies Routes;
