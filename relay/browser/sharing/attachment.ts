import type { Protocol } from 'devtools-protocol';
import { type CdpMethod, domainOf, type RawJson } from '../../protocol/cdp.ts';
import type { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import { DocumentRequests } from './document-requests.ts';
import { ClientScripts } from './scripts.ts';
import { View } from './view.ts';

export interface EventSink {
  event(event: CdpEvent): void;
  /** A cross-site frame or a worker has come into view. Only called once `autoAttach` is set. */
  attachChild(session: CdpSession, isHeldBack: boolean): Attachment;
  /** Its session has ended or gone out of view, or `detach` was called. */
  detached(): void;
}

/** A client sets a new frame or worker up within this long of hearing of it. */
const STARTING_MS = 3000;
/** The relay keeps these enabled for itself. */
const RELAYS_DOMAINS = new Set(['Page', 'Runtime']);
/** Chrome sends these domains' events without being asked. */
const UNASKED_DOMAINS = new Set(['DOM', 'Input']);

/**
 * One client's use of a debugger session that others share. It holds the record of what the client set up, which is
 * replayed into each new session of Chrome's, and passes on only the events that this client asked for.
 */
export class Attachment {
  readonly domains = new Set<string>();
  readonly bindings = new Set<string>();
  readonly scripts = new ClientScripts(this);
  readonly view = new View(this);
  readonly documentRequests = new DocumentRequests();
  /** The debugger session that it began in. */
  readonly generation: number;
  fetch: { patterns: Protocol.Fetch.RequestPattern[]; handleAuthRequests: boolean } | undefined;
  autoAttach: { waits: boolean } | undefined;
  wantsLifecycle = false;
  wantsFileChooser = false;
  /** The latest of each setting, oldest first. */
  readonly #record = new Map<string, { method: CdpMethod; params: object }>();
  readonly #startedAt = performance.now();
  #isDetached = false;

  constructor(
    readonly session: CdpSession,
    readonly sink: EventSink,
  ) {
    this.generation = session.tab.debuggee.generation;
    session.attachments.add(this);
  }

  /** Whether it has changed how the page behaves in a way that only a fresh debugger session undoes. */
  get hasSettings(): boolean {
    return [...this.#record.keys()].some((key) => !key.endsWith('.enable'));
  }

  get isStartingChild(): boolean {
    return this.session.parent !== undefined && performance.now() - this.#startedAt < STARTING_MS;
  }

  /** Clients do not repeat a step of their set-up that a pause or a seal has refused, but they do set up a new target. */
  startAgainIfWithheld(): void {
    const { tab, parent } = this.session;
    if (tab.isWithheld) for (const { view } of parent?.attachments ?? []) view.withdraw(this);
  }

  async enable(domain: string, params: object = {}): Promise<void> {
    if (!RELAYS_DOMAINS.has(domain)) {
      this.domains.add(domain);
      await this.set(`${domain}.enable` as CdpMethod, params);
      return;
    }
    await this.session.caughtUp();
    if (this.domains.has(domain)) return;
    this.domains.add(domain);
    this.view.start(domain);
  }

  async disable(domain: string): Promise<void> {
    this.#record.delete(`${domain}.enable`);
    if (!this.domains.delete(domain)) return;
    this.view.stop(domain);
    const { attachments, tab } = this.session;
    const isRelays = RELAYS_DOMAINS.has(domain) || (domain === 'Network' && tab.network.bypassesWorkers);
    if (isRelays || [...attachments].some(({ domains }) => domains.has(domain))) return;
    await this.session.post(`${domain}.disable` as 'Network.disable');
  }

  /** Sends a setting and records it. A later one with the same key takes its place. */
  async set(method: CdpMethod, params: object, key: string = method): Promise<RawJson> {
    const result = await this.session.sendBlind(method, params);
    this.#record.delete(key);
    this.#record.set(key, { method, params });
    return result;
  }

  async intercept(fetch: Attachment['fetch']): Promise<void> {
    this.fetch = fetch;
    if (!fetch) this.session.interception.release(this);
    await this.session.interception.update();
  }

  async replay(): Promise<void> {
    const settings = [...this.#record.values()].map(({ method, params }) =>
      this.session.post(method as 'Page.enable', params),
    );
    await Promise.all([...settings, this.scripts.replay()]);
  }

  deliver(event: CdpEvent): void {
    if (!this.#wants(event)) return;
    this.documentRequests.note(event);
    this.sink.event(event);
  }

  #wants(event: CdpEvent): boolean {
    if (event.is('Runtime.bindingCalled')) return this.bindings.has(event.params.name);
    // Playwright would take an inner frame that it does not know yet for the top one, and wait for it for ever.
    if (this.view.awaitsTree && event.is('Network.requestWillBeSent')) {
      const { type, frameId } = event.params;
      if (type === 'Document' && frameId !== this.session.frame?.id) return false;
    }
    const method: string = (event as CdpEvent).method;
    if (method === 'Page.screencastFrame') return this.session.tab.awake.viewer === this;
    if (method === 'Page.fileChooserOpened') return this.wantsFileChooser;
    if (method === 'Page.lifecycleEvent' && !this.wantsLifecycle) return false;
    const domain = domainOf(method);
    return this.domains.has(domain) || UNASKED_DOMAINS.has(domain);
  }

  detach(): void {
    if (this.#isDetached) return;
    this.#isDetached = true;
    const { session } = this;
    this.view.close();
    session.attachments.delete(this);
    session.letRun(this);
    session.tab.awake.stopFor(this);
    this.sink.detached();
    if (session.closed || session.tab.gone) return;
    if (this.fetch) void this.intercept(undefined);
    this.scripts.removeAll();
    for (const domain of this.domains) void this.disable(domain);
    if (this.hasSettings) session.tab.resetWhenUnused();
  }
}
