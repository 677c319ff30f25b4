import type { Protocol } from 'devtools-protocol';
import type { Tab } from '../../browser/tab.ts';
import { PERSON_WAIT_MS } from '../../guard/guard.ts';
import { guardErrors } from '../../protocol/errors/guard.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { hostOf } from '../../protocol/rules.ts';
import { isSamePage, isSignInAddress } from '../../protocol/sign-in.ts';
import type { AgentSession } from '../session.ts';
import { hearFrom } from './afresh.ts';
import type { Passage } from './passage.ts';
import type { SignIns } from './sign-ins.ts';

/** How long a redirected navigation waits for its page to say whether it is a wall. */
const HEAR_MS = { atSignInAddress: 4000, elsewhere: 700 };

export interface Patience {
  /** Whether to give the person a while. */
  waits: boolean;
  signal?: AbortSignal;
  /** When the wait ends, by `performance.now`. */
  deadline?: number;
  /** Why `sign_in` turns to the person. They are then asked whether or not the page is a wall. */
  cause?: string;
}

export async function passWall(signIns: SignIns, passage: Passage, patience: Patience): Promise<boolean> {
  const { tab, session, steps } = passage;
  const { waits, signal, deadline = performance.now() + PERSON_WAIT_MS } = patience;
  const wait = (isOver: () => boolean) =>
    tab.until(() => isOver() || tab.isPaused, deadline - performance.now(), signal);
  for (let { cause } = patience; ; cause = undefined) {
    if (passage.work) await wait(() => !passage.work || (!waits && passage.handedFor !== undefined));
    if (passage.steps !== steps) cause = undefined;
    if (signal?.aborted) throw guardErrors.cancelled();
    // A popup closes itself once it is through.
    if (tab.gone && tab.popups.hasFinished) return true;
    if (!cause && !passage.work && !passage.wall && passage.request?.outcome !== 'pending')
      return passage.steps !== steps;
    session.admission.checkTab(tab);
    if (passage.work) throw signInErrors.underWay(passage.host);
    if (passage.isAgentsOwnWall) return false;

    const request = signIns.walls.raise(passage);
    const needed = () => signInErrors.needed(request.id, request.ask.host ?? '', tab.frames.main.open, cause);
    if (!waits) throw needed();
    await wait(() => passage.request !== request || request.outcome !== 'pending');
    if (signal?.aborted) throw guardErrors.cancelled();
    if (request.outcome === 'denied') throw guardErrors.denied(request.id, `sign in at ${request.ask.host}`);
    // A headless browser loses its tabs when it gets a window, and the request goes on in a new one.
    if (tab.gone && request.taken && request.outcome === 'pending' && !passage.handedFor && !tab.popups.hasFinished)
      throw needed();
    if (tab.gone && !tab.popups.hasFinished) throw tab.gone;
    if (passage.request === request && !passage.work) {
      session.admission.checkTab(tab);
      throw needed();
    }
  }
}

/**
 * Sees a navigation that was redirected through any wall. A client waits for the document that the reply names, and
 * takes another for an interruption, so the reply names the first that it was shown.
 */
export async function afterRedirect(
  session: AgentSession,
  tab: Tab,
  reply: Protocol.Page.NavigateResponse,
  signal?: AbortSignal,
): Promise<void> {
  const { main } = tab.frames;
  const arrival = main.loaderId === reply.loaderId ? main.url : (main.heading ?? main.url);
  if (reply.errorText || !reply.loaderId || isSamePage(tab.askedUrl, arrival) || !hostOf(arrival)) return;
  const deadline = performance.now() + PERSON_WAIT_MS;
  await tab.until(() => main.loaderId === reply.loaderId || !main.heading, LIMITS.commandMs, signal);
  let shown: string | undefined;
  const note = () => {
    if (!tab.isSuspended) shown ??= main.loaderId;
  };
  note();
  tab.on('step', note);
  try {
    await hearFrom(tab, isSignInAddress(arrival) ? HEAR_MS.atSignInAddress : HEAR_MS.elsewhere, signal);
    if (await session.signIns.pass(tab, { waits: true, signal, deadline })) reply.loaderId = shown ?? main.loaderId;
  } finally {
    tab.off('step', note);
  }
}
