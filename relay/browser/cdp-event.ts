import type { CdpEventName, CdpEventParams, RawJson } from '../protocol/cdp.ts';
import type { CdpSession } from './cdp-session.ts';

/** An event from Chrome. Its parameters are parsed only if someone looks at them, and then once. */
export class CdpEvent<Name extends CdpEventName = CdpEventName> {
  #params: CdpEventParams<Name> | undefined;

  constructor(
    readonly method: Name,
    readonly raw: RawJson,
  ) {}

  static of<Name extends CdpEventName>(method: Name, params: CdpEventParams<Name>): CdpEvent<Name> {
    const event = new CdpEvent(method, JSON.stringify(params));
    event.#params = params;
    return event;
  }

  get params(): CdpEventParams<Name> {
    this.#params ??= JSON.parse(this.raw);
    return this.#params as CdpEventParams<Name>;
  }

  is<Other extends CdpEventName>(method: Other): this is CdpEvent<Other> {
    return (this.method as string) === method;
  }
}

/** A table of what to do about each event. */
export type EventTable<Result = void> = {
  [Name in CdpEventName]?: (params: CdpEventParams<Name>, session: CdpSession, event: CdpEvent<Name>) => Result;
};

export function lookUp<Result>(
  table: EventTable<Result>,
  event: CdpEvent,
  session: CdpSession,
): { result: Result } | undefined {
  const handler = table[event.method] as
    | ((params: unknown, session: CdpSession, event: CdpEvent) => Result)
    | undefined;
  return handler && { result: handler(event.params, session, event) };
}
