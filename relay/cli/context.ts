import { RelayClient } from '../client/relay-client.ts';
import type { ControlMethod, ControlParams, ControlResult } from '../protocol/control.ts';
import { ignore } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';

/** The build makes this a file of its own, which quick commands never read. */
export const loadInstall = () => import('../install/index.ts');

/** What a command works with. It connects on the first call, starting the relay if need be, and stays connected until the process exits. */
export class Context {
  #relay: RelayClient | undefined;

  constructor(readonly home: Home) {}

  async call<M extends ControlMethod>(method: M, params: ControlParams<M>): Promise<ControlResult<M>> {
    this.#relay ??= await RelayClient.connect(this.home).catch(ignore('RELAY_DOWN'));
    this.#relay ??= await (await loadInstall()).ensureRunning(this.home);
    return this.#relay.call(method, params);
  }
}
