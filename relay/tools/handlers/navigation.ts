import { toolErrors } from '../../protocol/errors/tools.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { ToolInput } from '../../protocol/tools/catalogue.ts';
import { toUrl } from '../addresses.ts';
import { type Call, type Handlers, Visit, visiting } from '../call.ts';
import { open } from '../loading.ts';
import { outline } from '../outline.ts';
import { fenced, lines } from '../output.ts';
import { Page } from '../page.ts';
import { AFTER_NAVIGATION } from '../readiness.ts';
import { lookAfter } from '../report.ts';

const STEPS_BY_WORD = new Map([
  ['back', -1],
  ['forward', 1],
  ['reload', 0],
]);

const arrival = (visit: Visit) => lookAfter(visit, AFTER_NAVIGATION, 0, outline);

async function travel(visit: Visit, word: string, steps: number): Promise<string> {
  const { tab, page, call, signal } = visit;
  const { main } = tab.frames;
  page.session.admission.checkTab(tab);
  const { currentIndex, entries } = await tab.root.own('Page.getNavigationHistory');
  const entry = entries[currentIndex + steps];
  if (!entry || (steps !== 0 && entry.url === 'about:blank')) throw toolErrors.noHistory(word);
  // Chrome's own reload would send a form again without asking.
  if (steps === 0 && !entry.url.includes('#')) await open(visit, entry.url);
  else {
    await page.session.act(
      { name: 'navigate', via: call.tool, access: 'read', tab, destination: entry.url, signal },
      async () => {
        const { loaderId, url } = main;
        tab.askedUrl = entry.url;
        await (steps === 0
          ? tab.root.own('Page.reload')
          : tab.root.own('Page.navigateToHistoryEntry', { entryId: entry.id }));
        const isSameDocument = steps !== 0 && url === entry.url;
        await tab.until(
          () => isSameDocument || main.loaderId !== loaderId || main.url !== url,
          LIMITS.commandMs,
          signal,
        );
      },
    );
  }
  return arrival(visit);
}

/** The tab to go on in. It is none if a new one is asked for, or another profile than the current tab's. */
function tabToReuse({ tab_id, new_tab, profile }: ToolInput<'navigate'>, { workspace, caller, lane, agents }: Call) {
  if (tab_id !== undefined && new_tab) throw toolErrors.oneOf('tab_id', 'new_tab');
  if (new_tab) return undefined;
  const page =
    tab_id === undefined
      ? (workspace.current(caller, lane) ?? workspace.unclaimed(caller, true))
      : workspace.page(caller, tab_id);
  const wanted = profile ?? (tab_id === undefined ? caller.profileId : undefined);
  const isElsewhere = wanted !== undefined && agents.profileFor(caller, wanted) !== page?.session.profile;
  if (isElsewhere && tab_id !== undefined) throw toolErrors.badField('profile', `tab ${tab_id} is in another profile`);
  return isElsewhere || page?.tab.gone ? undefined : page;
}

export const navigationHandlers: Handlers<'navigate' | 'tabs'> = {
  async navigate(input, call) {
    const steps = STEPS_BY_WORD.get(input.url);
    if (steps !== undefined) return visiting(call, input.tab_id, (visit) => travel(visit, input.url, steps));
    const url = toUrl(input.url);
    const reused = tabToReuse(input, call);
    const session = reused?.session ?? call.agents.toolSession(call.caller, input.profile);
    const page =
      reused ?? Page.of(session, await session.openTab({ via: call.tool, signal: call.signal, quiet: true }, url));
    if (input.tab_id === undefined) call.workspace.select(call.lane, page);
    return Visit.inTurn(call, page, async (visit) => {
      const { download } = await open(visit, url);
      const opened = !reused && `Opened tab ${page.tab.id}.`;
      if (!download) return lines(opened, await arrival(visit));
      const path = await download.saved;
      return lines(opened, 'That is a file. It was saved as:', fenced(path));
    });
  },

  async tabs({ select, close, close_all }, { workspace, caller, lane, agents, tool: via, signal }) {
    const selected = select === undefined ? undefined : workspace.page(caller, select);
    const closing = [
      ...(close === undefined ? [] : [workspace.page(caller, close)]),
      ...(close_all ? workspace.tabsOfLane(caller, lane) : []),
    ];
    agents.guard.checkPaused(caller.agent.id);
    await Promise.all(closing.map(({ session, tab }) => !tab.gone && session.closeTab(tab, { via, signal })));
    if (selected) workspace.select(lane, selected);
    else if (closing.length > 0 && workspace.current(caller, lane)?.tab.gone) {
      const last = workspace.tabsOfLane(caller, lane).at(-1);
      workspace.select(lane, last && Page.of(last.session, last.tab));
    }
    const current = workspace.current(caller, lane)?.tab;
    const tabs = workspace.tabs(caller).map(({ session, tab }) => ({
      id: tab.id,
      profile: session.profile.name,
      current: tab === current,
      url: tab.isWithheld ? null : tab.url,
      title: tab.isWithheld ? null : tab.title,
    }));
    const profiles = agents.profiles
      .states()
      .filter(({ id }) => !caller.confined || id === caller.profileId)
      .map(({ name, connected, isDefault }) => ({ name, connected, isDefault }));
    const tabLines = tabs.map(
      ({ id, profile, current, url, title }) =>
        `${id}${current ? ' (current)' : ''} in ${profile}: ${url === null ? '(not yours to see now)' : `${title} | ${url}`}`,
    );
    const names = profiles.map(
      ({ name, connected, isDefault }) => `${name}${isDefault ? ' (default)' : ''}${connected ? '' : ' (offline)'}`,
    );
    const text = lines(
      tabs.length > 0 ? fenced(tabLines.join('\n')) : 'You have no tabs.',
      `Profiles: ${names.join(', ')}`,
    );
    return { text, data: { tabs, profiles } };
  },
};
