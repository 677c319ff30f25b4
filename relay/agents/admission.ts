import type { Tab } from '../browser/tab.ts';
import type { Guard } from '../guard/guard.ts';
import type { Subject } from '../guard/subject.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import { type Access, type HostRule, type Level, permits } from '../protocol/rules.ts';
import type { Action } from './action.ts';

/** Clients give up after 30 s. */
export const PERSON_WAIT_MS = 20_000;
/** A page that has been loaded for this long without moving on is no redirect hop. */
const HOP_QUIET_MS = 400;
const HOP_MOST_MS = 4000;

type Need = Pick<Action, 'asksToAct' | 'signal'> & { access: Access; waits: boolean };

/** Whether one agent, in one profile, may do something now: paused? sealed? granted? */
export class Admission {
  #verdicts = { rules: [] as readonly HostRule[], levelsByUrl: new Map<string, Level | undefined>() };

  constructor(
    private readonly guard: Guard,
    private readonly subject: Subject,
  ) {}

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
    const isClear = !tab || (destination === undefined ? !tab.isWithheld : !tab.seal);
    if (isClear && (page === undefined || this.allows(page, access)) && (!within || this.allows(within, access)))
      return undefined;
    return this.#waitFor(action, {
      ...action,
      access,
      waits: action.waits ?? (access === 'read' || destination !== undefined),
    });
  }

  checkTab(tab: Tab | undefined): undefined {
    this.guard.checkPaused(this.subject.agent.id);
    if (tab?.gone) throw tab.gone;
    if (tab?.seal) throw browserErrors.sealed();
  }

  async #waitFor({ tab, destination, within }: Action, need: Need): Promise<void> {
    const deadline = AbortSignal.timeout(PERSON_WAIT_MS);
    if (tab?.seal && need.waits) await tab.until(() => !tab.seal || tab.isPaused, PERSON_WAIT_MS, need.signal);
    this.checkTab(tab);
    if (tab && destination === undefined) await passHops(tab, need.signal);
    const addresses = () => [destination ?? tab?.frames.main.site, within].filter((url) => url !== undefined);
    for (const url of addresses()) await this.#permit(url, need, deadline);
    // Anything may have changed while the person made up their mind.
    this.checkTab(tab);
    for (const url of addresses()) await this.#permit(url, { ...need, waits: false }, deadline);
    if (destination === undefined && tab?.isWithheld) throw browserErrors.pageLeft();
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
export async function passHops(tab: Tab, signal?: AbortSignal): Promise<void> {
  const { main } = tab.frames;
  const start = performance.now();
  while (tab.isWithheld && !tab.isPaused && !tab.seal && !tab.gone && !signal?.aborted) {
    const { stirredAt, loading, committedAt } = main;
    const restsAt = tab.isLeaving
      ? start + HOP_MOST_MS
      : loading
        ? committedAt + HOP_MOST_MS
        : stirredAt + HOP_QUIET_MS;
    const left = Math.min(restsAt, start + 2 * HOP_MOST_MS) - performance.now();
    if (left <= 0) return;
    await tab.until(() => !tab.isWithheld || main.stirredAt !== stirredAt, left, signal);
  }
}
