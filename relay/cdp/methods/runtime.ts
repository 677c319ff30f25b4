import { asChromeWould, contextIsGone } from '../../agents/tab.ts';
import { RESERVED_PREFIX } from '../../page/messages.ts';
import type { CdpParams, RawJson } from '../../protocol/cdp.ts';
import { devToolsErrors } from '../../protocol/errors/devtools.ts';
import { hasCode } from '../../protocol/errors/relay-error.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { survivingFocus } from '../focusing.ts';
import { configure, forward, inPage, send, setting, switchable, tidy } from '../forward.ts';
import { answer, each, list, onPage, type PageCall, type Routes, refuse, text } from '../route.ts';
import { resolveScope, type Scope } from '../scope.ts';

export function unreserved(name: unknown, field: string): string {
  if (text(name, field).startsWith(RESERVED_PREFIX)) throw devToolsErrors.reservedName();
  return name as string;
}

function rethrow(error: unknown): never {
  throw hasCode(error, 'INTERRUPTED') ? devToolsErrors.scriptInterrupted() : error;
}

/**
 * Binds a script to one document. Chrome would hold it during a navigation and then run it on the new page, granted or
 * not. A script that named no context is meant for whatever page is there, so it goes through the guard again.
 */
async function sendBound(call: PageCall<object>, { context: named }: Scope): Promise<RawJson> {
  const { session } = call.attachment;
  const params = call.params as Record<string, unknown>;
  if (params.objectId !== undefined || session.isWorker) return send(call).catch(rethrow);
  if ('contextId' in params || 'executionContextId' in params) params.contextId = params.executionContextId = undefined;
  const current = () => named ?? session.frame?.context();
  for (let isFirst = true; ; isFirst = false) {
    if (!current()) await session.tab.until(() => current() !== undefined || session.closed, LIMITS.commandMs);
    const wait =
      isFirst && session.frame?.open
        ? undefined
        : call.agent.admission.check({
            name: 'script',
            via: call.method,
            access: 'act',
            tab: session.tab,
            within: session.frame?.site,
          });
    if (wait) await wait;
    const context = current();
    if (!context?.isAgents || !context.frame?.open) throw asChromeWould.noContext();
    try {
      params.uniqueContextId = context.uniqueId;
      return await session.sendRaw(call.method, params);
    } catch (error) {
      if (!contextIsGone(error)) rethrow(error);
      if (named || !(await session.tab.until(() => current() !== context, 1000))) throw asChromeWould.noContext();
    }
  }
}

/**
 * Playwright calls one wrapper with the real script as its first string, and the script's arguments after that, either
 * in the wrapper's own text or as arguments of the call. The audit log is to have the script, and never the arguments.
 */
function scriptIn({ functionDeclaration: source, arguments: args = [] }: CdpParams<'Runtime.callFunctionOn'>): string {
  const [wrapper] = /^\(utilityScript, [^)]*\) => utilityScript\.\w+\([^"]*/.exec(source) ?? [];
  if (!wrapper) return source;
  let end = wrapper.length + 1;
  while (end < source.length && source[end] !== '"') end += source[end] === '\\' ? 2 : 1;
  const given: unknown = list(args, 'arguments').find(({ value }) => typeof value === 'string')?.value;
  if (end >= source.length) return wrapper.endsWith('evaluate(...args)') && typeof given === 'string' ? given : wrapper;
  return wrapper.includes('.evaluate(')
    ? source.slice(wrapper.length + 1, end).replace(/\\(.)/g, (_, char) => (char === 'n' ? '\n' : char))
    : wrapper;
}

const scriptLike = forward('act', 'script', { quiet: true });

export const runtimeMethods = {
  ...switchable('Runtime'),
  'Runtime.evaluate': inPage(({ agent, params }) => {
    agent.supplied.scripted(text(params.expression, 'expression'));
    return { name: 'script', access: 'act', script: params.expression };
  }, sendBound),
  'Runtime.callFunctionOn': survivingFocus(
    inPage(({ agent, params }) => {
      const input = JSON.stringify(params.arguments ?? []);
      agent.supplied.scripted(text(params.functionDeclaration, 'functionDeclaration'));
      agent.supplied.scripted(input);
      const script = scriptIn(params);
      agent.supplied.scripted(script);
      return {
        name: 'script',
        access: 'act',
        script,
        inputLength: input.length + Math.max(params.functionDeclaration.length - script.length, 0),
      };
    }, sendBound),
  ),
  ...each(
    'Runtime',
    [
      'getProperties',
      'awaitPromise',
      'queryObjects',
      'getExceptionDetails',
      'globalLexicalScopeNames',
      'terminateExecution',
    ],
    scriptLike,
  ),
  ...each('Runtime', ['getHeapUsage', 'getIsolateId', 'discardConsoleEntries'], tidy),
  ...each('Runtime', ['setAsyncCallStackDepth', 'setMaxCallStackSizeToCapture'], setting()),
  ...each('Runtime', ['compileScript', 'runScript'], refuse('Use Runtime.evaluate.')),

  // Letting go is always allowed, and an object that is gone has been let go.
  'Runtime.releaseObject': answer(async (call) => {
    const { attachment, params } = onPage(call);
    try {
      resolveScope(attachment, params as never);
    } catch (error) {
      if (contextIsGone(error)) return '{}';
      throw error;
    }
    await attachment.session.post('Runtime.releaseObject', params);
    return '{}';
  }),
  'Runtime.releaseObjectGroup': answer(
    async (call) => void (await onPage(call).attachment.session.post('Runtime.releaseObjectGroup', call.params)),
  ),
  'Runtime.runIfWaitingForDebugger': answer(
    ({ client: { attachment } }) => void attachment?.session.letRun(attachment),
  ),

  'Runtime.addBinding': inPage(configure, async ({ attachment, params }) => {
    const name = unreserved(params.name, 'name');
    attachment.bindings.add(name);
    await attachment.set('Runtime.addBinding', params, `binding ${name} ${params.executionContextName}`);
    return '{}';
  }),
  // Chrome leaves the function in the page too, and only stops reporting its calls.
  'Runtime.removeBinding': answer((call) => void onPage(call).attachment.bindings.delete(call.params.name)),
} satisfies Routes;
