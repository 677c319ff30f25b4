import { EventEmitter } from 'node:events';
import { ifPageGone } from '../browser/link/chrome-error.ts';
import type { Profile } from '../browser/profile.ts';
import type { Profiles } from '../browser/profiles.ts';
import type { Tab } from '../browser/tab.ts';
import type { Guard } from '../guard/guard.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { guardErrors } from '../protocol/errors/guard.ts';
import type { Agent, AgentId, Caller, TabId } from '../protocol/identity.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { AgentState, Notice } from '../protocol/state.ts';
import { hasLeft, isOver, TICK_MS } from './lifetimes.ts';
import { ProfileNews } from './profile-news.ts';
import { AgentSession } from './session.ts';
import { SignIns } from './sign-in/sign-ins.ts';
import { describeAgents, isWorking } from './states.ts';

const SPARE_MS = 60_000;

/** Every agent session, and what happens to them all: pause, kill, a change of grants, a profile coming back. */
export class Agents extends EventEmitter<{ change: []; notice: [Notice]; session: [AgentSession] }> {
  readonly #sessions = new Set<AgentSession>();
  readonly #working = new Set<AgentSession>();
  readonly signIns: SignIns;
  readonly #profileNews: ProfileNews;
  #ticker: NodeJS.Timeout | undefined;

  constructor(
    readonly guard: Guard,
    readonly profiles: Profiles,
  ) {
    super();
    this.setMaxListeners(0);
    this.signIns = new SignIns(this);
    this.#profileNews = new ProfileNews(this);
    guard.pauses.on('change', () => this.#refresh());
    guard.grants.on('change', () => this.#refresh());
  }

  /** The session of a DevTools connection: the one named in its URL, else that of its process. */
  devToolsSession(caller: Caller): AgentSession {
    const { sessionName, pid } = caller;
    const session = this.sessionFor(
      caller.agent,
      this.profileFor(caller),
      sessionName ? `name:${sessionName}` : `process:${pid ?? ''}`,
    );
    if (!sessionName) session.pid = pid;
    return session;
  }

  /** The session that an agent's tool calls share in a profile. */
  toolSession(caller: Caller, profileName?: string): AgentSession {
    return this.sessionFor(caller.agent, this.profileFor(caller, profileName), 'tools');
  }

  profileFor({ profileId, confined }: Caller, name?: string): Profile {
    const profile = this.profiles.get(name ?? profileId);
    if (confined && profile.id !== profileId) throw browserErrors.otherProfile();
    return profile;
  }

  /** Chrome's own product name and user agent. */
  async versionOf(profile: Profile): Promise<{ product: string; userAgent: string }> {
    if (!profile.facts) await this.profiles.online(profile);
    if (!profile.facts) throw browserErrors.profileOffline(profile.name);
    return profile.facts;
  }

  sessions(agentId?: AgentId): AgentSession[] {
    return [...this.#sessions].filter(({ agent }) => agentId === undefined || agent.id === agentId);
  }

  /** Every tab of this caller's agent that its credentials reach, whichever interface opened it. */
  tabsOf({ agent, confined, profileId }: Caller): { session: AgentSession; tab: Tab }[] {
    const sessions = this.sessions(agent.id).filter(({ profile }) => !confined || profile.id === profileId);
    return sessions.flatMap((session) =>
      [...session.tabs].filter(({ opening }) => !opening).map((tab) => ({ session, tab })),
    );
  }

  /** For the person. */
  findTab(profileName: string, tabId: TabId): { session: AgentSession; tab: Tab } {
    const profile = this.profiles.get(profileName);
    for (const session of this.#sessions) {
      for (const tab of session.profile === profile ? session.tabs : []) if (tab.id === tabId) return { session, tab };
    }
    throw browserErrors.unknownTab(tabId);
  }

  async thumbnail(tab: Tab): Promise<string | null> {
    if (tab.seal || !tab.debuggee.isReady) return null;
    tab.awake.hold();
    try {
      return (await tab.profile.call('thumbnail', { tabId: tab.id }).catch(ifPageGone)) ?? null;
    } finally {
      tab.awake.release();
    }
  }

  async kill(agentId?: AgentId): Promise<void> {
    this.guard.pauses.pause(agentId);
    this.#profileNews.noteKill(agentId);
    for (const request of this.guard.requests.all()) this.guard.requests.withdraw(request.id, agentId);
    await Promise.all(this.sessions(agentId).map((session) => session.end(guardErrors.paused())));
  }

  states(): AgentState[] {
    return describeAgents([...this.#sessions]);
  }

  checkRoomForTab(agentId: AgentId): void {
    const count = this.sessions(agentId).reduce((sum, { tabs, openingTabs }) => sum + tabs.size + openingTabs, 0);
    if (count >= LIMITS.tabsPerAgent) throw browserErrors.tooManyTabs();
  }

  noteActivity(session: AgentSession): void {
    session.lastActiveAt = performance.now();
    session.idleMs = 0;
    if (this.#working.has(session) || session.hasEnded) return;
    this.#working.add(session);
    this.#updateSpares();
    this.emit('change');
  }

  /** The session with this key, made if there is none. */
  sessionFor(agent: Agent, profile: Profile, key: string): AgentSession {
    const found = this.sessions(agent.id).find((session) => session.profile === profile && session.key === key);
    // An agent may have moved to another folder.
    if (found) {
      Object.assign(found.agent, agent);
      return found;
    }
    const session = new AgentSession(this, { ...agent }, profile, key);
    this.#sessions.add(session);
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS).unref();
    session.on('change', () => this.emit('change'));
    session.on('tab', (tab) =>
      tab.on('change', () => this.#noteVisits(session)).once('gone', () => this.#noteVisits(session)),
    );
    session.once('end', () => {
      this.#sessions.delete(session);
      this.#working.delete(session);
      this.#updateSpares();
      this.emit('change');
    });
    this.emit('session', session);
    return session;
  }

  #tick(): void {
    for (const session of this.#sessions) {
      if (this.#working.has(session) && !isWorking(session)) {
        this.#working.delete(session);
        this.emit('change');
      }
      if (isOver(session, this.guard))
        void session.end(browserErrors.tabGone('was closed after its agent left or fell idle'));
    }
    this.#updateSpares();
    if (this.#sessions.size > 0) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }

  #updateSpares(): void {
    const since = performance.now() - SPARE_MS;
    const active = [...this.#sessions].filter(
      (session) => session.lastActiveAt > since && !session.isPaused() && !hasLeft(session),
    );
    for (const profile of this.profiles.all()) {
      profile.spare.want(
        profile.link !== undefined && !profile.isOutdated && active.some((session) => session.profile === profile),
      );
    }
  }

  /** "Allow once" lasts for as long as the agent stays on that host. */
  #noteVisits({ agent, profile }: AgentSession): void {
    const sessions = this.sessions(agent.id).filter((session) => session.profile === profile);
    this.guard.grants.visiting(agent.id, profile.id, new Set(sessions.flatMap((session) => session.hosts())));
  }

  #refresh(): void {
    for (const profile of this.profiles.all()) profile.setBlocks(this.guard.grants.blockedHosts(profile.id));
    for (const session of this.#sessions) for (const tab of session.tabs) tab.refresh();
    this.#updateSpares();
    this.emit('change');
  }
}
