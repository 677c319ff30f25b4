import { DAY } from '../../guard/durations.ts';
import type { PersonRequest } from '../../guard/request.ts';
import { sealAfresh } from './afresh.ts';
import type { Passage } from './passage.ts';
import type { Sealings } from './sealing.ts';

interface Turn {
  onShown(): void;
  /** After a restart of the relay the person has the tab already, and may be typing. */
  isResumed: boolean;
}

/** Gives the person a tab. True if they got through, false if their turn ended in another way. */
export async function handOver(passage: Passage, request: PersonRequest, sealings: Sealings, turn: Turn) {
  const { tab, session } = passage;
  const { requests } = session.guard;
  const wake = () => tab.emit('step');
  const { url } = tab;
  passage.handedFor = request;
  requests.on('settled', wake);
  try {
    const isThrough = await sealings.during(passage, async () => {
      if (!turn.isResumed) {
        await sealAfresh(passage, 'person');
        if (request.outcome === 'pending') await tab.show();
        passage.record('hand-over', `request ${request.id}`);
      }
      turn.onShown();
      return untilThrough(passage, request, turn.isResumed ? undefined : url);
    });
    // A popup that closes itself has done its work.
    if (tab.gone && !tab.popups.hasFinished) requests.withdraw(request.id);
    return isThrough || tab.popups.hasFinished;
  } finally {
    requests.off('settled', wake);
    passage.handedFor = undefined;
  }
}

/** A page that shows no step, such as one that asks for a passkey, is not through until it has left `start`. */
async function untilThrough(passage: Passage, request: PersonRequest, start?: string): Promise<boolean> {
  const { tab } = passage;
  let hasBegun = false;
  const isThrough = () => {
    hasBegun ||= Boolean(tab.wall) || tab.url !== start;
    return hasBegun && passage.looksThrough;
  };
  // A request is withdrawn when its agent is killed or the relay stops. Either way the person keeps the tab.
  const isOver = () => request.outcome === 'approved' || request.outcome === 'denied' || tab.seal !== 'person';
  return passage.rests(isThrough, DAY, isOver);
}
