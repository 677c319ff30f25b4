import type { Action } from '../agents/action.ts';
import type { Frame } from '../agents/tab.ts';
import { type CdpMethod, type CdpParams, type RawJson, reachesFrames } from '../protocol/cdp.ts';
import type { Access } from '../protocol/rules.ts';
import { type AnyRoute, onPage, type PageCall, type Reply, type Route, viaOf } from './route.ts';
import {
  checkNodes,
  hasForeignFrames,
  markObjects,
  namesContext,
  nodesNamedIn,
  type Params,
  resolveScope,
  type Scope,
} from './scope.ts';

type Described = Omit<Action, 'via'>;

/** Setting a tab up needs no grant: what is set up is itself held to the grants. */
export const configure = { name: 'configure', access: 'none', quiet: true } as const;

/** Runs a command for a page through the guard, with the grant that the frame it names needs. */
export function inPage<M extends CdpMethod>(
  describe: Described | ((call: PageCall<CdpParams<M>>) => Described),
  run: (call: PageCall<CdpParams<M>>, scope: Scope) => Reply<M> | Promise<Reply<M>>,
): Route<M> {
  return {
    run(clientCall) {
      const call = onPage(clientCall);
      const { attachment, agent } = call;
      const { session } = attachment;
      const params = call.params as Params;
      const described = typeof describe === 'function' ? describe(call) : describe;
      // Spreading objects of many shapes costs more than the rest of the guard together.
      const action: Action = Object.assign(viaOf(call), described, { tab: session.tab });
      const { debuggee } = session.tab;
      const perform = (scope: Scope) => {
        if (params.pierce) params.pierce = !hasForeignFrames(session, 'read');
        const result = run(call, scope);
        if (!(result instanceof Promise) || debuggee.generation === attachment.generation) return result;
        return result.then((reply) => (typeof reply === 'string' ? markObjects(attachment, reply) : reply));
      };
      const checkAndPerform = () => {
        const scope = resolveScope(attachment, params);
        const wait = checkFrame(call, action, scope.frame ?? session.frame);
        return wait ? wait.then(() => perform(scope)) : perform(scope);
      };
      // Contexts and frames are known again once the debugger is back.
      const mustWait = () => !debuggee.isReady && (namesContext(params) || reachesFrames(call.method, params));
      const acted = agent.act(action, () =>
        mustWait() ? debuggee.whenReady().then(checkAndPerform) : checkAndPerform(),
      );
      if ((action.quiet || action.access === 'none') && attachment.isStartingChild)
        acted.catch(() => attachment.startAgainIfWithheld());
      return acted;
    },
  };
}

/** There is a promise only if there is something to ask. Any wait, however short, lets the next command go first. */
function checkFrame(call: PageCall<unknown>, action: Action, frame: Frame | undefined): Promise<void> | undefined {
  const { access } = action;
  if (access === 'none') return undefined;
  const { session } = call.attachment;
  const isOpen = access === 'read' ? frame?.visible : frame?.open;
  const doubtfulNodes = () => (hasForeignFrames(session, access) ? nodesNamedIn(call.params as Params) : []);
  if (isOpen && doubtfulNodes().length === 0) return undefined;
  return (async () => {
    // A frame that may only be read: acting in it needs a grant for its host, and for each around it.
    for (let inner = frame; inner?.visible && !isOpen; inner = inner.parent)
      await call.agent.admission.check({ ...action, within: inner.site });
    await checkNodes(session, doubtfulNodes(), access);
  })();
}

export function send({ attachment, method, params }: PageCall<unknown>): Promise<RawJson> {
  return attachment.session.sendRaw(method, params as object);
}

export function forward(access: Access, name: string, { quiet = false, run = send } = {}): AnyRoute {
  return inPage({ name, access, quiet }, run) as AnyRoute;
}

export const read = forward('read', 'read');
/** Housekeeping, which leaves no line in the audit log. */
export const tidy = forward('read', 'read', { quiet: true });

/** Something that stays set for the tab. It is recorded, to be set again after a forced detach or a seal. */
export function setting(key?: string): AnyRoute {
  return inPage(configure, ({ attachment, method, params }) =>
    attachment.set(method as CdpMethod, params, key),
  ) as AnyRoute;
}

const toggle = inPage(configure, async ({ attachment, method, params }) => {
  const [domain = '', verb] = method.split('.');
  await (verb === 'enable' ? attachment.enable(domain, params) : attachment.disable(domain));
  return '{}';
}) as AnyRoute;

/** `enable` and `disable`, which the relay keeps for each client by itself. */
export function switchable<Domain extends string>(domain: Domain) {
  return { [`${domain}.enable`]: toggle, [`${domain}.disable`]: toggle } as Record<
    `${Domain}.${'enable' | 'disable'}`,
    AnyRoute
  >;
}
