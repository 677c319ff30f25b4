import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AgentSession } from '../agents/session.ts';
import type { Mode } from '../page/tools/content.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import { bareUrl } from '../protocol/rules.ts';
import { within } from '../protocol/within.ts';
import { type Call, type Deed, Visit } from './call.ts';
import { contentOf } from './content.ts';
import { open } from './loading.ts';
import { Page } from './page.ts';
import { type LoadOptions, prepare } from './preparing.ts';
import { steadily } from './settle.ts';
import { checkCancelled, unlessCancelled } from './waiting.ts';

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
          const isReady = await prepare(visit, url, options, startedAt + options.timeoutMs * WAITING_SHARE);
          const about = steadily(visit, async () => (await visit.main()).call('about'));
          const [{ title }, value] = await Promise.all([about, use(visit)]);
          return { title, value, ...(!isReady && { unfinished: true as const }) };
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
    // The person is asked before a place in the queue is taken, so that nobody else waits for their answer.
    await session.act({ name: 'open', via, access, destination: url, signal, quiet: true }, () => undefined);
    return own(() => this.#slots(() => inOwnTab(call, session.profile.id, url, use)));
  }
}

async function inOwnTab<Result>(call: Call, profile: string, url: string, use: (visit: Visit) => Promise<Result>) {
  checkCancelled(call.signal);
  const session = call.agents.toolSession(call.caller, profile);
  const tab = await session.openTab({ via: call.tool, signal: call.signal, quiet: true }, url);
  const page = Object.assign(Page.of(session, tab), { isBorrowed: true });
  const over = new AbortController();
  const signal = AbortSignal.any([call.signal, over.signal]);
  try {
    return await unlessCancelled(signal, use(new Visit({ ...call, signal }, page)));
  } catch (error) {
    throw hasCode(error, 'SIGN_IN_NEEDED') ? toolErrors.inBorrowedTab(error) : error;
  } finally {
    over.abort();
    for (const each of session.tabs) if (each.popups.opener === tab) void each.close();
    // A tab at a wall stays for the person to sign in with.
    void session.signIns.whenFree(tab).then(() => tab.close());
  }
}
