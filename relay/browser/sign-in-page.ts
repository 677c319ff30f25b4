import { SIGN_IN_KEY, WATCH_WORLD } from '../page/messages.ts';
import type { SignInApi } from '../page/sign-in/api.ts';
import source from '../page/sign-in/main.ts?script';
import type { Frame } from './frame.ts';

export type { Wall } from '../page/messages.ts';
export type { FormStep } from '../page/sign-in/form.ts';

/** A frame's present document, and perhaps an element of the relay's isolated world in it. */
export interface Spot {
  frame: Frame;
  objectId?: string;
}

/** Runs a step of signing in, in the relay's isolated world. The answer is undefined if the document has gone. */
export async function inSignInPage<Name extends keyof SignInApi>(
  { frame, objectId }: Spot,
  name: Name,
  ...args: Parameters<SignInApi[Name]>
): Promise<ReturnType<SignInApi[Name]> | undefined> {
  const world = frame.context(WATCH_WORLD);
  const call = `globalThis[Symbol.for('${SIGN_IN_KEY}')].${name}.apply(${objectId ? 'this' : 'undefined'}, arguments)`;
  const reply = await world?.session.post('Runtime.callFunctionOn', {
    ...(objectId ? { objectId } : { uniqueContextId: world.uniqueId }),
    functionDeclaration: `function () { ${source}; return ${call}; }`,
    arguments: args.map((value) => ({ value })),
    returnByValue: true,
    silent: true,
  });
  return reply?.exceptionDetails ? undefined : reply?.result.value;
}
