import type { Wall } from '../../browser/sign-in-page.ts';
import type { Tab } from '../../browser/tab.ts';
import { isLoopback } from '../../guard/hosts.ts';
import { siteOf } from '../../guard/public-suffix.ts';
import type { PersonRequest } from '../../guard/request.ts';
import { hostOf } from '../../protocol/rules.ts';
import { isGoogle, isOnTheWay, isSamePage } from '../../protocol/sign-in.ts';
import type { AgentSession } from '../session.ts';

/** A page that has stayed for this long is no step on the way to another. */
const REST_MS = 500;

/** One tab's way through sign-ins: where it set out from, the wall that it is at, and who is seeing to that. */
export class Passage {
  /** The last page that the agent asked for, or that the tab showed before a click led on. */
  from: string | undefined;
  /** A click led here, so loading `from` again would not. */
  isByClick = false;
  request: PersonRequest | undefined;
  /** The page as it was when the request was raised. */
  raisedAt: Pick<Tab, 'url' | 'wall'> | undefined;
  /** The relay's own step or the person's turn, while it lasts. */
  work: Promise<unknown> | undefined;
  /** The person has the tab for this request. */
  handedFor: PersonRequest | undefined;
  /** The wall that nobody is to be asked about again unless the agent insists. */
  quietWall: string | undefined;
  /** The host at which the agent is typing credentials of its own. */
  typingAt: string | undefined;
  /** The Google step has had its turn since the tab came to Google. */
  hasTriedGoogle = false;
  /** Counts the sign-in steps that have ended. */
  steps = 0;
  /** The latest document in which something of the agent's could run. */
  #openLoaderId: string | undefined;

  constructor(
    readonly session: AgentSession,
    readonly tab: Tab,
  ) {
    // What was done in a tab that an earlier relay left is not known.
    let isFirst = tab.url !== 'about:blank' && tab.frames.main.loaderId === '';
    const note = () => {
      const { open, loaderId } = tab.frames.main;
      if (loaderId && (open || isFirst)) this.#openLoaderId = loaderId;
      isFirst &&= !loaderId;
    };
    tab.on('change', note);
    note();
  }

  get host(): string {
    return hostOf(this.tab.url) ?? '';
  }

  /** The page for whose sake the tab is signing in. */
  get home(): string {
    return this.from ?? this.tab.popups.opener?.url ?? this.tab.url;
  }

  get mayHoldAgentsCode(): boolean {
    return this.#openLoaderId === this.tab.frames.main.loaderId;
  }

  get isSentToGoogle(): boolean {
    return isGoogle(this.tab.url) && !isGoogle(this.tab.askedUrl ?? '');
  }

  /** A sign-in step at another address than the agent asked for. */
  get wall(): Wall | undefined {
    const { wall, url, askedUrl } = this.tab;
    if (this.isSentToGoogle) return this.hasTriedGoogle ? (wall ?? 'sso') : undefined;
    return wall && this.host && !isLoopback(this.host) && !isSamePage(askedUrl, url) ? wall : undefined;
  }

  /** The agent has typed into this step, or into the one before a second page for the password. */
  get isAgentsOwnWall(): boolean {
    return this.typingAt === this.host && (this.wall === 'password' || this.quietWall === this.wallKey);
  }

  get wallKey(): string {
    return `${this.tab.frames.main.loaderId} ${this.wall}`;
  }

  /** The tab shows an ordinary page of the site that it set out for, or of another that the agent may see. */
  get looksThrough(): boolean {
    const { wall, url, frames, debuggee } = this.tab;
    const isLeaving = debuggee.isReady && frames.main.loading && frames.main.heading !== undefined;
    if (wall !== null || isLeaving || !this.host || this.isSentToGoogle) return false;
    const isBackHome = isSamePage(this.from, url) && !isSamePage(this.raisedAt?.url, url);
    if (isOnTheWay(url) && !isBackHome) return false;
    return siteOf(this.host) === siteOf(hostOf(this.home) ?? '') || this.session.allows(url, 'read');
  }

  /** True once the condition has held for a moment at one address. False if `isOver`, or the time or the tab is gone. */
  async rests(condition: () => boolean, timeoutMs: number, isOver = () => false): Promise<boolean> {
    const { tab } = this;
    const deadline = performance.now() + timeoutMs;
    while (!tab.gone && !isOver() && performance.now() < deadline) {
      await tab.until(() => condition() || isOver(), deadline - performance.now());
      const { url } = tab;
      const hasStirred = await tab.until(() => !condition() || tab.url !== url || isOver(), REST_MS);
      if (!hasStirred && !tab.gone) return true;
    }
    return false;
  }

  /** Marks the tab as busy with a step, which others can wait out. */
  async run<Result>(step: () => Promise<Result>): Promise<Result> {
    const work = Promise.allSettled([this.work]).then(step);
    this.work = work;
    this.session.busy++;
    try {
      return await work;
    } finally {
      this.session.busy--;
      this.steps++;
      if (this.work === work) this.work = undefined;
      this.tab.emit('change');
    }
  }

  /** Puts one of the relay's own steps in the audit log. */
  record(name: string, target: string, url = this.tab.url, outcome = 'ok'): void {
    this.session.record({ name, via: 'relay', tab: this.tab, target }, url, outcome, 0);
  }
}
