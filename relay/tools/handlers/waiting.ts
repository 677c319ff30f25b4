import { toolErrors } from '../../protocol/errors/tools.ts';
import type { ToolInput } from '../../protocol/tools/catalogue.ts';
import { type Call, type Handlers, pageFor, Visit } from '../call.ts';
import { ifGone } from '../document.ts';
import { anyFrameShows, waitUntil } from '../loading.ts';
import { lines } from '../output.ts';
import { AFTER_ACTION } from '../readiness.ts';
import { lookAfter } from '../report.ts';
import { matchesOf, refIn } from '../targets.ts';

const DEFAULT_WAIT_MS = 20_000;
/** Some hosts give up on a call after a minute. */
const DEFAULT_REQUEST_WAIT_MS = 50_000;

const TEXTS_BY_OUTCOME = {
  approved: 'The person is through with it. Retry what needed it.',
  withdrawn: 'The request is no longer needed. Look at the page, or retry.',
};

async function waitForPerson(id: string, timeoutMs: number, { agents, caller, signal }: Call) {
  const { requests } = agents.guard;
  const isOwn = requests.get(id).ask.subject.agent.id === caller.agent.id;
  const { outcome, answer } = await requests.wait(id, timeoutMs, signal);
  if (outcome === 'pending') throw toolErrors.stillPending(id, requests.get(id).ask.kind === 'sign-in');
  if (outcome === 'denied' || outcome === 'expired') throw toolErrors.notGranted(id, outcome);
  const data = { outcome, answer: isOwn ? answer : undefined };
  return { text: data.answer === undefined ? TEXTS_BY_OUTCOME[outcome] : `The person answered: ${data.answer}`, data };
}

async function showsTarget(visit: Visit, name: string): Promise<boolean> {
  const ref = refIn(name);
  if (ref === undefined) return (await matchesOf(visit, name, 'read')).length > 0;
  const element = visit.call.workspace.refs.find(ref);
  return (
    element?.document.tab === visit.tab && (await element.document.call('isVisible', element.id).catch(ifGone)) === true
  );
}

async function isMet(visit: Visit, { text, target, url, gone = false }: ToolInput<'wait_for'>): Promise<boolean> {
  if (url && visit.tab.frames.main.url.includes(url) === gone) return false;
  if (text && (await anyFrameShows(visit, 'showsText', text)) === gone) return false;
  return !target || (await showsTarget(visit, target)) !== gone;
}

export const waitingHandlers: Handlers<'wait_for'> = {
  async wait_for(input, call) {
    const { request, timeout_ms, target } = input;
    const conditions = [input.text, target, input.url].filter((each) => each !== undefined);
    if ((conditions.length === 0) === (request === undefined)) {
      throw toolErrors.badField('text', 'give text, target or url, or else request');
    }
    if (request) return waitForPerson(request, timeout_ms ?? DEFAULT_REQUEST_WAIT_MS, call);
    const page = pageFor(call, input.tab_id);
    // Waiting takes no turn, so another call can bring about what it waits for.
    const visit = new Visit(call, page);
    const what = `${conditions.map((each) => JSON.stringify(each)).join(' and ')}${input.gone ? ' to go' : ''}`;
    await visit.act({ name: 'wait', target }, () =>
      waitUntil(visit, what, timeout_ms ?? DEFAULT_WAIT_MS, () => isMet(visit, input)),
    );
    const changed = await Visit.inTurn(call, page, () => lookAfter(visit, AFTER_ACTION, Date.now()));
    return lines(input.gone ? 'It is gone.' : 'It is there.', changed);
  },
};
