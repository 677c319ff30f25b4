import { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frame.ts';
import type { Attachment } from './attachment.ts';
import { KnownContexts } from './known-contexts.ts';

/**
 * What one client knows of a session's frames, contexts, children and dialog. `catchUp` tells it the difference from
 * what it may see now. That one step serves ordinary events, a client that joins late, a change of grants, and the end
 * of a pause, a seal or a forced detach.
 */
export class View {
  readonly contexts: KnownContexts;
  readonly #attachment: Attachment;
  /** For each frame that the client knows, the order of the last milestone that it has had. */
  readonly #frames = new Map<Frame, number>();
  readonly #away = new WeakSet<Frame>();
  readonly #seenNavigating = new WeakSet<Frame>();
  readonly #childrenBySession = new Map<CdpSession, Attachment>();
  #knowsScriptLoaded = false;
  #firstTree: 'unasked' | 'awaited' | 'known' = 'unasked';
  #dialog: CdpEvent<'Page.javascriptDialogOpening'> | undefined;

  constructor(attachment: Attachment) {
    this.#attachment = attachment;
    this.contexts = new KnownContexts(attachment);
  }

  start(domain: string): void {
    const { session } = this.#attachment;
    const { tab } = session;
    // The client asks for the frames that are there already.
    if (domain === 'Page' && !tab.isSuspended)
      for (const frame of this.#shownFrames()) this.#frames.set(frame, tab.frames.order);
    this.catchUp();
    if (domain === 'Runtime' && !tab.isSuspended)
      for (const event of tab.console.lines(session)) this.#attachment.deliver(event);
  }

  stop(domain: string): void {
    if (domain === 'Page') this.#frames.clear();
    if (domain === 'Runtime') this.contexts.clear();
  }

  /**
   * Clients ignore news of frames until they have their first frame tree. On its way through the extension an event can
   * pass that reply, and the client would keep the older state for good. So the news waits for the reply.
   */
  async whileFetchingTree<Tree>(fetchTree: () => Promise<Tree>): Promise<Tree> {
    if (this.#firstTree !== 'unasked') return fetchTree();
    this.#firstTree = 'awaited';
    try {
      return await fetchTree();
    } finally {
      this.#firstTree = 'known';
      setImmediate(() => this.#attachment.session.attachments.has(this.#attachment) && this.catchUp());
    }
  }

  get awaitsTree(): boolean {
    return this.#firstTree === 'awaited';
  }

  /** Whether a frame tree may list the frame. Playwright crashes on hearing that a frame which it has is new. */
  mayList(frame: Frame): boolean {
    const { session, domains } = this.#attachment;
    return frame.visible && frame.session === session && (this.#frames.has(frame) || !domains.has('Page'));
  }

  /** Takes back a frame or worker, to be announced afresh. */
  withdraw(child: Attachment): void {
    const { session } = child;
    if (this.#childrenBySession.get(session) !== child) return;
    if (session.visible && !session.isWorker && session.frame) this.#retractFrame(session.frame);
    this.#childrenBySession.delete(session);
    child.detach();
  }

  /** Chrome repeats a document's lifecycle for whoever asks for it. */
  repeatLifecycle(): void {
    const { session } = this.#attachment;
    if (session.tab.isSuspended) return;
    for (const frame of this.#shownFrames()) {
      for (const { event } of frame.session === session ? frame.milestones.values() : []) {
        if (event.method === 'Page.lifecycleEvent') this.#attachment.deliver(event);
      }
    }
  }

  catchUp(): void {
    const { session, domains, autoAttach } = this.#attachment;
    if (session.tab.isSuspended || !session.visible) return;
    if (!this.awaitsTree || domains.has('Runtime')) this.#announcePage();
    // A new frame or worker must not start before this client can be told of it.
    else if (autoAttach?.waits)
      for (const child of session.children)
        if (!this.#childrenBySession.has(child)) child.awaitClient(this.#attachment);
    if (!session.parent && domains.has('Page')) this.#announceDialog();
  }

  close(): void {
    for (const child of this.#childrenBySession.values()) child.detach();
    this.#childrenBySession.clear();
  }

  #announcePage(): void {
    const { session, domains, autoAttach, documentRequests } = this.#attachment;
    const frames = domains.has('Page') ? this.#shownFrames() : [];
    for (const failure of documentRequests.failures(session.tab.frames)) this.#attachment.deliver(failure);
    for (const frame of frames) this.#announceReturn(frame);
    this.#retract(new Set(frames));
    for (const frame of frames) this.#announceFrame(frame);
    if (domains.has('Runtime')) this.contexts.announceNew();
    if (session.hasLoadedScript && !this.#knowsScriptLoaded && domains.has('Runtime')) {
      this.#knowsScriptLoaded = true;
      this.#attachment.sink.event(new CdpEvent('Inspector.workerScriptLoaded', '{}'));
    }
    if (autoAttach) for (const child of session.children) this.#announceChild(child, autoAttach.waits);
  }

  #shownFrames(): Frame[] {
    const { session } = this.#attachment;
    const frames = session.isWorker ? [] : [...(session.frame?.tree() ?? [])];
    return frames.filter((frame) => frame.visible && (frame.session === session || frame.parent?.session === session));
  }

  #retract(shown: Set<Frame>): void {
    this.contexts.retractGone();
    for (const frame of [...this.#frames.keys()].reverse()) if (!shown.has(frame)) this.#retractFrame(frame);
    for (const [session, child] of this.#childrenBySession) if (!session.visible) this.withdraw(child);
  }

  #retractFrame(frame: Frame): void {
    if (!this.#frames.delete(frame)) return;
    this.#attachment.deliver(CdpEvent.of('Page.frameDetached', { frameId: frame.id, reason: 'remove' }));
  }

  /** A frame that is back from a process of its own. Clients must hear this before they hear that its session is over. */
  #announceReturn(frame: Frame): void {
    const { session } = this.#attachment;
    if (frame.session !== session) this.#away.add(frame);
    else if (this.#away.delete(frame) && frame.parent && this.#frames.has(frame)) {
      this.#attachment.deliver(
        CdpEvent.of('Page.frameAttached', { frameId: frame.id, parentFrameId: frame.parent.id }),
      );
    }
  }

  #announceFrame(frame: Frame): void {
    const attachment = this.#attachment;
    const { session } = attachment;
    const known = this.#frames.get(frame);
    if (known === undefined && frame.parent?.session === session) {
      attachment.deliver(CdpEvent.of('Page.frameAttached', { frameId: frame.id, parentFrameId: frame.parent.id }));
    }
    this.#frames.set(frame, frame.session === session ? session.tab.frames.order : (known ?? 0));
    if (frame.session !== session) return;
    for (const [name, { order, event }] of frame.milestones) {
      if (order <= (known ?? 0)) continue;
      if (name === 'navigated') this.#seenNavigating.add(frame);
      attachment.deliver(event);
    }
  }

  #announceChild(session: CdpSession, waits: boolean): void {
    if (this.#childrenBySession.has(session) || !session.visible) return;
    const isHeldBack = waits && session.isHeldBack;
    if (!session.isWorker && session.frame) this.#announceMissedMove(session.frame);
    const child = this.#attachment.sink.attachChild(session, isHeldBack);
    this.#childrenBySession.set(session, child);
    if (!isHeldBack) return;
    session.awaitClient(child);
    session.letRun(this.#attachment);
  }

  /** Puppeteer takes the address of a frame that it has seen navigate from events alone, never from a tree. */
  #announceMissedMove(frame: Frame): void {
    const navigated = this.#seenNavigating.has(frame) && frame.milestones.get('navigated');
    if (navigated && navigated.order > (this.#frames.get(frame) ?? Infinity)) this.#attachment.deliver(navigated.event);
  }

  #announceDialog(): void {
    const { opening, lastAnswer } = this.#attachment.session.tab.dialogs;
    if (opening === this.#dialog) return;
    if (this.#dialog) {
      this.#attachment.deliver(
        CdpEvent.of('Page.javascriptDialogClosed', { frameId: this.#dialog.params.frameId, ...lastAnswer }),
      );
    }
    if (opening) this.#attachment.deliver(opening);
    this.#dialog = opening;
  }
}
