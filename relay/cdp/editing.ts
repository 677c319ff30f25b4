import pLimit, { type LimitFunction } from 'p-limit';
import type { CdpSession } from '../agents/tab.ts';
import { forward, send } from './forward.ts';
import { checkNodes, nodesNamedIn, type Params } from './scope.ts';

const linesBySession = new WeakMap<CdpSession, LimitFunction>();

/**
 * Chrome would make an edit in whichever document has the node's id by then, and one from a service worker or the
 * back-forward cache comes unannounced. A new document has no ids until a command asks for some. So the nodes are
 * checked first, and again whenever such a command has gone between the check and the edit.
 */
export const editNodes = forward('act', 'edit', {
  run(call) {
    const { session } = call.attachment;
    const inTurn = linesBySession.get(session) ?? pLimit(1);
    linesBySession.set(session, inTurn);
    return inTurn(async () => {
      for (let checkedAt = -1; checkedAt !== session.documentCommands; ) {
        checkedAt = session.documentCommands;
        await checkNodes(session, nodesNamedIn(call.params as Params), 'act');
      }
      return send(call);
    });
  },
});

/** A page's tool is named by its frame, so the tab goes nowhere ungranted until the call has reached it. */
export const usePageTool = forward('act', 'edit', {
  run: (call) => call.attachment.session.tab.whileEditing(() => send(call)),
});
