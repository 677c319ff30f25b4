import { ifPageGone } from '../../browser/link/chrome-error.ts';
import { ignore } from '../../protocol/errors/relay-error.ts';
import { isGoogle, isSamePage } from '../../protocol/sign-in.ts';
import { passGoogle } from './google.ts';
import type { Passage } from './passage.ts';
import type { SignIns } from './sign-ins.ts';

/** A wall that no call is waiting at is left this long, in case it moves on or the agent types. */
const NOTICE_MS = 500;

/** Follows a tab for as long as it lives: starts the Google step, and raises and withdraws its walls' requests. */
export function noticeWalls({ walls, sealings, onFault }: SignIns, passage: Passage): void {
  const { tab } = passage;
  let timer: NodeJS.Timeout | undefined;
  const notice = async () => {
    timer = undefined;
    if (isDue(passage)) walls.raise(passage);
  };
  tab.on('change', () => {
    if (passage.work || tab.seal) return;
    if (!isGoogle(tab.url)) passage.hasTriedGoogle = false;
    if (passage.isSentToGoogle && !passage.hasTriedGoogle && !tab.isPaused) {
      passage.hasTriedGoogle = true;
      passage
        .run(() => passGoogle(passage, sealings))
        .catch(ifPageGone)
        .catch(onFault);
    }
    if (tab.wall === null) passage.typingAt = undefined;
    if (passage.request && hasLeft(passage)) walls.stepBack(passage);
    if (isDue(passage)) timer ??= setTimeout(() => notice().catch(ignore('DENIED', 'TOO_MANY')), NOTICE_MS).unref();
  });
  tab.once('gone', () => {
    clearTimeout(timer);
    // Whoever is at work in the tab decides what becomes of the request.
    if (passage.work) walls.forget(passage);
    else walls.stepBack(passage);
  });
}

function isDue(passage: Passage): boolean {
  const { tab, wall, request, work } = passage;
  if (!wall || request || work || tab.seal || tab.isPaused || tab.gone) return false;
  return !passage.isAgentsOwnWall && passage.quietWall !== passage.wallKey;
}

/** A request that `sign_in` raised stands, wall or not, for as long as the tab stays on that page. */
function hasLeft({ tab, request, host, wall, raisedAt }: Passage): boolean {
  if (request?.ask.host !== host) return true;
  if (wall || tab.wall === undefined) return false;
  return !(isSamePage(raisedAt?.url, tab.url) && raisedAt?.wall === tab.wall);
}
