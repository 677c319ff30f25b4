import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { RelayClient } from '../relay/client/relay-client.ts';
import { ensureRunning, isSetUp, wasStopped } from '../relay/install/index.ts';
import type { Link } from '../relay/protocol/app/bridge.ts';
import type { ControlMethod, ControlParams, ControlResult } from '../relay/protocol/control.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { hasCode, RelayError } from '../relay/protocol/errors/relay-error.ts';
import type { Home } from '../relay/protocol/home.ts';
import type { Notice } from '../relay/protocol/state.ts';

const AS_APP = { as: 'app' } as const;
const EAGER_RETRY_MS = 100;
const LAZY_RETRY_MS = 1000;
/** launchd, or the command that is replacing the relay, gets this long to start it before the app does. */
const GRACE_MS = 1500;
const MAX_START_DELAY_MS = 60_000;

/** The app's connection to the relay. It reconnects by itself, and starts a relay that is down and not stopped. */
export class RelayLink extends EventEmitter<{ change: []; notice: [Notice]; unrecoverable: [RelayError] }> {
  link: Link = { status: 'starting' };
  #client?: RelayClient;
  #startsAt = 0;
  #failedStarts = 0;
  #replacements = 0;
  #nap = new AbortController();

  constructor(private readonly home: Home) {
    super();
  }

  async call<M extends ControlMethod>(method: M, params: ControlParams<M>): Promise<ControlResult<M>> {
    if (!this.#client) throw appErrors.relayDown();
    return this.#client.call(method, params);
  }

  /** Runs a task that starts or replaces the relay. Meanwhile its absence is no fault, and no reason to start it. */
  async whileReplacing<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#replacements++;
    this.#nap.abort();
    try {
      return await task();
    } finally {
      this.#replacements--;
      this.#startsAt = 0;
    }
  }

  /** Lasts as long as the app. */
  async keepConnected(): Promise<never> {
    for (;;) {
      try {
        await this.#follow(await this.#connect());
        this.#startsAt = Date.now() + GRACE_MS;
        this.#failedStarts = 0;
        this.#show(this.#reasonNotToStart() ?? { status: 'down', fault: 'It has exited, and is being started again.' });
      } catch (error) {
        this.#showFailure(error);
      }
      const isImminent = this.#replacements > 0 || (this.#failedStarts === 0 && Date.now() < this.#startsAt);
      this.#nap = new AbortController();
      const cutShort = once(this.#nap.signal, 'abort');
      await Promise.race([sleep(isImminent ? EAGER_RETRY_MS : LAZY_RETRY_MS), cutShort]);
    }
  }

  async #connect(): Promise<RelayClient> {
    if (Date.now() < this.#startsAt || this.#reasonNotToStart()) return RelayClient.connect(this.home, AS_APP);
    try {
      return await ensureRunning(this.home, AS_APP);
    } catch (error) {
      this.#startsAt = Date.now() + Math.min(MAX_START_DELAY_MS, GRACE_MS * 2 ** ++this.#failedStarts);
      const fault = RelayError.from(error);
      this.#show({ status: 'down', fault: fault.detail });
      if (this.#failedStarts === 1) this.emit('unrecoverable', fault);
      throw error;
    }
  }

  /** Resolves when the connection closes. */
  async #follow(client: RelayClient): Promise<void> {
    const closed = once(client, 'close');
    client.on('state', (relay) => this.#show({ status: 'up', relay }));
    client.on('notice', (notice) => this.emit('notice', notice));
    this.#client = client;
    try {
      const relay = await client.call('watch', {});
      // A pushed state can overtake this answer, and is the newer one.
      if (this.link.status !== 'up') this.#show({ status: 'up', relay });
      await closed;
    } finally {
      this.#client = undefined;
      client.close();
    }
  }

  #reasonNotToStart(): Link | undefined {
    if (this.#replacements > 0) return { status: 'starting' };
    try {
      if (!isSetUp(this.home)) return { status: 'not-set-up' };
    } catch (error) {
      if (!hasCode(error, 'UNREADABLE_FILE')) throw error;
      return { status: 'down', fault: error.detail };
    }
    return wasStopped(this.home) ? { status: 'stopped' } : undefined;
  }

  #showFailure(error: unknown): void {
    const reason = hasCode(error, 'RELAY_DOWN') && this.#reasonNotToStart();
    // A bare refusal to connect says less than the reason that is already shown.
    const addsNothing =
      hasCode(error, 'RELAY_DOWN') && (this.link.status === 'down' || this.link.status === 'starting');
    if (reason) this.#show(reason);
    else if (!addsNothing) this.#show({ status: 'down', fault: RelayError.from(error).detail });
  }

  #show(link: Link): void {
    if (link.status !== 'up' && JSON.stringify(link) === JSON.stringify(this.link)) return;
    this.link = link;
    this.emit('change');
  }
}
