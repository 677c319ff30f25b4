import type { Activity } from '../page/tools/activity.ts';
import type { PendingTimer } from '../page/tools/timer-report.ts';

/** A request that has not ended. */
export interface OpenRequest {
  startedAt: number;
  /** When its headers or its latest bytes came. */
  heardAt?: number;
  /** Some of its body has been read. Chrome reports no end for an answer that the page never reads. */
  isFlowing?: boolean;
  /** The page has made the same request before, as it does when it polls. */
  isRepeat: boolean;
  /** It looks like a stream or a long poll, which may never end. */
  isChannel: boolean;
}

/** How long each sign of work is worth waiting for, in milliseconds. */
export interface Patience {
  /** The longest timer that counts. */
  timer: number;
  /** The same, on a page that shows next to nothing. */
  sparseTimer: number;
  /** For the answer to a request. */
  request: number;
  /** For content that goes on growing, and for any chain of timers and requests. */
  growth: number;
  /** For a page that says it is loading, while it has work in hand. */
  unfinished: number;
  /** The same, while all that it does is poll or listen. */
  polling: number;
  /** The same, while no work can be seen. Workers and storage are out of sight. */
  idle: number;
}

export const AFTER_LOAD: Patience = {
  timer: 1000,
  sparseTimer: 2500,
  request: 3000,
  growth: 4000,
  unfinished: 20_000,
  polling: 4000,
  idle: 600,
};
/** The agent can look again or wait, so a page in its own tab gets less time than a fetched one. */
export const AFTER_NAVIGATION: Patience = {
  ...AFTER_LOAD,
  timer: 500,
  sparseTimer: 1000,
  growth: 2000,
  unfinished: 8000,
};
export const AFTER_ACTION: Patience = {
  timer: 350,
  sparseTimer: 350,
  request: 2000,
  growth: 1500,
  unfinished: 5000,
  polling: 0,
  idle: 0,
};

export const AFTER_SCROLL: Patience = { ...AFTER_ACTION, timer: 1000, sparseTimer: 1000, growth: 3000 };

/** An interval this quick is drawing something, not polling. */
const ANIMATION_MS = 120;
const SILENT_STREAM_MS = 400;
const UNREAD_ANSWER_MS = 100;
/** A page is looked at once a frame, so what it did shows a little late. */
const SLACK_MS = 60;

/**
 * Judges, from one look after another, whether a page has finished answering what happened at `since`.
 * First-time work is waited for. Work that repeats is waited for only while it makes the content grow.
 */
export class Readiness {
  #size: number | undefined;
  #grewAt = Number.NEGATIVE_INFINITY;
  #startedAt: number | undefined;
  #workedAt = 0;

  constructor(
    private readonly patience: Patience,
    /** Zero for a page that has just loaded, all of whose work counts. */
    readonly since: number,
  ) {}

  isReady(activity: Activity, openRequests: OpenRequest[], now: number): boolean {
    const { patience } = this;
    const isFirstLook = this.#size === undefined;
    if (isFirstLook ? this.since === 0 : activity.size > (this.#size ?? 0)) this.#grewAt = now;
    this.#size = Math.max(activity.size, this.#size ?? 0);
    this.#startedAt ??= now;
    const waited = now - this.#startedAt;

    const timers = activity.timers.filter((timer) => timer.setAt >= this.since);
    const requests = openRequests.filter((request) => request.startedAt >= this.since);
    // A document that is sent as a stream never ends.
    const hasStalled = !activity.isSparse && now - this.#grewAt > patience.request && requests.length <= 1;
    if (activity.stage === 'parsing') {
      this.#startedAt = now;
      return hasStalled;
    }
    const isWorking =
      timers.some((timer) =>
        this.#awaitsTimer(timer, activity.isSparse ? patience.sparseTimer : patience.timer, now),
      ) || requests.some((request) => this.#awaitsRequest(request, now));
    if (isWorking || isFirstLook) this.#workedAt = now;
    if (isWorking && waited < patience.growth) return false;
    if (!activity.looksUnfinished) return true;

    const hasWorkInHand =
      requests.some(({ isRepeat, isChannel }) => !isRepeat && !isChannel) ||
      timers.some(({ isRepeat, isInterval, delay }) => !isRepeat && !isInterval && delay < patience.unfinished / 2);
    if (hasWorkInHand) {
      this.#workedAt = now;
      return waited >= patience.unfinished;
    }
    return timers.length + requests.length > 0 ? waited >= patience.polling : now - this.#workedAt >= patience.idle;
  }

  #awaitsTimer({ setAt, delay, isRepeat, isInterval }: PendingTimer, longest: number, now: number): boolean {
    if (delay > longest) return false;
    if (isInterval) return isRepeat ? now - this.#grewAt < delay + SLACK_MS : delay <= ANIMATION_MS;
    return !isRepeat || this.#grewAt >= setAt - SLACK_MS;
  }

  #awaitsRequest({ startedAt, heardAt, isFlowing, isRepeat, isChannel }: OpenRequest, now: number): boolean {
    if (isChannel || (isRepeat && this.#grewAt < startedAt - SLACK_MS)) return false;
    return heardAt
      ? now - heardAt < (isFlowing ? SILENT_STREAM_MS : UNREAD_ANSWER_MS)
      : now - startedAt < this.patience.request;
  }
}
