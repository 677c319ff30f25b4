import type { Protocol } from 'devtools-protocol';
import type { RawJson } from '../protocol/cdp.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { hasCode, type RelayError } from '../protocol/errors/relay-error.ts';
import type { EventTable } from './cdp-event.ts';
import { CdpSession } from './cdp-session.ts';
import { InputLine } from './input-line.ts';
import { ChromeError, wasNotSent } from './link/chrome-error.ts';
import { inferLoading } from './missed/loading.ts';
import { Inputs, isSafeToRepeat } from './repeats.ts';
import type { Tab } from './tab.ts';

/** How long commands are held for a session to come back. */
const HOLD_MS = 10_000;
const MOST_SENDS = 20;
const RETRY_MS = 250;

const AUTO_ATTACH: Protocol.Target.SetAutoAttachRequest = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  // Service and shared workers also serve the person's own tabs.
  filter: [{ type: 'iframe' }, { type: 'worker' }],
};

/**
 * Keeps the debugger on a tab and its frames. However a session ends (a forced detach, a lost socket, sealing), the
 * way back is the same: attach afresh, set each session up, replay each client's record, and announce the result.
 */
export class Debuggee {
  readonly #tab: Tab;
  readonly #inputs: Inputs;
  readonly #inputLine: InputLine;
  readonly #sessionsByChildId = new Map<string, CdpSession>();
  /** Sessions from before the last detach that Chrome has not reported again. */
  readonly #staleByTargetId = new Map<string, CdpSession>();
  #setups: Promise<void>[] = [];
  #connecting = false;
  #failure: RelayError | undefined;
  #retry: NodeJS.Timeout | undefined;
  #patience: NodeJS.Timeout | undefined;
  /** Counts Chrome's sessions. Remote objects belong to one of them. */
  generation = 0;
  isReady = false;
  /** Attach even if that takes a password manager's menu away from the person. */
  insists = false;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#inputs = new Inputs(tab);
    this.#inputLine = new InputLine(tab);
  }

  /** It has only just gone, and nothing says that it will stay away. */
  get isExpectedBack(): boolean {
    return !this.isReady && this.#patience !== undefined && this.#failure === undefined;
  }

  find(childId: string | null): CdpSession | undefined {
    return childId === null ? this.#tab.root : this.#sessionsByChildId.get(childId);
  }

  /** `admit` runs right before each sending. A promise from it means: wait for this, then ask again. */
  async command(
    session: CdpSession,
    method: string,
    params: object,
    admit?: () => Promise<void> | undefined,
  ): Promise<RawJson> {
    const tab = this.#tab;
    const isInput = method.startsWith('Input.');
    let hasHadItsTurn = !isInput;
    for (let sends = 1; ; sends++) {
      if (tab.gone) throw tab.gone;
      if (sends > MOST_SENDS) throw browserErrors.cannotAttach('it keeps detaching');
      const wait = admit?.() ?? (this.isReady ? undefined : this.whenReady());
      const { link } = tab.profile;
      if (wait || !link) {
        await wait;
        continue;
      }
      if (!hasHadItsTurn && this.#inputLine.mustWait) {
        hasHadItsTurn = true;
        await this.#inputLine.join();
        continue;
      }
      if (session.closed) throw browserErrors.frameGone();
      const { generation } = this;
      const input = this.#inputs.note(method, params);
      let result: RawJson = '{}';
      try {
        const reply = link.command(session, method, params);
        result = await (input ? reply.finally(() => Object.assign(input, { answeredAt: Date.now() })) : reply);
      } catch (error) {
        const dialog = tab.dialogs.current;
        if (dialog && hasCode(error, 'TIMEOUT')) throw browserErrors.heldByDialog(dialog.type);
        if (tab.gone || (!wasNotSent(error) && !hasCode(error, 'INTERRUPTED'))) throw error;
        const mayRepeat = wasNotSent(error) || isSafeToRepeat(method, params);
        const restart = this.#restartOver(error, generation);
        if (!isInput) {
          await restart;
          if (mayRepeat) continue;
          throw error;
        }
        hasHadItsTurn = true;
        const fate = await this.#inputLine.join(restart.then(() => this.#inputs.fateAfterDetach(input, mayRepeat)));
        if (fate === 'unknown') throw error;
        if (fate === 'lost') continue;
      }
      if (input) await this.#inputs.checkClick(input, generation);
      return result;
    }
  }

  async #restartOver(error: unknown, generation: number): Promise<void> {
    // Whether to attach again depends on why Chrome detached, which the extension reports by itself.
    if (!wasNotSent(error)) await this.#tab.until(() => generation !== this.generation, RETRY_MS);
    this.restartAfter(generation);
  }

  async whenReady(): Promise<void> {
    const tab = this.#tab;
    this.connect();
    await tab.until(() => this.isReady || this.#failure !== undefined || (tab.isPaused && !this.#connecting), HOLD_MS);
    if (tab.gone) throw tab.gone;
    if (this.isReady) return;
    if (!tab.profile.link) throw browserErrors.profileOffline(tab.profile.name);
    throw this.#failure ?? browserErrors.cannotAttach(tab.isPaused ? 'agents are paused' : 'it does not answer');
  }

  /** Chrome's session is over, and with it every enable, script, child session and remote object. */
  drop(): void {
    const tab = this.#tab;
    if (this.isReady && !tab.gone) this.#expectBack();
    this.generation++;
    this.isReady = this.#connecting = false;
    this.#failure = undefined;
    this.#setups = [];
    clearTimeout(this.#retry);
    this.#sessionsByChildId.clear();
    for (const session of tab.root.tree()) {
      session.contextsById.clear();
      session.interception.forget();
      if (session.parent) this.#staleByTargetId.set(session.target.targetId, session);
    }
    tab.dialogs.forget();
    tab.awake.forget();
    tab.news.forget();
    tab.announce();
  }

  #expectBack(): void {
    clearTimeout(this.#patience);
    this.#patience = setTimeout(() => {
      this.#patience = undefined;
      if (!this.#tab.gone) this.#tab.announce();
    }, HOLD_MS).unref();
  }

  /** Unless that has happened already. */
  restartAfter(generation: number): void {
    if (generation === this.generation) this.restart();
  }

  restart(): void {
    this.drop();
    this.connect();
  }

  /** `isAttached` says that the extension attached as it opened the tab. Nothing attaches while agents are paused. */
  connect(isAttached = false): void {
    const tab = this.#tab;
    if (this.isReady || this.#connecting || tab.gone || !tab.profile.link || (tab.isPaused && !tab.seal && !isAttached))
      return;
    const { generation } = this;
    this.#connecting = true;
    this.#failure = undefined;
    this.#bringUp(isAttached, () => generation === this.generation).catch((error) => {
      if (generation !== this.generation) return;
      if (hasCode(error, 'TAB_GONE')) return tab.end(error);
      this.drop();
      this.#failure = error instanceof ChromeError ? browserErrors.cannotAttach(error.detail) : error;
      // The password manager's menu will close again.
      if (tab.seal === 'person') this.#retry = setTimeout(() => this.connect(), RETRY_MS);
      tab.announce();
    });
  }

  async #bringUp(isAttached: boolean, isCurrent: () => boolean): Promise<void> {
    const tab = this.#tab;
    // While the person has the tab, their password manager's frames stay.
    if (!isAttached) await tab.profile.call('attach', { tabId: tab.id, force: tab.seal !== 'person' || this.insists });
    if (!isCurrent()) return;
    this.#setups = [this.#setUp(tab.root)];
    // Setting one session up reveals its children, which join the list.
    for (const setup of this.#setups) await setup;
    if (!isCurrent()) return;
    if (!isAttached) await tab.pages.rescan();
    if (!isCurrent()) return;
    for (const session of this.#staleByTargetId.values()) this.#close(session);
    this.#staleByTargetId.clear();
    tab.frames.all().forEach(inferLoading);
    this.#setups = [];
    this.#connecting = false;
    this.isReady = true;
    tab.awake.update();
    tab.refresh();
  }

  /** Everything is sent before anything is awaited: a frame that is held back answers nothing until it is let run. */
  async #setUp(session: CdpSession): Promise<void> {
    const tab = this.#tab;
    const steps: Promise<unknown>[] = [];
    if (!session.isWorker) {
      steps.push(
        session.post('Page.enable'),
        tab.frames.load(session),
        session.post('Page.setLifecycleEventsEnabled', { enabled: true }),
      );
    }
    steps.push(session.post('Runtime.enable'), tab.network.setUp(session));
    if (!session.isWorker) steps.push(tab.pages.install(session), session.interception.update());
    if (!session.isWorker && tab.seal !== 'person') {
      steps.push(
        // Without it a tab that was never shown drops clicks and throttles timers. Each cross-site frame needs its own.
        session.post('Emulation.setFocusEmulationEnabled', { enabled: true }),
        session.post('Page.setInterceptFileChooserDialog', { enabled: true }),
      );
    }
    if (!tab.seal) for (const attachment of session.attachments) steps.push(attachment.replay());
    await Promise.all([...steps, session.post('Target.setAutoAttach', AUTO_ATTACH)]);
  }

  readonly events: EventTable = {
    'Target.attachedToTarget': ({ sessionId, targetInfo, waitingForDebugger }, parent) => {
      const tab = this.#tab;
      const session = this.#staleByTargetId.get(targetInfo.targetId) ?? new CdpSession(tab, targetInfo, parent);
      this.#staleByTargetId.delete(targetInfo.targetId);
      session.childId = sessionId;
      parent.children.add(session);
      this.#sessionsByChildId.set(sessionId, session);
      if (!session.isWorker) tab.frames.handOver(Object.assign(session, { target: targetInfo }), waitingForDebugger);
      const setup = this.#setUp(session);
      if (this.#connecting && !waitingForDebugger) this.#setups.push(setup);
      if (waitingForDebugger) session.holdBack(() => tab.announce());
      else tab.announce();
    },
    'Target.detachedFromTarget': ({ sessionId }) => {
      const session = this.#sessionsByChildId.get(sessionId);
      const { generation } = this;
      // Its frame may live on: in the parent's process, or in the next session after a forced detach. By the time that
      // the parent has answered, Chrome has said which.
      void session?.parent?.post('Runtime.enable').then(() => {
        if (generation !== this.generation) return;
        this.#close(session);
        this.#tab.announce();
      });
    },
    'Inspector.workerScriptLoaded': (_, session) => {
      session.hasLoadedScript = true;
      this.#tab.announce();
    },
    'Inspector.targetCrashed': (_, session) => {
      if (!session.parent) this.#tab.close(browserErrors.tabGone('crashed'));
    },
  };

  #close(top: CdpSession): void {
    const sessions = [...top.tree()];
    top.close();
    for (const session of sessions) {
      this.#sessionsByChildId.delete(session.childId ?? '');
      this.#tab.frames.dropSession(session);
    }
    this.#tab.profile.link?.abandon((address) => sessions.includes(address as CdpSession), browserErrors.frameGone());
  }
}
