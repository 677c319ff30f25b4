import { setTimeout as sleep } from 'node:timers/promises';
import { toolErrors } from '../protocol/errors/tools.ts';
import { bareUrl } from '../protocol/rules.ts';
import { isSamePage } from '../protocol/sign-in.ts';
import type { ToolInput } from '../protocol/tools/catalogue.ts';
import type { Visit } from './call.ts';
import { anyFrameShows, waitUntil } from './loading.ts';
import { AFTER_LOAD, AFTER_SCROLL } from './readiness.ts';
import { passWall, settle } from './settle.ts';

export type LoadOptions = Pick<ToolInput<'fetch'>, 'waitFor' | 'delayMs' | 'scroll' | 'timeoutMs' | 'profile'>;

const MAX_SCREENS = 200;

/** Waits for the content, past any sign-in. A wall is never passed off as content, even where nobody is asked. */
export async function arrive(visit: Visit, url: string, deadline: number): Promise<boolean> {
  let isReady = await settle(visit, AFTER_LOAD, 0, deadline);
  while (await passWall(visit, true)) isReady = await settle(visit, AFTER_LOAD, 0, deadline);
  const { wall, frames } = visit.tab;
  if (wall && !isSamePage(url, frames.main.url)) throw toolErrors.signInWall(bareUrl(url));
  return isReady;
}

/** Waits for whatever else the caller asked, too. False means that more may have been on its way. */
export async function prepare(visit: Visit, url: string, options: LoadOptions, deadline: number): Promise<boolean> {
  const { waitFor, delayMs, scroll, timeoutMs } = options;
  if (waitFor) {
    const isThere = async () => {
      if (visit.tab.wall) await arrive(visit, url, deadline);
      return (await anyFrameShows(visit, 'showsSelector', waitFor)) || anyFrameShows(visit, 'showsText', waitFor);
    };
    await waitUntil(visit, JSON.stringify(waitFor), Math.round(deadline - Date.now()), isThere);
  }
  // With the named content there, a spinner elsewhere on the page is not worth much more time.
  const isReady = await arrive(visit, url, waitFor ? Math.min(deadline, Date.now() + AFTER_LOAD.timer) : deadline);
  if (!isReady && !waitFor && (await (await visit.main()).call('activity', 'nothing')).stage === 'parsing') {
    throw toolErrors.timedOut('the page to load', timeoutMs);
  }
  const isComplete = !scroll || (await scrollToEnd(visit, deadline));
  if (delayMs) {
    await sleep(delayMs, undefined, { signal: visit.signal }).catch(() => Promise.reject(toolErrors.cancelled()));
    await arrive(visit, url, Math.min(deadline, Date.now() + AFTER_LOAD.timer));
  }
  return (isReady || waitFor !== undefined) && isComplete;
}

/** A screen at a time, since lazy content loads only when it comes into view. */
async function scrollToEnd(visit: Visit, deadline: number): Promise<boolean> {
  let wasAtEnd = false;
  for (let screens = 0; screens < MAX_SCREENS && Date.now() < deadline; screens++) {
    const since = Date.now();
    visit.page.requests.startAfresh();
    const { moved } = await (await visit.main()).call('scroll', null, 'down');
    // What the last screen set off may only now be starting.
    if (!moved && wasAtEnd) return true;
    wasAtEnd = !moved;
    await settle(visit, AFTER_SCROLL, since, deadline);
  }
  return false;
}
