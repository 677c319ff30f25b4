import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../browser/cdp-session.ts';
import { type FileInput, setFiles } from '../browser/files/uploads.ts';
import { navigate } from '../browser/navigation.ts';
import type { TabPolicy } from '../browser/policy.ts';
import type { Profile } from '../browser/profile.ts';
import type { Tab } from '../browser/tab.ts';
import type { Guard } from '../guard/guard.ts';
import type { Subject } from '../guard/subject.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { RelayError } from '../protocol/errors/relay-error.ts';
import type { Agent } from '../protocol/identity.ts';
import { LIMITS } from '../protocol/limits.ts';
import { type Access, type HostRule, hostOf } from '../protocol/rules.ts';
import type { Action } from './action.ts';
import { Admission } from './admission.ts';
import type { Agents } from './agents.ts';
import { writeLabel } from './label.ts';
import { PageServices } from './page-services.ts';
import { afterRedirect } from './sign-in/waiting.ts';
import { Supplied } from './supplied.ts';

/** The outcomes that mean that the guard said no. */
const REFUSALS = /^(NOT_ALLOWED|PAUSED|SEALED|APPROVAL_|DENIED|SIGN_IN_NEEDED)/;

/** The part of an action that each interface fills in for the common ones. */
export type Via = Pick<Action, 'via' | 'signal' | 'asksToAct' | 'quiet'>;

/** A set of tabs that one agent has in one profile, and the one path by which it acts on them. */
export class AgentSession
  extends EventEmitter<{ tab: [Tab]; change: [] /** Its connections are to be closed. */; end: [reason: RelayError] }>
  implements TabPolicy
{
  readonly tabs = new Set<Tab>();
  readonly supplied = new Supplied();
  readonly subject: Subject;
  readonly admission: Admission;
  readonly guard: Guard;
  readonly #pageServices = new PageServices(this);
  /** Its DevTools connections. */
  connections = 0;
  /** When this process is gone, so is the session. */
  pid: number | undefined;
  /** Actions under way. */
  busy = 0;
  openingTabs = 0;
  idleMs = 0;
  lastAction: { name: string; url: string | undefined; time: number } | undefined;
  lastActiveAt = Number.NEGATIVE_INFINITY;
  hasEnded = false;

  constructor(
    readonly agents: Agents,
    readonly agent: Agent,
    readonly profile: Profile,
    /** `name:…`, `process:…` or `tools`. */
    readonly key: string,
  ) {
    super();
    this.setMaxListeners(0);
    this.guard = agents.guard;
    this.subject = {
      agent,
      profileId: profile.id,
      get profileName() {
        return profile.name;
      },
    };
    this.admission = new Admission(this);
  }

  get signIns() {
    return this.agents.signIns;
  }

  /** Paused? Granted? Then act, then record the true outcome. Whoever sends the result on redacts it. */
  async act<Result>(action: Action, run: () => Result | Promise<Result>): Promise<Result> {
    const { tab } = action;
    const startedAt = performance.now();
    let url = action.destination ?? action.within ?? tab?.frames.main.url;
    let outcome = 'ok';
    let isAwake = false;
    this.busy++;
    try {
      // Without a wait, `run` starts in the same turn, which keeps a client's commands in order.
      const wait = this.admission.check(action);
      if (wait) await wait;
      if (wait && !action.destination) url = action.within ?? tab?.frames.main.url;
      this.agents.noteActivity(this);
      this.signIns.note(action);
      tab?.awake.hold(action.access !== 'none' && action.destination === undefined);
      isAwake = true;
      const result = await run();
      if (typeof result === 'string') action.resultBytes ??= result.length;
      outcome = action.failure ?? outcome;
      return result;
    } catch (error) {
      outcome = RelayError.from(error).code;
      throw error;
    } finally {
      this.busy--;
      if (isAwake) tab?.awake.release();
      if (isAwake) this.agents.noteActivity(this);
      if (!action.quiet || REFUSALS.test(outcome)) this.record(action, url, outcome, performance.now() - startedAt);
    }
  }

  /** For steps that the relay takes by itself, and for `act`. */
  record(action: Omit<Action, 'access'>, url: string | undefined, outcome: string, durationMs: number): void {
    const { name, via, tab, target, script, inputLength, resultBytes } = action;
    const { id, app, session, cwd } = this.agent;
    if (outcome === 'ok') this.lastAction = { name, url, time: Date.now() };
    this.guard.audit.record({
      agent: { id, app, session, folder: cwd },
      profile: this.profile.name,
      tab: tab?.id,
      action: name,
      via,
      target,
      url,
      decision: REFUSALS.test(outcome) ? 'refused' : 'allowed',
      outcome,
      durationMs: Math.round(durationMs * 10) / 10,
      resultBytes,
      inputLength,
      script,
    });
    this.emit('change');
  }

  /** A blank tab. With `destination`, the grant for where it is to go is settled first, so that a refusal leaves none. */
  openTab(via: Via, destination?: string): Promise<Tab> {
    const action: Action = { ...via, name: 'open', access: destination ? 'read' : 'none', destination };
    return this.act(action, async () => {
      action.tab = await this.#open();
      return action.tab;
    });
  }

  closeTab(tab: Tab, via: Via): Promise<void> {
    return this.act({ ...via, name: 'close', access: 'none', tab }, () => tab.close());
  }

  /**
   * Resolves when the new document commits, like `Page.navigate`. If the tab ends up on another host than was asked
   * for, that one needs its grant too.
   */
  navigate(
    session: CdpSession,
    request: Protocol.Page.NavigateRequest,
    via: Via,
  ): Promise<Protocol.Page.NavigateResponse> {
    const { tab } = session;
    const frame = (request.frameId ? tab.frames.find(request.frameId) : session.frame) ?? tab.frames.main;
    const action: Action = { ...via, name: 'navigate', access: 'read', tab, destination: request.url };
    return this.act(action, async () => {
      // Moving a frame changes the page around it.
      if (frame.parent)
        await this.admission.check({ ...via, name: 'navigate', access: 'act', tab, within: frame.parent.site });
      else tab.askedUrl = request.url;
      const result = await navigate(session, request);
      if (!frame.parent) await afterRedirect(this, tab, result, via.signal);
      const arrival = frame.heading ?? frame.site;
      if (result.errorText === 'net::ERR_BLOCKED_BY_CLIENT') this.guard.check(this.subject, arrival, 'read');
      if (result.errorText && result.errorText !== 'net::ERR_ABORTED') action.failure = 'NAVIGATION_FAILED';
      if (!result.errorText && !frame.parent && !this.allows(arrival, 'read')) {
        await tab.until(() => frame.loaderId === result.loaderId || !frame.heading, LIMITS.commandMs, via.signal);
        await this.admission.check({ ...action, destination: undefined });
      }
      return result;
    });
  }

  /** Call it inside `act`. */
  async upload(session: CdpSession, input: FileInput, paths: string[]): Promise<void> {
    await setFiles(session, input, await this.readablePaths(paths));
  }

  async readablePaths(paths: string[]): Promise<string[]> {
    const real: string[] = [];
    for (const path of paths) real.push(await this.guard.permitPath(this.subject, path, 'read'));
    return real;
  }

  /** Makes a tab this session's. */
  take(tab: Tab): void {
    tab.policy = this;
    this.tabs.add(tab);
    this.#pageServices.serve(tab);
    let { seal } = tab;
    tab.on('change', () => {
      if (tab.seal !== seal)
        this.profile.tell('label', { tabId: tab.id, label: writeLabel(this, tab.seal, this.signIns.memoOf(tab)) });
      seal = tab.seal;
      this.emit('change');
    });
    tab.once('gone', () => {
      this.tabs.delete(tab);
      this.emit('change');
    });
    tab.refresh();
    this.emit('tab', tab);
  }

  hosts(): string[] {
    return [...this.tabs].flatMap(({ frames }) =>
      frames.all().flatMap(({ site, heading }) => [site, heading ?? ''].flatMap((url) => hostOf(url) ?? [])),
    );
  }

  /** Closes its tabs, except one that the person is using, and its connections. */
  async end(reason = browserErrors.tabGone('was closed with its session')): Promise<void> {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const closing = [...this.tabs].map((tab) => tab.close(reason));
    this.emit('end', reason);
    await Promise.all(closing);
  }

  isPaused(): boolean {
    return this.guard.pauses.isPaused(this.agent.id);
  }

  rules(): readonly HostRule[] {
    return this.admission.rules();
  }

  allows(url: string, access: Access): boolean {
    return this.admission.allows(url, access);
  }

  checkTab(tab: Tab): undefined {
    return this.admission.checkTab(tab);
  }

  async admit(tab: Tab): Promise<void> {
    await this.admission.check({ name: 'read', via: 'relay', access: 'read', tab, waits: false });
  }

  admitDownload(url: string, tab: Tab): Promise<void> {
    return this.act({ name: 'download', via: 'page', access: 'read', tab, destination: url }, () => undefined);
  }

  async downloadFolder(wanted?: string): Promise<string> {
    const { tmp } = this.agent;
    const folder = wanted ?? (tmp && join(tmp, 'chrome-relay-downloads'));
    if (!folder) throw browserErrors.noLocalFolder();
    return this.guard.permitPath(this.subject, folder, 'write');
  }

  /** Without an opener, it is a tab that the relay borrows and clients are never shown. */
  openPopup(opener?: Tab): Promise<Tab> {
    const action: Action = {
      name: 'popup',
      via: 'page',
      access: 'none',
      target: `from tab ${opener?.id}`,
      quiet: !opener,
    };
    return this.act(action, async () => {
      action.tab = await this.#open(true);
      return action.tab;
    });
  }

  async #open(isPopup = false): Promise<Tab> {
    this.agents.checkRoomForTab(this.agent.id);
    this.openingTabs++;
    try {
      if (!this.profile.link) await this.agents.profiles.online(this.profile);
      const tab = await this.profile.openTab(writeLabel(this));
      if (this.hasEnded || this.isPaused()) {
        await tab.close();
        this.admission.checkTab(tab);
      }
      tab.opening = isPopup;
      this.take(tab);
      return tab;
    } finally {
      this.openingTabs--;
    }
  }
}
