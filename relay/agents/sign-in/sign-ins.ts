import type { Profile } from '../../browser/profile.ts';
import type { Tab } from '../../browser/tab.ts';
import type { PersonRequest } from '../../guard/request.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import type { Action } from '../action.ts';
import type { Agents } from '../agents.ts';
import type { AgentSession } from '../session.ts';
import { hearFrom, load } from './afresh.ts';
import { handOver } from './handoff.ts';
import { noticeWalls } from './noticing.ts';
import { Passage } from './passage.ts';
import { Sealings } from './sealing.ts';
import { type Patience, passWall } from './waiting.ts';
import { WallRequests } from './walls.ts';

/** How long a tab that retries may take to be free, and then to come to rest. */
const RETRY_MS = 5000;

/** What the next relay needs to go on with a sign-in that the person is in the middle of. */
export interface SignInMemo {
  from?: string;
}

/** Notices the walls that agents' tabs meet, and sees each through: by itself at Google, else with the person. */
export class SignIns {
  readonly sealings = new Sealings();
  readonly walls: WallRequests;
  /** Gives a headless browser a window, which costs it its tabs. The server sets it. */
  ensureWindow: (profile: Profile) => Promise<void> = async () => undefined;
  /** Hears of what fails while no call is waiting. */
  onFault: (error: unknown) => void = () => undefined;
  readonly #passagesByTab = new WeakMap<Tab, Passage>();
  readonly #showingsByRequest = new Map<PersonRequest, Promise<void>>();

  constructor(private readonly agents: Agents) {
    this.walls = new WallRequests(agents.guard);
    agents.on('session', (session) => session.on('tab', (tab) => this.of(session, tab)));
    agents.guard.requests.on('settled', (request) => this.#onSettled(request));
  }

  of(session: AgentSession, tab: Tab): Passage {
    const known = this.#passagesByTab.get(tab);
    if (known) return known;
    const passage = new Passage(session, tab);
    this.#passagesByTab.set(tab, passage);
    noticeWalls(this, passage);
    return passage;
  }

  /**
   * For a page that has settled. It waits out the relay's own steps, and throws SIGN_IN_NEEDED at a wall, with `waits`
   * only after giving the person a while. True if a sign-in has moved the tab on meanwhile.
   */
  async pass(tab: Tab, patience: Patience): Promise<boolean> {
    const passage = this.#passagesByTab.get(tab);
    return passage !== undefined && passWall(this, passage, patience);
  }

  /** Resolves once the person neither has this tab nor needs it: one tab of an agent is enough to sign in with. */
  async whenFree(tab: Tab): Promise<void> {
    const passage = this.#passagesByTab.get(tab);
    const isFirstAtItsWall = () =>
      passage?.request?.outcome === 'pending' &&
      this.walls.passagesOf(passage.request).find(({ session }) => session.agent.id === passage.session.agent.id) ===
        passage;
    const isFree = () => !passage?.work && !isFirstAtItsWall();
    while (!isFree() && !tab.gone) await tab.until(isFree, 60_000);
  }

  /** Hears of each action that has been let through. */
  note({ name, tab, destination }: Action): void {
    if (name !== 'type' && name !== 'click' && name !== 'press' && name !== 'navigate') return;
    const passage = tab && this.#passagesByTab.get(tab);
    if (!passage) return;
    if (name === 'navigate' && destination)
      Object.assign(passage, { from: destination, isByClick: false, typingAt: undefined, hasTriedGoogle: false });
    else if (!tab.wall) Object.assign(passage, { from: tab.url, isByClick: true });
    else if (name === 'type') {
      Object.assign(passage, { typingAt: passage.host, quietWall: passage.wallKey });
      this.walls.stepBack(passage);
    }
  }

  /** The person takes a request up. For a sign-in this resolves once they have the tab, or says why they cannot. */
  async take(id: string, preferred?: Passage): Promise<void> {
    const { requests } = this.agents.guard;
    requests.take(id);
    const request = requests.get(id);
    if (request.ask.kind !== 'sign-in') return;
    const showing = this.#showingsByRequest.get(request) ?? this.#show(request, preferred);
    this.#showingsByRequest.set(request, showing);
    await showing
      .catch((error) => {
        requests.putBack(id);
        throw error;
      })
      .finally(() => this.#showingsByRequest.delete(request));
  }

  /** A tab at a wall is shown as for its request, since the person will type a password into it. */
  async showTab(tab: Tab): Promise<void> {
    const passage = this.#passagesByTab.get(tab);
    return passage?.request ? this.take(passage.request.id, passage) : tab.show();
  }

  /** A tab that the person had for a sign-in comes back as after Done, with what they typed wiped. */
  async handBack(tab: Tab): Promise<void> {
    const request = this.#passagesByTab.get(tab)?.handedFor;
    if (request) this.agents.guard.requests.done(request.id);
    else if (tab.seal === 'person') await tab.setSeal(undefined);
  }

  memoOf(tab: Tab): SignInMemo | undefined {
    const passage = this.#passagesByTab.get(tab);
    return passage?.handedFor && { from: passage.home };
  }

  resume(session: AgentSession, tab: Tab, { from }: SignInMemo): void {
    const passage = Object.assign(this.of(session, tab), { from });
    const request = this.walls.raise(passage);
    this.agents.guard.requests.take(request.id);
    this.#handOver(passage, request, () => undefined, true).catch(this.onFault);
  }

  async #show(request: PersonRequest, preferred?: Passage): Promise<void> {
    const waiting = this.walls.passagesOf(request);
    const shown = waiting.find(({ handedFor, tab }) => handedFor && tab.seal === 'person');
    if (shown) return shown.tab.show();
    const first = preferred ?? waiting[0];
    if (!first) throw signInErrors.noTab(request.id);
    const passage = await this.#inWindow(first, request);
    await new Promise<void>((resolve, reject) => {
      this.#handOver(passage, request, resolve).then(resolve, reject);
    });
  }

  async #inWindow(passage: Passage, request: PersonRequest): Promise<Passage> {
    const { session, tab, home } = passage;
    await passage.run(() => this.ensureWindow(session.profile));
    if (!tab.gone) return passage;
    const fresh = this.of(session, await session.openTab({ via: 'relay' }));
    fresh.from = fresh.tab.askedUrl = home;
    this.walls.join(fresh, request);
    await fresh.run(() => load(fresh.tab, home).then(() => hearFrom(fresh.tab)));
    return fresh;
  }

  #handOver(passage: Passage, request: PersonRequest, onShown: () => void, isResumed = false): Promise<void> {
    const { tab } = passage;
    return passage.run(async () => {
      const isThrough = await handOver(passage, request, this.sealings, { onShown, isResumed });
      passage.quietWall = passage.wallKey;
      if (isThrough) this.walls.forget(passage);
      if (request.outcome === 'pending') this.agents.guard.requests.done(request.id);
      if (tab.gone) this.walls.forget(passage);
    });
  }

  #onSettled(request: PersonRequest): void {
    for (const passage of request.ask.kind === 'sign-in' ? this.walls.passagesOf(request) : []) {
      passage.quietWall = passage.wallKey;
      if (request.outcome === 'approved') passage.run(() => this.#retry(passage)).catch(this.onFault);
      // A missed request can still be taken up.
      if (request.outcome !== 'expired') this.walls.forget(passage);
      else passage.tab.emit('step');
    }
  }

  /** The sign-in happened elsewhere, so a tab that is still at the wall goes the same way again. */
  async #retry(passage: Passage): Promise<void> {
    const { tab, from, isByClick } = passage;
    if (tab.seal === 'beside') await tab.until(() => tab.seal !== 'beside', RETRY_MS);
    if (tab.gone || tab.seal || tab.isPaused || !(passage.wall ?? tab.wall)) return;
    const url = from && !isByClick ? from : tab.url;
    passage.record('navigate', 'after a sign-in', url);
    await load(tab, url);
    await hearFrom(tab);
    await passage.rests(() => passage.looksThrough || Boolean(tab.wall), RETRY_MS);
    passage.quietWall = passage.wallKey;
  }
}
