import { type ControlMethod, controlMethods } from '../../protocol/control.ts';
import { serverErrors } from '../../protocol/errors/server.ts';
import { parse } from '../../protocol/parse.ts';
import { credentialHandlers } from './credential-handlers.ts';
import { guardHandlers } from './guard-handlers.ts';
import type { CallContext, Handlers } from './handlers.ts';
import { relayHandlers } from './relay-handlers.ts';

export async function dispatch(name: string, input: unknown, context: CallContext): Promise<unknown> {
  if (!Object.hasOwn(controlMethods, name)) throw serverErrors.noSuchMethod();
  const method = name as ControlMethod;
  const { audience, params } = controlMethods[method];
  if (audience === 'person') await context.visitor.requirePerson();
  // A wrong or revoked token is refused whatever it asks for.
  else if (context.visitor.token) await context.visitor.caller();
  context.signal.throwIfAborted();

  const handlers: Handlers = {
    ...relayHandlers,
    ...credentialHandlers,
    ...guardHandlers,
    ...context.browsing.handlers,
  };
  const handler = handlers[method] as (params: unknown, context: CallContext) => unknown;
  return handler(parse(params, input), context);
}
