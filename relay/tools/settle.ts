import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from '../agents/tab.ts';
import type { Activity } from '../page/tools/activity.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import { within } from '../protocol/within.ts';
import type { Visit } from './call.ts';
import { Gone, ifGone, PageDocument } from './document.ts';
import { FRAME_TIMEOUT_MS } from './page.ts';
import { AFTER_ACTION, AFTER_NAVIGATION, type OpenRequest, type Patience, Readiness } from './readiness.ts';

/** From a page's saying that it will navigate to Chrome's starting to. Some, such as to `mailto:`, never start. */
const NAVIGATION_START_MS = 300;
const PARSING_MS = 1000;
const MAX_TRIES = 5;

export const isNavigating = (frame: Frame) => frame.heading !== undefined && frame.loading;

/** On the clock of `Date.now`, as the page's own times are. */
const wallTime = (time: number) => Date.now() - (performance.now() - time);

/** A frame that is loading is waited for like a request. */
function asRequest({ stirredAt }: Frame): OpenRequest {
  return { startedAt: wallTime(stirredAt), isRepeat: false, isChannel: false };
}

async function probe(
  { page, tab, signal }: Visit,
  after: 'input' | 'load',
): Promise<{ activity: Activity; requests: OpenRequest[] }> {
  const startedAt = Date.now();
  const { main } = tab.frames;
  const subframes = () => tab.frames.all().slice(1);
  const documents = subframes().flatMap((frame) => (frame.visible && PageDocument.of(frame)) || []);
  const answers = await page.ask([await page.main(signal), ...documents], (document) =>
    document.call('activity', document.frame === main ? after : 'nothing'),
  );
  const activity = answers[0]?.answer as Activity;
  for (const { answer } of answers.slice(1)) {
    activity.size += answer.size;
    activity.timers.push(...answer.timers);
  }
  const loaded = new Set(
    answers.flatMap(({ document, answer }) => (answer.stage === 'loaded' && !document.isGone ? [document.frame] : [])),
  );
  // A frame that moves to another process is said to have stopped loading before it has its document.
  const isLoading = (frame: Frame) =>
    frame.parent && frame.heading ? page.session.allows(frame.heading, 'read') : frame.visible && !loaded.has(frame);
  return {
    activity,
    requests: [...page.requests.openAt(startedAt), ...tab.frames.all().filter(isLoading).map(asRequest)],
  };
}

/**
 * Waits until the page has answered what was done at `since`, following it through any navigation.
 * False means that it was still at work at the deadline, or says that it is.
 */
export async function settle(visit: Visit, patience: Patience, since: number, deadline: number): Promise<boolean> {
  const { tab, page, signal } = visit;
  const { main } = tab.frames;
  let readiness = new Readiness(patience, since);
  let { loaderId } = main;
  while (Date.now() < deadline) {
    if (isNavigating(main)) await tab.until(() => !isNavigating(main), deadline - Date.now(), signal);
    await visit.check('read');
    if (main.loaderId !== loaderId || (patience === AFTER_ACTION && wallTime(main.committedAt) > since)) {
      if (patience === AFTER_ACTION) patience = AFTER_NAVIGATION;
      readiness = new Readiness(patience, 0);
      loaderId = main.loaderId;
    }
    // Looking at a page while it is parsed makes Chrome lay it out again and again.
    const isParsed = () => !main.loading || main.hasReached('DOMContentLoaded');
    if (!isParsed()) await tab.until(isParsed, Math.min(PARSING_MS, deadline - Date.now()), signal);
    const lookedAt = Date.now();
    const seen = await within(
      deadline - lookedAt,
      probe(visit, readiness.since === 0 ? 'load' : 'input').catch(ifGoneOrSealed),
    );
    const isLeaving = isNavigating(main) || Date.now() - page.navigationAskedAt < NAVIGATION_START_MS;
    if (
      seen &&
      !isLeaving &&
      main.loaderId === loaderId &&
      readiness.isReady(seen.activity, seen.requests, Date.now())
    ) {
      return !seen.activity.looksUnfinished || patience === AFTER_ACTION;
    }
    await breathe(lookedAt);
  }
  return false;
}

/** The relay's own sign-in steps seal a tab for a moment. The next look waits that out. */
function ifGoneOrSealed(error: unknown): undefined {
  return hasCode(error, 'SEALED') ? undefined : ifGone(error);
}

/** Fails with `SIGN_IN_NEEDED` if a settled page is a wall. True if a sign-in has moved the tab on. */
export async function passWall({ tab, page, signal }: Visit, waits: boolean): Promise<boolean> {
  // The page reports by itself only a moment after it has changed.
  await within(FRAME_TIMEOUT_MS, tab.pages.watcher(tab.frames.main, 'wall'));
  return page.session.signIns.pass(tab, { waits, signal });
}

/** Between two looks at a page, so that watching it never takes the processor from it. */
export function breathe(lookedAt: number): Promise<void> {
  return sleep(Math.min(100, Math.max(2, (Date.now() - lookedAt) / 4)));
}

/** Reads again if the page moves on meanwhile. Reading changes nothing, so that is safe. */
export async function steadily<Result>(visit: Visit, read: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Gone) || tries === MAX_TRIES) throw error;
      await settle(visit, AFTER_NAVIGATION, 0, Date.now() + AFTER_NAVIGATION.unfinished);
    }
  }
}
