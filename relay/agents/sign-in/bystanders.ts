import { ifPageGone } from '../../browser/link/chrome-error.ts';
import type { Tab } from '../../browser/tab.ts';
import { siteOf } from '../../guard/public-suffix.ts';
import { hostOf } from '../../protocol/rules.ts';
import { load } from './afresh.ts';
import type { Passage } from './passage.ts';

/** Keeps an agent's other tabs on a site suspended for as long as one tab signs in there. */
export class Bystanders {
  readonly #sites = new Set<string>();
  readonly #suspended = new Set<Tab>();

  constructor(readonly passage: Passage) {}

  /** Whether this address, or else this tab, is out of the agent's reach because of the sign-in. */
  covers(tab: Tab | undefined, url?: string): boolean {
    if (tab && (tab === this.passage.tab || this.#suspended.has(tab))) return true;
    return url !== undefined && this.#isOnSite(url);
  }

  async start(): Promise<void> {
    const { tab, session, host } = this.passage;
    this.#sites.add(siteOf(host));
    session.agents.on('change', this.#spread);
    await this.#spread();
    // Script in a real window, unlike a stand-in, can reach into the tab's next document of the same origin.
    const isTied = (other: Tab) => other.popups.realOpener === tab || tab.popups.realOpener === other;
    const tied = this.#others().filter((other) => isTied(other) && this.#suspended.has(other));
    await Promise.all(tied.map((other) => load(other, other.url)));
  }

  async end(): Promise<void> {
    this.passage.session.agents.off('change', this.#spread);
    const tabs = [...this.#suspended].filter(({ seal, gone }) => seal === 'beside' && !gone);
    await Promise.all(tabs.map((tab) => tab.setSeal(undefined).catch(ifPageGone)));
  }

  #others(): Tab[] {
    const { agents, agent, profile } = this.passage.session;
    const sessions = agents.sessions(agent.id).filter((session) => session.profile === profile);
    return sessions.flatMap(({ tabs }) => [...tabs]).filter((tab) => tab !== this.passage.tab);
  }

  #isOnSite(url: string): boolean {
    const host = hostOf(url);
    return host !== undefined && this.#sites.has(siteOf(host));
  }

  /** A sign-in may move on to another site, and another tab may come to one of them. */
  readonly #spread = (): Promise<unknown> => {
    const { tab, host } = this.passage;
    if (tab.wall && host) this.#sites.add(siteOf(host));
    const due = this.#others().filter(
      ({ seal, frames }) => !seal && frames.all().some(({ open, site }) => open && this.#isOnSite(site)),
    );
    for (const other of due) this.#suspended.add(other);
    return Promise.all(due.map((other) => other.setSeal('beside').catch(ifPageGone)));
  };
}
