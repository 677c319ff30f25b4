import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import type { PageMessage, Wall } from '../page/messages.ts';
import type { CdpEventName, RawJson } from '../protocol/cdp.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import type { RelayError } from '../protocol/errors/relay-error.ts';
import type { TabId } from '../protocol/identity.ts';
import type { HeldTab } from '../protocol/link.ts';
import type { HostRule } from '../protocol/rules.ts';
import { Awake } from './awake.ts';
import { CdpEvent, type EventTable, lookUp } from './cdp-event.ts';
import { CdpSession } from './cdp-session.ts';
import { Console } from './console.ts';
import { trackContexts } from './contexts.ts';
import { Debuggee } from './debuggee.ts';
import { Dialogs } from './dialogs.ts';
import { type Download, Downloads } from './files/downloads.ts';
import type { Frame } from './frame.ts';
import { Frames } from './frames.ts';
import { Interception } from './interception.ts';
import { ifPageGone } from './link/chrome-error.ts';
import { Network } from './network.ts';
import { PageScripts } from './page-scripts.ts';
import { type TabPolicy, UNOWNED } from './policy.ts';
import { Popups } from './popups.ts';
import type { Profile } from './profile.ts';
import { consoleWarning } from './screen.ts';
import { News } from './sharing/news.ts';
import { type Observer, observe } from './sharing/observer.ts';

/** Who has a sealed tab: the person, in front, or the relay while it signs in, in it or `beside` it in another. */
export type Seal = 'person' | 'relay' | 'beside';

const MOST_NOTICES = 20;

export interface TabEvents {
  /** Its address, title, frames, seal or wall. */
  change: [];
  /** Anything at all that `until` might be waiting for. */
  step: [];
  gone: [];
  dialog: [Protocol.Page.JavascriptDialogOpeningEvent];
  download: [Download];
  fileChooser: [chooser: Protocol.Page.FileChooserOpenedEvent, session: CdpSession];
  /** What a page's script told the relay, other than about windows and downloads. */
  message: [message: PageMessage, frame: Frame];
}

/** One of an agent's tabs. It holds the units that each see to one side of it, and whether the tab is suspended. */
export class Tab extends EventEmitter<TabEvents> {
  readonly id: TabId;
  readonly targetId: string;
  readonly root: CdpSession;
  readonly frames: Frames;
  readonly debuggee: Debuggee;
  readonly awake = new Awake(this);
  readonly pages = new PageScripts(this);
  readonly network = new Network(this);
  readonly dialogs = new Dialogs(this);
  readonly downloads = new Downloads(this);
  readonly popups = new Popups(this);
  readonly console = new Console();
  readonly news = new News(this);
  /** The names of the isolated worlds that DevTools clients have made. */
  readonly clientWorlds = new Set<string>();
  /** What the relay did in the page's way, for the agent to be told. Whoever tells it empties the list. */
  readonly notices: string[] = [];
  readonly #tables: EventTable[];

  readonly #ending = new AbortController();
  /** Aborts when the tab goes. */
  readonly signal = this.#ending.signal;

  policy: TabPolicy = UNOWNED;
  /** As Chrome shows them, which it does even while the debugger is away. Not for the agent while `isWithheld`. */
  url: string;
  title: string;
  gone: RelayError | undefined;
  seal: Seal | undefined;
  /** A popup that has not reached its first page. */
  opening = false;
  /** Navigations of the relay's own that are under way, and that clients are not shown. */
  detours = 0;
  isPaused = false;
  /** The kind of sign-in step that the page is. Undefined until the page has said. */
  wall: Wall | null | undefined;
  /** The last address that the agent asked for. */
  askedUrl: string | undefined;
  /** Counts the times that the page went out of the agent's view. */
  hidings = 0;
  #edits = 0;
  #isLeaving = false;
  #wasVisible = true;
  #needsReset = false;

  constructor(
    readonly profile: Profile,
    held: HeldTab,
  ) {
    super();
    this.setMaxListeners(0);
    this.id = held.tabId;
    this.targetId = held.targetId;
    this.url = held.url;
    this.title = held.title;
    this.root = new CdpSession(this, { targetId: held.targetId, type: 'page', url: '', title: '' });
    this.debuggee = new Debuggee(this);
    this.frames = new Frames(this);
    this.frames.main.site = this.frames.main.url = held.url || 'about:blank';
    this.#tables = [
      this.frames.events,
      this.debuggee.events,
      this.pages.events,
      this.dialogs.events,
      this.network.events,
      Interception.events,
      trackContexts(this),
      { 'Page.fileChooserOpened': (chooser, session) => this.#onFileChooser(chooser, session) },
    ];
  }

  /** The agent may not use the page. */
  get isWithheld(): boolean {
    return this.isPaused || this.seal !== undefined || this.#isLeaving || !this.frames.main.visible;
  }

  /** The next document, which the agent may not see, is about to commit. */
  get isLeaving(): boolean {
    return this.#isLeaving;
  }

  /** Clients hear nothing, and the relay itself lets waiting frames and requests go on. */
  get isSuspended(): boolean {
    return this.isMuted || this.seal !== undefined || !this.frames.main.visible || !this.debuggee.isReady;
  }

  get isMuted(): boolean {
    return this.isPaused || this.opening || this.detours > 0;
  }

  /** Where clients' scripts may run. Nowhere while paused. */
  get scriptRules(): readonly HostRule[] | undefined {
    return this.isPaused ? undefined : this.policy.rules();
  }

  /** Applies a change of owner, grants or pause. */
  refresh(): void {
    if (this.gone) return;
    this.isPaused = this.policy.isPaused();
    this.frames.judge();
    this.network.refresh();
    for (const session of this.root.tree()) for (const { scripts } of session.attachments) scripts.refresh();
    this.announce();
    this.debuggee.connect();
    this.emit('change');
  }

  /** Brings every client up to date, or lets the page go on without them. */
  announce(): void {
    const { visible } = this.frames.main;
    if (this.#wasVisible && !visible) this.hidings++;
    this.#wasVisible = visible;
    const isRecovering = this.debuggee.isExpectedBack && !this.isWithheld;
    for (const session of this.root.tree()) {
      if (this.isSuspended || !session.visible) {
        session.letRun();
        session.interception.release();
        for (const { view } of session.isWorker ? [] : session.attachments) view.contexts.awaitRecovery(isRecovering);
      } else for (const { view } of session.attachments) view.catchUp();
    }
    this.news.catchUp();
    this.emit('step');
  }

  /** True once the condition holds. False if the time runs out, the signal aborts or the tab goes first. */
  until(condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        this.off('step', check).off('change', check);
        signal?.removeEventListener('abort', finish);
        resolve(condition());
      };
      const check = () => (this.gone || signal?.aborted || condition()) && finish();
      const timer = setTimeout(finish, timeoutMs);
      this.on('step', check).on('change', check);
      signal?.addEventListener('abort', finish);
      check();
    });
  }

  observe(domains: string[], listener: (event: CdpEvent, session: CdpSession) => void): Observer {
    return observe(this.root, domains, listener);
  }

  receive(childId: string | null, method: string, params: RawJson): void {
    const session = this.debuggee.find(childId);
    if (!session || this.gone) return;
    const event = new CdpEvent(method as CdpEventName, params);
    for (const table of this.#tables) lookUp(table, event, session);
    this.news.pass(event, session);
  }

  hear(message: PageMessage, frame: Frame): void {
    if (message.kind === 'open') this.popups.open(message, frame);
    else if (message.kind === 'window') this.popups.pass(message, frame);
    else if (message.kind === 'download') this.downloads.takeLink(message, frame);
    else if (message.kind === 'refused') {
      if (frame.visible) this.notify(`The page asked for ${message.what}, which an agent's tab refuses.`);
    } else if (message.kind === 'tether') void this.popups.tether();
    else if (message.kind !== 'wall') this.emit('message', message, frame);
    else if (frame === this.frames.main) {
      this.wall = message.wall;
      this.emit('change');
    }
  }

  notify(text: string): void {
    if (this.notices.includes(text) || this.isWithheld) return;
    this.notices.splice(0, this.notices.push(text) - MOST_NOTICES);
    const warning = consoleWarning(text, this.frames.main.context()?.id ?? 0);
    this.console.add(warning, this.root);
    for (const attachment of this.root.attachments) attachment.deliver(warning);
  }

  /** For a change that Chrome would make to whichever page comes next. The tab goes nowhere ungranted until it is done. */
  async whileEditing<Result>(edit: () => Promise<Result>): Promise<Result> {
    const { heading } = this.frames.main;
    if (heading && this.frames.main.loading && !this.policy.allows(heading, 'act')) throw browserErrors.pageChanged();
    this.#edits++;
    try {
      return await edit();
    } finally {
      this.#edits--;
    }
  }

  /** The main frame has its next document's response. False means that it must not go there. */
  leaveFor(url: string): boolean {
    if (this.policy.allows(url, 'act')) return true;
    if (this.#edits > 0) return false;
    this.#isLeaving = !this.policy.allows(url, 'read');
    return true;
  }

  stay(): void {
    this.#isLeaving = false;
  }

  /** The main frame has a new document. */
  arrive(): void {
    this.#isLeaving = false;
    this.url = this.frames.main.url;
    this.title = '';
    this.wall = undefined;
    this.console.clear();
    this.notices.length = 0;
  }

  /** Sealing starts a fresh debugger session, which ends everything that clients had set up. Unsealing replays it. */
  async setSeal(seal: Seal | undefined): Promise<void> {
    const before = this.seal;
    if (seal === before) return;
    this.seal = seal;
    this.news.skipToNow();
    this.hidings++;
    this.debuggee.drop();
    this.emit('change');
    try {
      if (before === 'person') await this.profile.call('hide', { tabId: this.id });
    } finally {
      this.debuggee.restart();
    }
    await this.debuggee.whenReady().catch(ifPageGone);
  }

  /** Seals the tab and brings it to the front. It is the person's until the seal is lifted. */
  async show(): Promise<void> {
    await this.setSeal('person');
    await this.profile.call('show', { tabId: this.id });
  }

  /** Emulation and the like cannot be taken back one by one, so they end with the session once no client is left. */
  resetWhenUnused(): void {
    this.#needsReset = true;
    setImmediate(() => {
      const isUsed = [...this.root.attachments].some(
        ({ hasSettings, domains }) => hasSettings || domains.has('Runtime'),
      );
      if (!this.#needsReset || isUsed || this.gone || this.seal || this.isPaused) return;
      this.#needsReset = false;
      this.debuggee.restart();
    });
  }

  async close(reason = browserErrors.tabGone()): Promise<void> {
    if (this.gone) return;
    const farewells = this.pages.farewells();
    this.end(reason);
    await this.profile.discard(this.id, farewells);
  }

  /** The tab is no more, or no longer the relay's. */
  end(reason: RelayError): void {
    if (this.gone) return;
    this.gone = reason;
    this.profile.link?.abandon(
      ({ tabId }) => tabId === this.id,
      reason.code === 'TAB_GONE' ? reason : browserErrors.cutShort(),
    );
    this.debuggee.drop();
    this.#ending.abort(reason);
    this.emit('gone');
    for (const session of this.root.tree()) for (const attachment of session.attachments) attachment.detach();
    this.root.close();
    this.popups.end();
  }

  #onFileChooser(chooser: Protocol.Page.FileChooserOpenedEvent, session: CdpSession): void {
    if (this.isSuspended || !this.frames.find(chooser.frameId)?.open) return;
    const isAwaited =
      this.emit('fileChooser', chooser, session) || [...session.attachments].some((client) => client.wantsFileChooser);
    if (!isAwaited) this.notify('The page asked for a file. Upload one to its file input.');
  }
}
