import type { Tab } from '../agents/tab.ts';
import { hasCode, RelayError } from '../protocol/errors/relay-error.ts';
import { type Deed, Visit } from './call.ts';
import { changes, type View } from './outline.ts';
import { fenced, lines } from './output.ts';
import { Page } from './page.ts';
import { AFTER_ACTION, AFTER_NAVIGATION, type Patience } from './readiness.ts';
import { isNavigating, passWall, settle, steadily } from './settle.ts';
import { checkCancelled } from './waiting.ts';

const SETTLE_MS = 20_000;
const POPUP_MS = 6000;
const HAS_RUN = 'The action ran, so do not repeat it.';

export function present(visit: Visit, view: View): string {
  const quoted = [...visit.page.takeNotes(), ...view.lines];
  return lines(quoted.length > 0 && fenced(quoted.join('\n')), ...view.notes);
}

/**
 * Waits for the page to come to rest, and tells what changed. At a wall `navigate` gives the person a while and then
 * fails. An action has run by then, so it tells of the wall and shows it.
 */
export function lookAfter(visit: Visit, patience: Patience, since: number, look = changes): Promise<string> {
  const waits = visit.call.tool === 'navigate';
  const rest = async (): Promise<{ isAway?: boolean; note?: string }> => {
    const isSettled = await settle(visit, patience, since, Date.now() + SETTLE_MS);
    const note = isSettled ? undefined : 'The page is still loading: use wait_for.';
    if (!isSettled && isNavigating(visit.tab.frames.main)) return { isAway: true, note };
    try {
      return (await passWall(visit, waits)) ? rest() : { note };
    } catch (error) {
      if (waits || !hasCode(error, 'SIGN_IN_NEEDED')) throw error;
      const lead = visit.call.access === 'act' ? `${HAS_RUN} The page now asks for a sign-in. ` : '';
      return { note: lead + afterTheFact(error) };
    }
  };
  const run = async () => {
    const { isAway, note } = await rest();
    const view = visit.call.isBrief || isAway ? { lines: [], notes: [] } : await steadily(visit, () => look(visit));
    return lines(present(visit, view), note);
  };
  return visit.act({ name: 'read', quiet: true }, run, 'read');
}

/** The tab that a page has opened since `known`, once it has reached its first page. */
async function newPopup({ page: { session }, tab, signal }: Visit, known: Set<Tab>): Promise<Tab | undefined> {
  const find = () => [...session.tabs].findLast((each) => !known.has(each) && each.popups.opener === tab);
  const deadline = Date.now() + POPUP_MS;
  // A tab that is being opened has no events yet to wait for.
  while (!find() && session.openingTabs > 0 && Date.now() < deadline) await tab.until(() => false, 5, signal);
  const popup = find();
  await popup?.until(() => !popup.opening, POPUP_MS, signal);
  return popup && !popup.gone && !popup.opening ? popup : undefined;
}

/** Follows the action into a popup that it opened, or back out of one that it closed. */
async function aftermath(visit: Visit, since: number, known: Set<Tab>): Promise<string> {
  const { call, page, tab } = visit;
  let own = '';
  try {
    own = await lookAfter(visit, AFTER_ACTION, since);
  } catch (error) {
    if (!tab.gone) throw error;
  }
  const next = tab.gone ? tab.popups.opener : await newPopup(visit, known);
  if (!next || next.gone) return tab.gone ? tab.gone.detail : own;
  const other = new Visit(call, Page.of(page.session, next));
  call.workspace.select(call.lane, other.page);
  other.page.answerDialog();
  if (tab.gone)
    return lines(`That closed the popup. Back in tab ${next.id}.`, await lookAfter(other, AFTER_ACTION, since));
  const opened = `That opened tab ${next.id}, which is now your current tab.`;
  try {
    return lines(own, opened, await lookAfter(other, AFTER_NAVIGATION, 0));
  } catch (error) {
    if (!next.gone) return lines(own, opened, whyUnseen(error));
    return lines(own, 'That opened a popup, which closed by itself.', await lookAfter(visit, AFTER_ACTION, since));
  }
}

/** A refusal that came after the action, reworded so that the agent does not do it again. */
function afterTheFact({ message }: RelayError): string {
  return message.replace(/ The action was not performed\.|; not performed/, '').replace('then retry', 'then read_page');
}

export function whyUnseen(error: unknown): string {
  if (!(error instanceof RelayError)) throw error;
  return `${HAS_RUN} The page after it cannot be shown yet. ${afterTheFact(error)}`;
}

/** Does something to the page, and tells what came of it. Once it is done, no failure to look makes it an error. */
export async function perform(visit: Visit, deed: Deed, run: () => Promise<string>): Promise<string> {
  const { session } = visit.page;
  const known = new Set(session.tabs);
  const { request } = session.signIns.of(session, visit.tab);
  const since = Date.now();
  visit.page.requests.startAfresh();
  const summary = await visit.act(deed, run);
  checkCancelled(visit.signal);
  const closed = request?.outcome === 'withdrawn' && `Sign-in request ${request.id} is closed: do not wait for it.`;
  return lines(summary, closed, await aftermath(visit, since, known).catch(whyUnseen));
}
