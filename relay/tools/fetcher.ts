import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AgentSession } from '../agents/session.ts';
import type { Mode } from '../page/tools/content.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import { bareUrl } from '../protocol/rules.ts';
import type { ToolInput } from '../protocol/tools/catalogue.ts';
import { type Call, type Deed, Visit } from './call.ts';
import { contentOf } from './content.ts';
import { anyFrameShows, open, waitUntil } from './loading.ts';
import { Page } from './page.ts';
import { AFTER_LOAD, AFTER_SCROLL } from './readiness.ts';
import { settle, steadily } from './settle.ts';
import { checkCancelled, unlessCancelled, within } from './waiting.ts';

export type LoadOptions = Pick<ToolInput<'fetch'>, 'waitFor' | 'delayMs' | 'scroll' | 'timeoutMs' | 'profile'>;

export interface Loaded {
  url: string;
  finalUrl: string;
  status: number;
  title: string;
  elapsedMs: number;
  /** The page still said that it was loading. */
  unfinished?: true;
  /** Hosts whose frames are left out for want of a grant. */
  hiddenHosts?: string[];
}

export type Fetched = Loaded & { content: string; cached?: true };

const TABS_AT_ONCE = 8;
/** Fewer, so that one agent's long list leaves room for the others. */
const TABS_PER_AGENT = 6;
const MAX_QUEUED = 500;
const CACHE_CHARACTERS = 16 * 2 ** 20;
const MAX_SCREENS = 200;
/** The share of the time allowed that waiting may take. The rest is for reading what there is. */
const WAITING_SHARE = 0.9;

/** Reads pages in tabs that serve one address each and are then closed, so nothing passes from one to the next. */
export class Fetcher {
  readonly #slots = pLimit(TABS_AT_ONCE);
  readonly #slotsBySession = new WeakMap<AgentSession, LimitFunction>();
  readonly #cache = new LRUCache<string, { fetched: Fetched; sites: string[]; time: number }>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ fetched }) => fetched.content.length + 1000,
  });

  async fetch(
    call: Call,
    url: string,
    options: LoadOptions & { mode: Mode; maxAgeSeconds?: number },
  ): Promise<Fetched> {
    const { mode, waitFor, delayMs, scroll, maxAgeSeconds } = options;
    const session = call.agents.toolSession(call.caller, options.profile);
    const key = JSON.stringify([session.profile.id, url, mode, waitFor, delayMs, scroll]);
    const kept = maxAgeSeconds ? this.#cache.get(key) : undefined;
    if (
      kept &&
      Date.now() - kept.time < (maxAgeSeconds ?? 0) * 1000 &&
      kept.sites.every((site) => session.allows(site, 'read'))
    ) {
      const action = {
        name: 'read',
        via: call.tool,
        access: 'read',
        destination: url,
        target: 'cache',
        signal: call.signal,
      } as const;
      return session.act(action, () => ({ ...kept.fetched, elapsedMs: 0, cached: true }));
    }
    let sites: string[] = [];
    const { value, ...loaded } = await this.load(call, url, options, { name: 'read' }, (visit) =>
      steadily(visit, async () => {
        const content = await contentOf(visit, mode);
        sites = visit.tab.frames.all().flatMap(({ visible, site }) => (visible ? [site] : []));
        return content;
      }),
    );
    const fetched = { ...loaded, content: value ?? '' };
    const isWhole = !loaded.unfinished && !loaded.hiddenHosts && loaded.status < 400;
    if (maxAgeSeconds && isWhole) this.#cache.set(key, { fetched, sites: [url, ...sites], time: Date.now() });
    return fetched;
  }

  /** Loads a page and hands it to `use`. The value is missing if the answer was an error status and nothing else. */
  load<Value>(call: Call, url: string, options: LoadOptions, deed: Deed, use: (visit: Visit) => Promise<Value>) {
    return this.borrowTab(call, url, options.profile, async (visit): Promise<Loaded & { value?: Value }> => {
      const startedAt = Date.now();
      const { main } = visit.tab.frames;
      const run = async () => {
        const { download, isEmpty } = await open(visit, url, (file) => file.cancel(toolErrors.isFile(bareUrl(url))));
        if (download) throw toolErrors.isFile(bareUrl(url));
        if (isEmpty) return { title: '' };
        return visit.act(deed, async () => {
          const isReady = await prepare(visit, options, startedAt + options.timeoutMs * WAITING_SHARE);
          await checkNoWall(visit, url);
          const { title } = await steadily(visit, async () => (await visit.main()).call('about'));
          return { title, value: await use(visit), ...(!isReady && { unfinished: true as const }) };
        });
      };
      const result = await within(options.timeoutMs, run());
      if (!result) throw toolErrors.timedOut(bareUrl(url), options.timeoutMs);
      const hiddenHosts = visit.tab.frames.hiddenHosts();
      const status = (main.response ?? main.nextResponse)?.status ?? 200;
      return {
        url,
        finalUrl: main.url,
        status,
        ...result,
        elapsedMs: Date.now() - startedAt,
        ...(hiddenHosts.length > 0 && { hiddenHosts }),
      };
    });
  }

  async borrowTab<Result>(
    call: Call,
    url: string,
    profile: string | undefined,
    use: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    const { tool: via, access, signal } = call;
    const session = call.agents.toolSession(call.caller, profile);
    const own = this.#slotsBySession.get(session) ?? pLimit(TABS_PER_AGENT);
    this.#slotsBySession.set(session, own);
    if (own.pendingCount >= MAX_QUEUED) throw toolErrors.queueFull(MAX_QUEUED);
    const run = async () => {
      checkCancelled(signal);
      const tab = await session.openTab({ via, signal, quiet: true }, url);
      const page = Object.assign(Page.of(session, tab), { isBorrowed: true });
      try {
        return await unlessCancelled(signal, use(new Visit(call, page)));
      } finally {
        for (const each of session.tabs) if (each === tab || each.popups.opener === tab) void each.close();
      }
    };
    // The person is asked before a place in the queue is taken, so that nobody else waits for their answer.
    return session.act({ name: 'open', via, access, destination: url, signal, quiet: true }, () =>
      own(() => this.#slots(run)),
    );
  }
}

/** A sign-in step at another address than the one asked for is never passed off as the content. */
export async function checkNoWall(visit: Visit, url: string): Promise<void> {
  const { frames, pages } = visit.tab;
  const wall = await pages.watcher(frames.main, 'wall');
  await visit.check('read');
  if (wall && bareUrl(frames.main.url).replace(/\/$/, '') !== bareUrl(url).replace(/\/$/, ''))
    throw toolErrors.signInWall(bareUrl(url));
}

/** Waits for the content, and for whatever else the caller asked. False means that more may have been on its way. */
async function prepare(
  visit: Visit,
  { waitFor, delayMs, scroll, timeoutMs }: LoadOptions,
  deadline: number,
): Promise<boolean> {
  if (waitFor) {
    const isThere = async () =>
      (await anyFrameShows(visit, 'showsSelector', waitFor)) || anyFrameShows(visit, 'showsText', waitFor);
    await waitUntil(visit, JSON.stringify(waitFor), Math.round(deadline - Date.now()), isThere);
  }
  const isReady = await settle(visit, AFTER_LOAD, 0, deadline);
  if (!isReady && (await (await visit.main()).call('activity', 'nothing')).stage === 'parsing') {
    throw toolErrors.timedOut('the page to load', timeoutMs);
  }
  const isComplete = !scroll || (await scrollToEnd(visit, deadline));
  if (delayMs) await sleep(delayMs, undefined, { signal: visit.signal });
  return isReady && isComplete;
}

/** A screen at a time, since lazy content loads only when it comes into view. */
async function scrollToEnd(visit: Visit, deadline: number): Promise<boolean> {
  for (let screens = 0; screens < MAX_SCREENS && Date.now() < deadline; screens++) {
    const since = Date.now();
    visit.page.requests.startAfresh();
    const { moved } = await (await visit.main()).call('scroll', null, 'down');
    if (!moved) return true;
    await settle(visit, AFTER_SCROLL, since, deadline);
  }
  return false;
}
