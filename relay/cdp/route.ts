import type { Action } from '../agents/action.ts';
import type { AgentSession } from '../agents/session.ts';
import type { Attachment } from '../agents/tab.ts';
import type { CdpMethod, CdpParams, CdpResult, RawJson } from '../protocol/cdp.ts';
import { devToolsErrors } from '../protocol/errors/devtools.ts';
import type { Connection } from './connection.ts';
import type { ClientSession } from './targets.ts';

/** One command of a client. */
export interface Call<Params = Record<string, unknown>> {
  method: string;
  params: Params;
  connection: Connection;
  agent: AgentSession;
  /** The session that it was sent on. */
  client: ClientSession;
}

/** One that was sent on the session of a page, frame or worker. */
export type PageCall<Params = Record<string, unknown>> = Call<Params> & { attachment: Attachment };

export type Reply<M extends CdpMethod> = CdpResult<M> | RawJson | undefined;

export interface Route<M extends CdpMethod = CdpMethod> {
  run(call: Call<CdpParams<M>>): Reply<M> | Promise<Reply<M>>;
}

export type Routes = { [M in CdpMethod]?: Route<M> };

/** A route that fits any method. */
export type AnyRoute = { run(call: Call<object>): RawJson | Promise<RawJson> };

export function refuse(reason: string): AnyRoute {
  return {
    run: ({ agent, method, client }) =>
      agent.act({ name: 'refused', via: method, access: 'none', tab: client.tab }, () => {
        throw devToolsErrors.refused(method, reason);
      }),
  };
}

/** For methods where doing nothing is the right result. */
export const doNothing: AnyRoute = { run: () => '{}' };

/** Answered by the relay from what the agent may know anyway, also while it is paused. */
export function answer<M extends CdpMethod>(run: Route<M>['run']): Route<M> {
  return { run };
}

/** Answered by the relay, by way of the guard. */
export function guarded<M extends CdpMethod>(describe: Omit<Action, 'via'>, run: Route<M>['run']): Route<M> {
  return { run: (call) => call.agent.act({ ...describe, ...viaOf(call) }, () => run(call)) };
}

export function viaOf({ method, connection }: Call<unknown>) {
  // Script is always `act`, and a DevTools client does next to nothing without script.
  return { via: method, signal: connection.signal, asksToAct: true };
}

export function onPage<Params>(call: Call<Params>): PageCall<Params> {
  const { attachment } = call.client;
  if (!attachment) throw devToolsErrors.needsPage(call.method);
  return Object.assign(call, { attachment });
}

/** The same route for several methods of one domain. */
export function each<Domain extends string, Name extends string>(
  domain: Domain,
  names: readonly (Name & NamesOf<Domain>)[],
  route: AnyRoute,
): Record<`${Domain}.${Name}`, AnyRoute> {
  return Object.fromEntries(names.map((name) => [`${domain}.${name}`, route])) as Record<`${Domain}.${Name}`, AnyRoute>;
}

type NamesOf<Domain extends string, M = CdpMethod> = M extends `${Domain}.${infer Name}` ? Name : never;

export function text(value: unknown, name: string): string {
  if (typeof value !== 'string') throw devToolsErrors.badParam(name, 'a string');
  return value;
}

export function list<Item>(value: Item[] | undefined, name: string): Item[] {
  if (!Array.isArray(value) || value.includes(null as Item)) throw devToolsErrors.badParam(name, 'an array');
  return value;
}
