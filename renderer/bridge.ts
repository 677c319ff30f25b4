import type { Action, ActionParams, ActionResult, Bridge } from '../relay/protocol/app/bridge.ts';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';

declare global {
  interface Window {
    bridge: Bridge;
  }
}

export async function ask<A extends Action>(action: A, params: ActionParams<A>): Promise<ActionResult<A>> {
  const { result, error } = JSON.parse(await window.bridge.ask(action, params));
  if (error) throw RelayError.fromWire(error);
  return result;
}
