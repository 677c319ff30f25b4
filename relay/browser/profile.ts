import { EventEmitter } from 'node:events';
import { BUILD } from '../protocol/build-info.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import type { ProfileId, TabId } from '../protocol/identity.ts';
import type { Farewell, HeldTab, Hello, Note } from '../protocol/link.ts';
import { type HostRule, hostOf } from '../protocol/rules.ts';
import { blocksAndExceptions } from './blocks.ts';
import { ifPageGone } from './link/chrome-error.ts';
import type { Link } from './link/link.ts';
import { readPageMessage } from './page-messages.ts';
import { Spare } from './spare.ts';
import { Tab } from './tab.ts';

export interface ProfileEvents {
  change: [];
  connected: [Hello];
  /** A tab that an earlier relay left, with the label that it gave it. Whoever listens takes or closes it. */
  found: [tab: Tab, label: string];
  escaped: [tab: Tab, opener: Tab];
  /** The person pressed Cancel on Chrome's debugging bar. */
  cancelled: [];
  secret: [value: string, replaces: string | undefined, url: string];
  fault: [unknown];
}

/** One install of the extension, whether or not it is connected, and the tabs that the relay holds in it. */
export class Profile extends EventEmitter<ProfileEvents> {
  readonly #tabsById = new Map<TabId, Tab>();
  /** Tabs that were closed while the extension was away. */
  readonly #discarded = new Set<TabId>();
  #blocks: readonly HostRule[] = [];
  /** Resolves once Chrome has the latest blocks. */
  blocksApplied: Promise<unknown> = Promise.resolve();
  readonly spare = new Spare(() => this.#open(null));
  link: Link | undefined;
  offlineSince = performance.now();
  /** What its extension said when it last connected. */
  facts: Pick<Hello, 'build' | 'product' | 'userAgent'> | undefined;

  constructor(
    readonly id: ProfileId,
    public name: string,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get isOutdated(): boolean {
    return this.link !== undefined && this.facts?.build !== BUILD;
  }

  get hasBlocks(): boolean {
    return this.#blocks.some(([, level]) => level === 'blocked');
  }

  readonly call: Link['call'] = (name, args) =>
    this.link?.call(name, args) ?? Promise.reject(browserErrors.profileOffline(this.name));

  /** An operation whose failure leaves nothing to do: the next connection starts from the relay's state again. */
  tell(...call: Parameters<Link['call']>): void {
    this.call(...call).catch(ifPageGone);
  }

  connect(link: Link, hello: Hello): void {
    this.link?.close();
    this.link = link;
    this.facts = { build: hello.build, product: hello.product, userAgent: hello.userAgent };
    link.on('event', ({ tabId, childId }, method, params) =>
      this.#tabsById.get(tabId)?.receive(childId, method, params),
    );
    link.on('note', (note) => this.#hear(note));
    link.on('fault', (error) => this.emit('fault', error));
    link.on('close', () => {
      this.link = undefined;
      this.offlineSince = performance.now();
      for (const tab of this.#tabsById.values()) tab.debuggee.drop();
      this.emit('change');
    });
    this.tell('setName', { name: this.name });
    this.emit('connected', hello);
    this.tell('block', { rules: this.#blocks });

    for (const tab of this.#tabsById.values()) {
      const isHeld = hello.tabs.some(({ tabId, targetId }) => tabId === tab.id && targetId === tab.targetId);
      if (isHeld) tab.refresh();
      else tab.end(browserErrors.tabGone('was closed while Chrome was away'));
    }
    for (const held of hello.tabs.filter(({ tabId }) => !this.#tabsById.has(tabId))) {
      if (held.label === null || this.#discarded.has(held.tabId)) void this.discard(held.tabId);
      else this.emit('found', this.#add(held), held.label);
    }
    this.#discarded.clear();
    this.#updateIfIdle();
    this.emit('change');
  }

  setBlocks(rules: readonly HostRule[]): void {
    const needed = blocksAndExceptions(rules);
    if (JSON.stringify(needed) === JSON.stringify(this.#blocks)) return;
    this.#blocks = needed;
    this.blocksApplied = this.call('block', { rules: needed }).catch(ifPageGone);
  }

  /** A blank tab, ready for commands. The extension keeps the label with it, for the next relay to find. */
  async openTab(label: string): Promise<Tab> {
    const spare = await this.spare.take();
    if (!spare) return this.#open(label);
    this.tell('label', { tabId: spare.id, label });
    return spare;
  }

  async discard(tabId: TabId, farewells: Farewell[] = []): Promise<void> {
    this.#discarded.add(tabId);
    const isDone = await this.call('close', { tabId, farewells }).then(() => true, ifPageGone);
    if (isDone) this.#discarded.delete(tabId);
    this.#updateIfIdle();
  }

  async #open(label: string | null): Promise<Tab> {
    const tab = this.#add(await this.call('open', { label }));
    tab.debuggee.connect(true);
    await tab.debuggee.whenReady().catch(async (error) => {
      await tab.close();
      throw error;
    });
    return tab;
  }

  #add(held: HeldTab): Tab {
    const tab = new Tab(this, held);
    this.#tabsById.set(tab.id, tab);
    tab.once('gone', () => this.#tabsById.delete(tab.id));
    return tab;
  }

  /** Reloading the extension would lose its tabs. */
  #updateIfIdle(): void {
    if (this.isOutdated && this.#tabsById.size === 0) this.tell('reload', { build: BUILD });
  }

  #hear(note: Note): void {
    if (note.kind === 'alive') {
      this.#updateIfIdle();
      return;
    }
    const tab = this.#tabsById.get(note.kind === 'escaped' ? note.openerId : note.tabId);
    if (note.kind === 'escaped' && !tab) void this.discard(note.tab.tabId);
    if (!tab) return;
    switch (note.kind) {
      case 'removed':
        tab.end(browserErrors.tabGone());
        return;
      case 'detached':
        if (note.byPerson) this.emit('cancelled');
        tab.debuggee.drop();
        if (!note.byPerson) tab.debuggee.connect();
        return;
      case 'updated':
        Object.assign(tab, { url: note.url, title: note.title }).emit('change');
        return;
      case 'loginRefused':
        tab.notify(
          `${hostOf(note.url)} asked for HTTP authentication. Ask the person to sign in there in a tab of their own.`,
        );
        return;
      case 'escaped':
        this.emit('escaped', this.#add(note.tab), tab);
        return;
      case 'report': {
        const message = readPageMessage(note.message);
        if (message?.kind === 'secret') this.emit('secret', message.value, message.replaces, note.url);
        if ((message?.kind === 'wall' || message?.kind === 'tether') && note.top) tab.hear(message, tab.frames.main);
      }
    }
  }
}
