import type { Protocol } from 'devtools-protocol';
import { type Access, hostOf } from '../protocol/rules.ts';
import { CdpEvent, type EventTable } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import type { Context } from './contexts.ts';
import { Frame } from './frame.ts';
import type { Tab } from './tab.ts';

/** Every frame of a tab, across its processes, and which of them the agent may see. */
export class Frames {
  readonly main: Frame;
  readonly #tab: Tab;
  readonly #framesById = new Map<string, Frame>();
  readonly #heardOfWhileLoading = new Set<Set<string>>();
  /** The order of the latest milestone. */
  order = 0;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.main = new Frame(tab.targetId, tab.root);
    this.#framesById.set(this.main.id, this.main);
  }

  find(id: string): Frame | undefined {
    return this.#framesById.get(id);
  }

  all(): Frame[] {
    return [...this.main.tree()];
  }

  /** The hosts that would have to be granted for more of this page to be seen. */
  hiddenHosts(): string[] {
    const hidden = this.all().filter((frame) => !frame.visible && frame.parent?.visible);
    const sites = hidden.flatMap(({ sites }) => sites).filter((site) => !this.#tab.policy.allows(site, 'read'));
    return [...new Set(sites.flatMap((site) => hostOf(site) ?? []))];
  }

  /** Applies the grants to a frame and all below it. */
  judge(top: Frame = this.main): void {
    const { policy } = this.#tab;
    for (const frame of top.tree()) {
      const wasOpen = frame.open;
      const { sites, parent } = frame;
      const allows = (access: Access) => sites.every((site) => policy.allows(site, access));
      frame.visible = (parent?.visible ?? true) && allows('read');
      frame.open = frame.visible && (parent?.open ?? true) && allows('act');
      if (frame.open !== wasOpen) this.#tab.pages.shield(frame);
    }
  }

  /**
   * An inner frame has the response of a document that the agent may not act on. The frame is closed to new commands at
   * once, and the document may commit when Chrome has run those that were let through before.
   */
  async makeWayFor(frame: Frame, url: string): Promise<void> {
    if (!this.#tab.debuggee.isReady) return;
    this.#expect(frame, url);
    // A frame's own session answers nothing while it navigates, and voids what it is asked once it is hidden.
    await Promise.allSettled([frame.parent?.session.caughtUp()]);
  }

  /** A blank document has the origin of whoever made it, which only its context tells. */
  learnOrigin({ frame, origin }: Context): void {
    const isOthers =
      origin.startsWith('chrome-extension:') || (hostOf(origin) && hostOf(origin) !== hostOf(frame?.site ?? ''));
    if (!frame || hostOf(frame.url) || !isOthers) return;
    frame.site = origin;
    this.#judged(frame);
  }

  /** A frame has moved to a process of its own. If it is held back, it has not yet said where it is going. */
  handOver(session: CdpSession, isHeldBack: boolean): void {
    const { targetId, parentFrameId, url } = session.target;
    const known = this.find(targetId);
    if (known && isHeldBack) known.former ??= { session: known.session, site: known.site, loaderId: known.loaderId };
    // The move has ended while the debugger was away.
    else if (known && url) known.former = undefined;
    const frame = this.#ensure(targetId, parentFrameId ?? session.parent?.target.targetId, session);
    if (!frame) return;
    this.#hearOf(frame.id);
    const address = (isHeldBack ? frame.heading : undefined) ?? url;
    frame.site = address && address !== 'about:blank' ? siteOf(address, frame) : 'about:unknown';
    this.judge(frame);
  }

  /**
   * Takes in the frames that a session had before the relay was listening. Events can pass Chrome's answer on its way
   * through the extension, so what they have said of a frame meanwhile stands.
   */
  async load(session: CdpSession): Promise<void> {
    const heardOf = new Set<string>();
    this.#heardOfWhileLoading.add(heardOf);
    const reply = await session.post('Page.getFrameTree').finally(() => this.#heardOfWhileLoading.delete(heardOf));
    if (!reply) return;
    const present = new Set(heardOf);
    const visit = ({ frame: details, childFrames = [] }: Protocol.Page.FrameTree) => {
      if (heardOf.has(details.id)) return;
      present.add(details.id);
      const frame = this.#ensure(details.id, details.parentId, session);
      const event = CdpEvent.of('Page.frameNavigated', { frame: details, type: 'Navigation' });
      // A frame that has committed nothing yet reports ":" or nothing as its address.
      if (frame && details.url.length > 1 && frame.loaderId !== details.loaderId) this.#commit(frame, details, event);
      else if (frame && details.url.length > 1) this.#moveWithin(frame, details.url + (details.urlFragment ?? ''));
      if (frame && !this.#tab.debuggee.isReady) frame.arriving = undefined;
      const context = frame?.context();
      if (context) this.learnOrigin(context);
      childFrames.forEach(visit);
    };
    visit(reply.frameTree);
    for (const frame of this.all().filter(({ id }) => !present.has(id))) {
      if (frame.session === session) this.#remove(frame);
      else if (frame.former?.session === session) frame.former = undefined;
    }
    this.#judged(this.main);
  }

  dropSession(session: CdpSession): void {
    for (const frame of this.all().filter((frame) => frame.session === session)) {
      const { former } = frame;
      // A move to another process can be called off, and the frame then keeps the document that it had.
      if (former?.loaderId === frame.loaderId) this.judge(Object.assign(frame, former, { former: undefined }));
      else this.#remove(frame);
    }
  }

  readonly events: EventTable = {
    'Page.frameAttached': ({ frameId, parentFrameId }, session) => {
      const frame = this.#place(frameId, parentFrameId, session);
      if (frame) this.#judged(frame);
    },
    'Page.frameDetached': ({ frameId, reason }, session) => {
      const frame = this.find(frameId);
      if (reason === 'remove') this.#hearOf(frameId);
      if (frame && reason === 'remove') this.#remove(frame);
      else if (frame) this.#leave(frame, session);
      this.#tab.announce();
    },
    'Page.frameStartedNavigating': ({ frameId, url, loaderId, navigationType }) => {
      const frame = this.find(frameId);
      if (!frame || /samedocument/i.test(navigationType)) return;
      const start = frame.lastStart?.loaderId === loaderId ? frame.lastStart : { url, loaderId };
      frame.lastStart = { ...start, generation: this.#tab.debuggee.generation };
      Object.assign(frame, { heading: url, nextLoaderId: loaderId });
    },
    'Page.frameNavigated': ({ frame: details, type }, session, event) => {
      const frame = this.#place(details.id, details.parentId, session);
      if (!frame) return;
      for (const child of frame.children) this.#remove(child);
      this.#commit(frame, details, event);
      this.#judged(frame);
      if (type === 'BackForwardCacheRestore') void this.load(session);
    },
    'Page.navigatedWithinDocument': ({ frameId, url }, _, event) => {
      const frame = this.find(frameId);
      if (!frame) return;
      this.#moveWithin(frame, url, event);
      this.#judged(frame);
    },
    'Page.lifecycleEvent': ({ frameId, loaderId, name }, _, event) => {
      const frame = this.find(frameId);
      if (frame?.loaderId && frame.loaderId !== loaderId) frame.earlyEvent = event;
      else this.#reach(frame, name, event);
    },
    'Page.frameStartedLoading': ({ frameId }, _, event) => {
      const frame = this.find(frameId);
      if (frame) Object.assign(frame, { loading: true, stirredAt: performance.now() });
      this.#reach(frame, event.method, event);
    },
    'Page.frameStoppedLoading': ({ frameId }, _, event) => {
      const frame = this.find(frameId);
      if (frame) Object.assign(frame, { loading: false, nextLoaderId: undefined, stirredAt: performance.now() });
      if (frame === this.main) this.#tab.stay();
      else if (frame?.arriving) this.#expect(frame, undefined);
      this.#reach(frame, event.method, event);
    },
    'Page.domContentEventFired': (_, session, event) => this.#reach(session.frame, event.method, event),
    'Page.loadEventFired': (_, session, event) => this.#reach(session.frame, event.method, event),
  };

  /** The frame that an event is about. If its parent is yet to be loaded, the answer on its way is out of date. */
  #place(id: string, parentId: string | undefined, session: CdpSession): Frame | undefined {
    const frame = this.#ensure(id, parentId, session);
    if (frame) this.#hearOf(id);
    else if (this.#heardOfWhileLoading.size > 0) void this.load(session);
    return frame;
  }

  /** The frame's document in this session is gone. */
  #leave(frame: Frame, session: CdpSession): void {
    for (const child of frame.children) if (child.session === session) this.#remove(child);
    if (frame.former?.session !== session) return;
    frame.former = undefined;
    this.#judged(frame);
  }

  #expect(frame: Frame, url: string | undefined): void {
    frame.arriving = url;
    this.#judged(frame);
  }

  #hearOf(frameId: string): void {
    for (const heardOf of this.#heardOfWhileLoading) heardOf.add(frameId);
  }

  #ensure(id: string, parentId: string | undefined, session: CdpSession): Frame | undefined {
    const parent = parentId === undefined ? undefined : this.find(parentId);
    const frame = this.find(id) ?? (parent && new Frame(id, session, parent));
    if (frame) this.#framesById.set(id, Object.assign(frame, { session }));
    return frame;
  }

  #commit(frame: Frame, details: Protocol.Page.Frame, event: CdpEvent): void {
    const { isReady } = this.#tab.debuggee;
    frame.url = details.unreachableUrl ?? details.url + (details.urlFragment ?? '');
    frame.site = siteOf(frame.url, frame);
    frame.loaderId = details.loaderId;
    frame.isErrorPage = details.unreachableUrl !== undefined;
    const isUnforeseen = frame.parent && !(frame.arriving && isReady) && !frame.isErrorPage;
    if (isUnforeseen && !this.#tab.policy.allows(frame.site, 'act')) frame.session.intrusions++;
    if (frame.former?.session === frame.session) frame.former = undefined;
    // A page that the relay is only catching up with has been there for a while.
    if (isReady) frame.committedAt = performance.now();
    frame.stirredAt = performance.now();
    frame.response = frame.nextResponse;
    frame.heading = frame.nextResponse = frame.arriving = undefined;
    if (!isReady || frame.nextLoaderId === details.loaderId) frame.nextLoaderId = undefined;
    frame.milestones.clear();
    const { earlyEvent, id: frameId, loaderId } = frame;
    if (earlyEvent?.params.loaderId === loaderId && earlyEvent.params.name === 'init')
      this.#mark(frame, 'init', earlyEvent);
    // Chrome does not repeat this one, and Puppeteer knows a new document by nothing else.
    else if (!isReady)
      this.#mark(frame, 'init', CdpEvent.of('Page.lifecycleEvent', { frameId, loaderId, name: 'init', timestamp: 0 }));
    this.#mark(frame, 'navigated', event);
    if (frame === this.main) this.#tab.arrive();
  }

  #moveWithin(frame: Frame, url: string, event?: CdpEvent): void {
    if (!event && frame.url === url) return;
    frame.url = url;
    if (hostOf(url)) frame.site = url;
    const params = { frameId: frame.id, url, navigationType: 'other' } as const;
    this.#mark(frame, 'movedWithin', event ?? CdpEvent.of('Page.navigatedWithinDocument', params));
  }

  #mark(frame: Frame, name: string, event: CdpEvent): void {
    frame.milestones.delete(name);
    frame.milestones.set(name, { order: ++this.order, event });
  }

  #reach(frame: Frame | undefined, name: string, event: CdpEvent): void {
    if (!frame) return;
    this.#mark(frame, name, event);
    this.#tab.announce();
  }

  #judged(frame: Frame): void {
    this.judge(frame);
    this.#tab.announce();
    this.#tab.emit('change');
  }

  #remove(frame: Frame): void {
    if (frame === this.main) return;
    for (const below of frame.tree()) this.#framesById.delete(below.id);
    frame.parent?.children.delete(frame);
  }
}

function siteOf(url: string, frame: Frame): string {
  const isMadeByAnother = /^(about:(blank|srcdoc)|data:|blob:null)/.test(url);
  return isMadeByAnother ? (frame.parent?.site ?? 'about:blank') : url;
}
