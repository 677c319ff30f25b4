import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { Attachment, CdpSession, Tab } from '../agents/tab.ts';
import { devToolsErrors } from '../protocol/errors/devtools.ts';
import type { Connection } from './connection.ts';
import { list } from './route.ts';
import { markObjects } from './scope.ts';

type Info = Protocol.Target.TargetInfo;
type Filter = Protocol.Target.TargetFilter;

/** Playwright ignores a target that has no context. */
export const CONTEXT_ID = 'C0DE0000000000000000000000000001';
const BROWSER: Info = {
  targetId: 'browser',
  type: 'browser',
  title: '',
  url: '',
  attached: true,
  canAccessOpener: false,
};
const DEFAULT_FILTER: Filter = [{ type: 'browser', exclude: true }, { type: 'tab', exclude: true }, {}];
/** Puppeteer expects a `tab` target above each page. */
const TAB_PREFIX = 'tab-';

function passes(filter: Filter, type: string): boolean {
  const entry = filter.find((entry) => entry.type === undefined || entry.type === type);
  return entry !== undefined && !entry.exclude;
}

/** One of a connection's sessions: on the browser, on a `tab` target, or on a page, frame or worker. */
export class ClientSession {
  readonly children = new Set<ClientSession>();
  attachment: Attachment | undefined;
  discovers: Filter | undefined;
  attachesTo: Filter | undefined;

  constructor(
    readonly id: string,
    readonly targetId: string,
    readonly tab: Tab | undefined,
    readonly end: () => void,
  ) {}
}

/** The targets that one connection sees, which are its agent session's tabs and nothing else. */
export class Targets {
  readonly root = new ClientSession('', BROWSER.targetId, undefined, () => undefined);
  readonly #connection: Connection;
  readonly #sessionsById = new Map([['', this.root]]);
  /** The tabs that it has been shown, as they were when it could last see them. */
  readonly #infosByTab = new Map<Tab, Info>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  session(id: string): ClientSession {
    const session = this.#sessionsById.get(id);
    if (!session) throw devToolsErrors.unknownSession();
    return session;
  }

  /** A tab that is suspended stays hidden until it no longer is. */
  update(tab: Tab): void {
    if (tab.isWithheld || tab.opening || tab.gone) return;
    const known = this.#infosByTab.get(tab);
    const { opener } = tab.popups;
    const info: Info = {
      targetId: tab.targetId,
      type: 'page',
      title: tab.title,
      url: tab.frames.main.url,
      attached: true,
      canAccessOpener: false,
      browserContextId: CONTEXT_ID,
      ...(opener && this.#infosByTab.has(opener) && { openerId: opener.targetId, openerFrameId: opener.targetId }),
    };
    if (known?.url === info.url && known.title === info.title) return;
    this.#infosByTab.set(tab, info);
    for (const targetInfo of withTabTarget(info)) {
      this.#tellDiscoverers(targetInfo.type, known ? 'Target.targetInfoChanged' : 'Target.targetCreated', {
        targetInfo,
      });
      for (const session of known ? [] : this.#browserSessions()) {
        if (session.attachesTo && passes(session.attachesTo, targetInfo.type))
          this.attach(session, targetInfo.targetId);
      }
    }
  }

  remove(tab: Tab): void {
    const info = this.#infosByTab.get(tab);
    if (!info) return;
    for (const session of [...this.#sessionsById.values()].reverse()) if (session.tab === tab) session.end();
    this.#infosByTab.delete(tab);
    for (const { type, targetId } of withTabTarget(info).reverse())
      this.#tellDiscoverers(type, 'Target.targetDestroyed', { targetId });
  }

  list(filter = DEFAULT_FILTER): Info[] {
    const tabs = [...this.#infosByTab].flatMap(([tab, info]) => [
      ...withTabTarget(info),
      ...this.#childrenOf(tab).map(describeChild),
    ]);
    return [BROWSER, ...tabs].filter(({ type }) => passes(list(filter, 'filter'), type));
  }

  describe(targetId: string | undefined, client: ClientSession): Info {
    const info = this.list([{}]).find((info) => info.targetId === (targetId ?? client.targetId));
    if (!info) throw devToolsErrors.unknownTarget();
    return info;
  }

  tabOf(targetId: string): Tab {
    const isIt = (tab: Tab) => [tab.targetId, TAB_PREFIX + tab.targetId].includes(targetId);
    // Its own tab is the agent's to close even while it is hidden.
    const tab = [...this.#connection.agent.tabs].find(isIt);
    if (!tab) throw devToolsErrors.unknownTarget();
    return tab;
  }

  /** Its sessions on this tab's page that listen to `Page`. */
  pagesOf(tab: Tab): ClientSession[] {
    return [...this.#sessionsById.values()].filter(
      ({ attachment }) => attachment?.session === tab.root && attachment.domains.has('Page'),
    );
  }

  discover(
    client: ClientSession,
    { discover, filter = DEFAULT_FILTER }: Protocol.Target.SetDiscoverTargetsRequest,
  ): void {
    const isNew = discover && !client.discovers;
    client.discovers = discover ? list(filter, 'filter') : undefined;
    for (const targetInfo of isNew ? this.list(filter) : []) {
      if (!['iframe', 'worker'].includes(targetInfo.type))
        this.#connection.emit(client, 'Target.targetCreated', { targetInfo });
    }
  }

  async autoAttach(client: ClientSession, request: Protocol.Target.SetAutoAttachRequest): Promise<void> {
    const { autoAttach, waitForDebuggerOnStart: waits, filter = DEFAULT_FILTER } = request;
    const { attachment, tab } = client;
    if (attachment) {
      // The frames of its session must have reached the client before their children do.
      if (!attachment.session.isWorker && !attachment.session.isHeldBack) await attachment.session.caughtUp();
      attachment.autoAttach = autoAttach ? { waits } : undefined;
      attachment.view.catchUp();
      return;
    }
    client.attachesTo = autoAttach ? list(filter, 'filter') : undefined;
    const attached = new Set([...client.children].map(({ targetId }) => targetId));
    const candidates = this.list(autoAttach ? filter : []).filter(({ type, targetId }) =>
      tab ? targetId === tab.targetId : type === 'page' || type === 'tab',
    );
    for (const { targetId } of candidates) if (!attached.has(targetId)) this.attach(client, targetId);
  }

  attach(parent: ClientSession, targetId: string): ClientSession {
    if (targetId === BROWSER.targetId) return this.#open(parent, BROWSER);
    for (const [tab, info] of this.#infosByTab) {
      const [tabInfo] = withTabTarget(info);
      if (targetId === tabInfo.targetId) return this.#open(parent, tabInfo, tab);
      if (targetId === tab.targetId) return this.#open(parent, info, tab, tab.root);
      const child = this.#childrenOf(tab).find(({ target }) => target.targetId === targetId);
      if (child) return this.#open(parent, describeChild(child), tab, child);
    }
    throw devToolsErrors.unknownTarget();
  }

  close(): void {
    for (const session of this.root.children) session.end();
  }

  #open(
    parent: ClientSession,
    targetInfo: Info,
    tab?: Tab,
    target?: CdpSession,
    waitingForDebugger = false,
  ): ClientSession {
    const connection = this.#connection;
    const { targetId } = targetInfo;
    const sessionId = randomUUID().replaceAll('-', '').toUpperCase();
    const client = new ClientSession(sessionId, targetId, tab, () => {
      if (!this.#sessionsById.delete(sessionId)) return;
      for (const child of client.children) child.end();
      client.attachment?.detach();
      parent.children.delete(client);
      connection.emit(parent, 'Target.detachedFromTarget', { sessionId, targetId });
    });
    const attachment = target?.attach({
      event: ({ method, raw }) => connection.emit(client, method, attachment ? markObjects(attachment, raw) : raw),
      attachChild: (child, isHeldBack) =>
        this.#open(client, describeChild(child), tab, child, isHeldBack).attachment as Attachment,
      detached: client.end,
    });
    client.attachment = attachment;
    this.#sessionsById.set(sessionId, client);
    parent.children.add(client);
    connection.emit(parent, 'Target.attachedToTarget', { sessionId, targetInfo, waitingForDebugger });
    return client;
  }

  #childrenOf(tab: Tab): CdpSession[] {
    return tab.isWithheld ? [] : [...tab.root.tree()].filter((session) => session.parent && session.visible);
  }

  #browserSessions(): ClientSession[] {
    return [...this.#sessionsById.values()].filter(({ tab }) => !tab);
  }

  #tellDiscoverers(type: string, method: string, params: object): void {
    for (const session of this.#browserSessions()) {
      if (session.discovers && passes(session.discovers, type)) this.#connection.emit(session, method, params);
    }
  }
}

function withTabTarget(page: Info): [tab: Info, page: Info] {
  return [{ ...page, type: 'tab', targetId: TAB_PREFIX + page.targetId }, page];
}

function describeChild({ target, frame, isWorker, isHeldBack }: CdpSession): Info {
  const { targetId, type, title, url } = target;
  const parentFrameId = isWorker ? frame?.id : frame?.parent?.id;
  const shown = isWorker ? { url, title } : { url: isHeldBack ? '' : (frame?.url ?? ''), title: '' };
  return {
    targetId,
    type,
    ...shown,
    parentFrameId,
    attached: true,
    canAccessOpener: false,
    browserContextId: CONTEXT_ID,
  };
}
