import type { Profile } from '../browser/profile.ts';
import type { Tab } from '../browser/tab.ts';
import type { AgentId } from '../protocol/identity.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Agents } from './agents.ts';
import { readLabel } from './label.ts';
import { learnSecret } from './page-services.ts';

/** A socket that drops and is back within this time is not worth telling the person about. */
const DROP_NOTICE_MS = 3000;

/** What it means for agents when a profile comes, goes, or brings tabs and secrets with it. */
export class ProfileNews {
  /** A profile that was away during a kill may bring back tabs which this relay never knew. Undefined means all agents. */
  readonly #missedKillsByProfile = new Map<Profile, (AgentId | undefined)[]>();

  constructor(private readonly agents: Agents) {
    const { profiles, guard } = agents;
    for (const profile of profiles.all()) this.#watch(profile);
    profiles.on('added', (profile) => this.#watch(profile));
    // A page goes on showing a secret after the relay has restarted, so the extensions keep them, in memory.
    guard.redactor.on('change', () => {
      for (const profile of profiles.all()) profile.tell('keepSecrets', { secrets: [...guard.redactor.entries()] });
    });
  }

  noteKill(agentId: AgentId | undefined): void {
    for (const profile of this.agents.profiles.all().filter(({ link }) => !link)) {
      this.#missedKillsByProfile.set(profile, [...(this.#missedKillsByProfile.get(profile) ?? []), agentId]);
    }
  }

  #watch(profile: Profile): void {
    const { guard } = this.agents;
    profile.setBlocks(guard.grants.blockedHosts(profile.id));
    profile.on('connected', ({ secrets }) => {
      for (const { value, scope, addedAt } of secrets) guard.redactor.add(value, scope, addedAt);
    });
    profile.on('secret', (value, replaces, url) => learnSecret(guard, value, replaces, url));
    profile.on('cancelled', () => this.#onCancelled(profile));
    profile.on('found', (tab, label) => this.#giveBack(tab, label));
    profile.on('escaped', (tab, opener) => this.#adopt(tab, opener));
    profile.on('change', () => {
      if (profile.link) this.#missedKillsByProfile.delete(profile);
      else setTimeout(() => this.#tellIfMissed(profile), DROP_NOTICE_MS).unref();
    });
  }

  /** Chrome reports it once for each tab. */
  #onCancelled({ name }: Profile): void {
    const { agents } = this;
    const isNews = !agents.guard.pauses.all || agents.sessions().some((session) => !session.isPaused());
    agents.guard.pauses.pause();
    if (isNews) agents.emit('notice', { kind: 'debugging-cancelled', profile: name });
  }

  #giveBack(tab: Tab, text: string): void {
    const label = readLabel(text);
    const wasKilled = this.#missedKillsByProfile
      .get(tab.profile)
      ?.some((id) => id === undefined || id === label?.agent.id);
    if (!label || wasKilled) {
      void tab.close();
      return;
    }
    const session = this.agents.sessionFor(label.agent, tab.profile, label.key);
    session.pid ??= label.pid;
    // A sign-in that the relay had begun is abandoned, but the person keeps a tab that they have.
    if (label.seal === 'person') tab.seal = label.seal;
    session.take(tab);
    if (tab.seal && label.signIn) this.agents.signIns.resume(session, tab, label.signIn);
  }

  #adopt(tab: Tab, opener: Tab): void {
    const session = this.agents.sessions().find(({ tabs }) => tabs.has(opener));
    tab.popups.opener = opener;
    if (session && session.tabs.size < LIMITS.tabsPerAgent) session.take(tab);
    else void tab.close();
  }

  #tellIfMissed(profile: Profile): void {
    const isNeeded = this.agents.sessions().some((session) => session.profile === profile && session.tabs.size > 0);
    if (!profile.link && isNeeded) this.agents.emit('notice', { kind: 'profile-dropped', profile: profile.name });
  }
}
