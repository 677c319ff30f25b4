import { type Attachment, contextIsGone, objectIsGone } from '../agents/tab.ts';
import type { CdpParams } from '../protocol/cdp.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import type { Route } from './route.ts';
import { markObjects, resolveScope } from './scope.ts';

const LONGEST_FOCUS_SCRIPT = 1000;
/** How agent-browser and Puppeteer focus an element, less white space. Running either again changes nothing. */
const ONLY_FOCUSES =
  /^(function\(\)\{this|element=>\{if\(!\(elementinstanceofHTMLElement\)\)\{[^{}]*\}returnelement)\.focus\(\);?\}(\/\/.*)?$/;
/** How agent-browser then empties it, which it may do twice as well. */
const ONLY_EMPTIES =
  /^function\(\)\{this\.select&&this\.select\(\);this\.value='';this\.dispatchEvent\(newEvent\('input',[^()]*\)\);\}$/;

interface Focused {
  objectId: string;
  loaderId: string | undefined;
  backendNodeId: Promise<number | undefined>;
}

/** agent-browser calls a function on the element, and Puppeteer with it. */
const subjectOf = (params: CdpParams<'Runtime.callFunctionOn'>) => (params.objectId ? params : params.arguments?.[0]);

const focusedByAttachment = new WeakMap<Attachment, Focused>();

/**
 * Focusing a field is what makes a password manager add its frame, which ends the debugger session and with it the
 * client's handle on that field, in the middle of a `fill`. So that one handle is made to outlast the session.
 */
export function survivingFocus(route: Route<'Runtime.callFunctionOn'>): Route<'Runtime.callFunctionOn'> {
  return {
    run(call) {
      const { attachment } = call.client;
      const { functionDeclaration: source, executionContextId } = call.params;
      const objectId = subjectOf(call.params)?.objectId;
      if (!attachment || typeof objectId !== 'string' || typeof source !== 'string') return route.run(call);
      const { session } = attachment;
      const gist = source.length <= LONGEST_FOCUS_SCRIPT ? source.replace(/\s/g, '') : '';
      const focuses = ONLY_FOCUSES.test(gist);
      if (focuses && focusedByAttachment.get(attachment)?.objectId !== objectId && !session.tab.isWithheld) {
        const node = { objectId };
        resolveScope(attachment, node);
        const backendNodeId = session.post('DOM.describeNode', node).then((reply) => reply?.node.backendNodeId);
        focusedByAttachment.set(attachment, { objectId, loaderId: session.frame?.loaderId, backendNodeId });
      }
      const focused = focusedByAttachment.get(attachment);
      if (focused?.objectId !== objectId) return route.run(call);

      const runOn = async (id: string | undefined) => {
        const params = structuredClone(call.params);
        Object.assign(subjectOf(params) ?? {}, { objectId: id });
        return route.run({ ...call, params });
      };
      return runOn(objectId).catch(async (error) => {
        const backendNodeId = await focused.backendNodeId;
        const mayRunTwice = focuses || ONLY_EMPTIES.test(gist);
        const isRepeatable =
          contextIsGone(error) || objectIsGone(error) || (mayRunTwice && hasCode(error, 'INTERRUPTED'));
        if (!isRepeatable || backendNodeId === undefined) throw error;
        const fresh = await session.sendRaw('DOM.resolveNode', { backendNodeId, executionContextId });
        if (session.frame?.loaderId !== focused.loaderId) throw error;
        return runOn(JSON.parse(markObjects(attachment, fresh)).object.objectId);
      });
    },
  };
}
