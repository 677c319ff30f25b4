import { randomInt } from 'node:crypto';
import type { Agents } from '../agents/agents.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Caller, TabId } from '../protocol/identity.ts';
import { Page } from './page.ts';
import { Refs } from './refs.ts';

/** What the tools keep about one agent: its refs, and which tab each of its lanes is working in. */
export class Workspace {
  readonly refs: Refs;
  readonly #currentByLane = new Map<string, Page>();
  readonly #lanesByTab = new WeakMap<object, string>();

  constructor(
    private readonly agents: Agents,
    caller: Caller,
  ) {
    // Tabs that outlived a relay come with refs that the agent still remembers, and that must find nothing now.
    const hasSurvivors = agents.tabsOf(caller).some(({ session }) => session.key === 'tools');
    this.refs = new Refs(hasSurvivors ? randomInt(100, 1000) * 1000 : 1);
  }

  tabs(caller: Caller) {
    return this.agents.tabsOf(caller).filter(({ tab }) => !Page.isBorrowed(tab));
  }

  /** Those that a lane has opened through the tools. */
  tabsOfLane(caller: Caller, lane: string) {
    return this.tabs(caller).filter(
      ({ session, tab }) => session.key === 'tools' && (this.#lanesByTab.get(tab) ?? '') === lane,
    );
  }

  page(caller: Caller, id: TabId): Page {
    const found = this.tabs(caller).find(({ tab }) => tab.id === id);
    if (!found) throw toolErrors.unknownTab(id);
    return Page.of(found.session, found.tab);
  }

  /**
   * A popup that has closed gives way to its opener. Any other closed tab stays current, so that the agent hears of
   * it and does not go on in another one unawares.
   */
  current(caller: Caller, lane: string): Page | undefined {
    let page = this.#currentByLane.get(lane);
    while (page?.tab.gone && page.tab.popups.opener) page = Page.of(page.session, page.tab.popups.opener);
    return page && (!caller.confined || page.session.profile.id === caller.profileId) ? page : undefined;
  }

  /** For a lane without a tab: the only one that no lane has, from before a restart or from a DevTools client. */
  unclaimed(caller: Caller, toolsOnly: boolean): Page | undefined {
    const free = this.tabs(caller).filter(
      ({ session, tab }) => !this.#lanesByTab.has(tab) && (!toolsOnly || session.key === 'tools'),
    );
    const [only, ...others] = free;
    return only && others.length === 0 ? Page.of(only.session, only.tab) : undefined;
  }

  select(lane: string, page: Page | undefined): void {
    if (!page) return void this.#currentByLane.delete(lane);
    this.#currentByLane.set(lane, page);
    if (!this.#lanesByTab.has(page.tab)) this.#lanesByTab.set(page.tab, lane);
  }
}
