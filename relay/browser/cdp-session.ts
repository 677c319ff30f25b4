import type { Protocol } from 'devtools-protocol';
import { type CdpArgs, type CdpMethod, type CdpResult, type RawJson, reachesFrames } from '../protocol/cdp.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import type { TabId } from '../protocol/identity.ts';
import type { Context } from './contexts.ts';
import type { Frame } from './frame.ts';
import { Interception } from './interception.ts';
import { ifPageGone, wasNotSent } from './link/chrome-error.ts';
import type { Address } from './link/link.ts';
import { Attachment, type EventSink } from './sharing/attachment.ts';
import type { Tab } from './tab.ts';

/** How long a new frame or worker waits for clients that asked to set it up first. */
const CLIENT_SETUP_MS = 3000;

/**
 * The one debugger session that Chrome gives a tab, a cross-site frame or a worker. The relay and every client share
 * it. The object outlives a forced detach: only `childId` changes.
 */
export class CdpSession implements Address {
  readonly tabId: TabId;
  readonly children = new Set<CdpSession>();
  readonly attachments = new Set<Attachment>();
  readonly contextsById = new Map<number, Context>();
  readonly interception = new Interception(this);
  childId: string | null = null;
  closed = false;
  /** Of a worker. Playwright runs nothing there until it has been told. */
  hasLoadedScript = false;
  /** Counts the documents of ungranted hosts that came into its frames unforeseen, as from a service worker. */
  intrusions = 0;
  /** Counts the agent's commands that may have given nodes their ids. */
  documentCommands = 0;
  /** Set while Chrome holds a new frame or worker back: the clients that have yet to let it run. */
  #awaited: Set<Attachment> | undefined;
  #sending = 0;
  #setupTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly tab: Tab,
    readonly target: Pick<Protocol.Target.TargetInfo, 'targetId' | 'type' | 'url' | 'title' | 'parentFrameId'>,
    readonly parent?: CdpSession,
  ) {
    this.tabId = tab.id;
  }

  get isWorker(): boolean {
    return this.target.type === 'worker';
  }

  /** Its top frame; for a worker, the frame that started it. */
  get frame(): Frame | undefined {
    const { frames } = this.tab;
    if (!this.isWorker) return frames.find(this.target.targetId);
    return frames.find(this.target.parentFrameId ?? '') ?? this.parent?.frame;
  }

  get visible(): boolean {
    const { frame } = this;
    return !this.closed && frame?.visible === true && (this.isWorker || frame.session === this);
  }

  /** Itself and everything below it, parents first. */
  *tree(): Generator<CdpSession> {
    yield this;
    for (const child of this.children) yield* child.tree();
  }

  /** A command on the agent's behalf. It is refused whenever the page is not the agent's to see. */
  async send<M extends CdpMethod>(method: M, ...[params]: CdpArgs<M>): Promise<CdpResult<M>> {
    return JSON.parse(await this.sendRaw(method, params ?? {}));
  }

  async sendRaw(method: string, params: object): Promise<RawJson> {
    const { tab } = this;
    const { intrusions } = this;
    const isAboutDocuments = reachesFrames(method, params);
    const mayMeetIntruder = () => isAboutDocuments && this.intrusions !== intrusions;
    if (isAboutDocuments) this.documentCommands++;
    let hidings = 0;
    const admit = () => {
      hidings = tab.hidings;
      if (mayMeetIntruder()) throw browserErrors.pageLeft();
      if (tab.isWithheld) return tab.policy.admit(tab);
      if (!this.visible) throw this.closed ? browserErrors.frameGone() : browserErrors.frameHidden();
      // It was admitted for the page that was there before it had to wait.
      if (!this.frame?.open && method.startsWith('Input.')) throw browserErrors.pageChanged();
      return undefined;
    };
    let result: RawJson;
    this.#sending++;
    try {
      result = await tab.debuggee.command(this, method, params, admit);
    } finally {
      this.#sending--;
    }
    // Chrome holds a command back during a navigation and then runs it on the new page.
    const isBoundToItsPage =
      result === '{}' || (method.startsWith('Runtime.') && ('uniqueContextId' in params || 'objectId' in params));
    if (!isBoundToItsPage && (tab.hidings !== hidings || (!this.closed && !this.visible) || mayMeetIntruder()))
      throw browserErrors.pageLeft();
    return result;
  }

  /** A command on the agent's behalf that neither reads nor changes the page that is there, so needs no grant for it. */
  sendBlind(method: string, params: object): Promise<RawJson> {
    return this.tab.debuggee.command(this, method, params, () => this.tab.policy.checkTab(this.tab));
  }

  /** A command of the relay's own. Its result must not reach the agent unchecked. */
  async own<M extends CdpMethod>(method: M, ...[params]: CdpArgs<M>): Promise<CdpResult<M>> {
    return JSON.parse(await this.tab.debuggee.command(this, method, params ?? {}));
  }

  /** Like `own`, but it neither waits for a broken session nor minds if the page is gone. */
  async post<M extends CdpMethod>(method: M, ...[params]: CdpArgs<M>): Promise<CdpResult<M> | undefined> {
    const { profile, debuggee } = this.tab;
    const { generation } = debuggee;
    const result = await profile.link?.command(this, method, params ?? {}).catch((error) => {
      if (wasNotSent(error)) debuggee.restartAfter(generation);
      return ifPageGone(error);
    });
    return result === undefined ? undefined : JSON.parse(result);
  }

  /** What the relay answers by itself must not overtake the replies to commands that a client sent before. */
  async caughtUp(): Promise<void> {
    if (this.#sending > 0 || !this.tab.debuggee.isReady) await this.own('Runtime.enable');
  }

  attach(sink: EventSink): Attachment {
    return new Attachment(this, sink);
  }

  get isHeldBack(): boolean {
    return this.#awaited !== undefined;
  }

  /** `announce` tells the clients of it; each that asks for a wait calls `awaitClient`. */
  holdBack(announce: () => void): void {
    this.#awaited = new Set();
    this.#setupTimer = setTimeout(() => this.letRun(), CLIENT_SETUP_MS);
    announce();
    if (this.#awaited?.size === 0) this.letRun();
  }

  awaitClient(attachment: Attachment): void {
    this.#awaited?.add(attachment);
  }

  /** With an attachment, only that client is ready. */
  letRun(attachment?: Attachment): void {
    if (attachment) this.#awaited?.delete(attachment);
    if (!this.#awaited || (attachment && this.#awaited.size > 0)) return;
    this.#awaited = undefined;
    clearTimeout(this.#setupTimer);
    if (!this.closed) void this.post('Runtime.runIfWaitingForDebugger');
  }

  close(): void {
    for (const child of this.children) child.close();
    this.closed = true;
    this.letRun();
    this.contextsById.clear();
    this.parent?.children.delete(this);
  }
}
