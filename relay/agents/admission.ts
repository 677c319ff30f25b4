import type { Tab } from '../browser/tab.ts';
import type { Guard } from '../guard/guard.ts';
import { PERSON_WAIT_MS } from '../guard/guard.ts';
import type { Subject } from '../guard/subject.ts';
import { until } from '../guard/until.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { hasCode, type RelayError } from '../protocol/errors/relay-error.ts';
import { type Access, type HostRule, type Level, permits } from '../protocol/rules.ts';
import type { Action } from './action.ts';
import type { AgentSession } from './session.ts';
import { hearFrom } from './sign-in/afresh.ts';

/** A page that has been loaded for this long without moving on is no redirect hop. */
const HOP_QUIET_MS = 400;
const HOP_MOST_MS = 4000;

/** Aimed at a position or at the focus, which mean something else on the next page. */
const INPUT = new Set(['click', 'type', 'press', 'drag']);

type Need = Pick<Action, 'asksToAct' | 'signal'> & { access: Access; waits: boolean };

/** Whether one agent, in one profile, may do something now: paused? sealed? granted? */
export class Admission {
  #verdicts = { rules: [] as readonly HostRule[], levelsByUrl: new Map<string, Level | undefined>() };

  private readonly guard: Guard;
  private readonly subject: Subject;

  constructor(private readonly session: AgentSession) {
    this.guard = session.guard;
    this.subject = session.subject;
  }

  rules(): readonly HostRule[] {
    return this.guard.grants.rulesFor(this.subject.agent, this.subject.profileId);
  }

  /** Answers without asking anyone. */
  allows(url: string, access: Access): boolean {
    if (url.startsWith('data:')) return true;
    const rules = this.rules();
    if (rules !== this.#verdicts.rules || this.#verdicts.levelsByUrl.size > 200) {
      this.#verdicts = { rules, levelsByUrl: new Map() };
    }
    const { levelsByUrl } = this.#verdicts;
    if (!levelsByUrl.has(url)) {
      levelsByUrl.set(url, this.guard.levelFor(this.subject, url));
    }
    return permits(levelsByUrl.get(url), access);
  }

  /** Throws, or returns nothing if the action may go ahead at once. Only when it has to wait is there a promise. */
  check(action: Action): Promise<void> | undefined {
    const { access, tab, destination, within } = action;
    this.guard.checkPaused(this.subject.agent.id);
    if (tab?.gone) throw tab.gone;
    if (access === 'none') return void this.checkTab(tab);
    const page = destination ?? tab?.frames.main.site;
    const isClear = destination === undefined ? !tab?.isWithheld : !this.#sealing(tab, destination);
    if (isClear && (page === undefined || this.allows(page, access)) && (!within || this.allows(within, access)))
      return undefined;
    return this.#waitFor(action, {
      ...action,
      access,
      waits: action.waits ?? (access === 'read' || destination !== undefined),
    });
  }

  checkTab(tab: Tab | undefined, destination?: string): undefined {
    this.guard.checkPaused(this.subject.agent.id);
    if (tab?.gone) throw tab.gone;
    const sealing = this.#sealing(tab, destination);
    if (sealing) throw sealing;
  }

  /** A sign-in keeps the agent from its tab, and from its site in any other. */
  #sealing(tab: Tab | undefined, destination?: string): RelayError | undefined {
    if (!tab?.seal && destination === undefined) return undefined;
    const refusal = this.session.signIns.sealings.refusal(this.session, tab?.seal && tab, destination);
    return refusal ?? (tab?.seal && browserErrors.sealed());
  }

  async #waitFor({ name, tab, destination, within }: Action, need: Need): Promise<void> {
    const loaderId = tab?.frames.main.loaderId;
    const { agents, signIns } = this.session;
    const deadline = AbortSignal.timeout(PERSON_WAIT_MS);
    const patience = { ...need, deadline: performance.now() + PERSON_WAIT_MS };
    const isFree = () => !this.#sealing(tab, destination) || this.session.isPaused() || tab?.gone !== undefined;
    if (need.waits && !isFree()) await until(isFree, [agents], PERSON_WAIT_MS, need.signal);
    this.checkTab(tab, destination);
    // A provider's sign-in page is the person's to deal with, and nobody is asked to grant its host.
    for (let mayMove = destination === undefined; mayMove && tab?.isWithheld; ) {
      await passHops(tab, need.signal);
      if (tab.isWithheld && !tab.isPaused) await hearFrom(tab, HOP_QUIET_MS, need.signal);
      mayMove = tab.isWithheld && (await signIns.pass(tab, patience));
    }
    this.checkTab(tab, destination);
    const addresses = () => [destination ?? tab?.frames.main.site, within].filter((url) => url !== undefined);
    const signal = AbortSignal.any([need.signal, tab?.signal].filter((each) => each !== undefined));
    try {
      for (const url of addresses()) await this.#permit(url, { ...need, signal }, deadline);
    } catch (error) {
      throw tab?.gone ?? error;
    }
    // Anything may have changed while the person made up their mind.
    this.checkTab(tab, destination);
    for (const url of addresses()) await this.#permit(url, { ...need, waits: false }, deadline);
    if (destination === undefined && tab?.isWithheld) throw browserErrors.pageLeft();
    if (INPUT.has(name) && tab?.frames.main.loaderId !== loaderId) throw browserErrors.pageChanged();
  }

  async #permit(url: string, { access, asksToAct, waits, signal }: Need, deadline: AbortSignal): Promise<void> {
    if (this.allows(url, access)) return;
    const asked = asksToAct ? 'act' : access;
    try {
      if (!waits || deadline.aborted) this.guard.check(this.subject, url, asked);
      else await this.guard.permit(this.subject, url, asked, AbortSignal.any([deadline, ...(signal ? [signal] : [])]));
    } catch (error) {
      // The person may have allowed less than was asked, and still enough.
      if (this.allows(url, access) && hasCode(error, 'DENIED')) return;
      if (deadline.aborted && !signal?.aborted && hasCode(error, 'TIMEOUT')) this.guard.check(this.subject, url, asked);
      else throw error;
    }
  }
}

/** A host that only sends the tab on needs no grant, so nobody is asked until the tab has come to rest. */
async function passHops(tab: Tab, signal?: AbortSignal): Promise<void> {
  const { main } = tab.frames;
  const start = performance.now();
  while (tab.isWithheld && !tab.isPaused && !tab.seal && !tab.wall && !tab.gone && !signal?.aborted) {
    const { stirredAt, loading, committedAt } = main;
    const restsAt = tab.isLeaving
      ? start + HOP_MOST_MS
      : loading
        ? committedAt + HOP_MOST_MS
        : stirredAt + HOP_QUIET_MS;
    const left = Math.min(restsAt, start + 2 * HOP_MOST_MS) - performance.now();
    if (left <= 0) return;
    await tab.until(() => !tab.isWithheld || Boolean(tab.wall) || main.stirredAt !== stirredAt, left, signal);
  }
}
