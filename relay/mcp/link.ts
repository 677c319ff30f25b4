import type { RelayClient } from '../client/relay-client.ts';
import { ensureRunning } from '../install/service.ts';
import type { ToolResult } from '../protocol/control.ts';
import type { Home } from '../protocol/home.ts';

export interface McpOptions {
  home: Home;
  agentApp?: string;
  profile?: string;
}

const GOODBYE_TIMEOUT_MS = 1500;

/** One MCP session's way to the relay. It connects when first needed, and again after the relay has gone. */
export class RelayLink {
  #client: RelayClient | undefined;
  #connecting: Promise<RelayClient> | undefined;
  readonly #threads = new Set<string | undefined>();

  constructor(private readonly options: McpOptions) {}

  /** A call that was under way when the relay went fails as `INTERRUPTED`, and is not sent again. */
  async call(name: string, input: unknown, thread: string | undefined, signal: AbortSignal): Promise<ToolResult> {
    const client = await this.#connected();
    this.#threads.add(thread);
    const { profile } = this.options;
    return client.call('tools.call', { name, input, profile, thread, lane: `mcp:${process.pid}` }, { signal });
  }

  /** Closes this session's tabs. If that fails, they close when they have been idle. */
  async close(): Promise<void> {
    if (!this.#client || this.#client.closed) return;
    const signal = AbortSignal.timeout(GOODBYE_TIMEOUT_MS);
    await Promise.allSettled(
      [...this.#threads].map((thread) => this.call('tabs', { close_all: true }, thread, signal)),
    );
    this.#client.close();
  }

  async #connected(): Promise<RelayClient> {
    if (this.#client && !this.#client.closed) return this.#client;
    const { home, agentApp } = this.options;
    this.#connecting ??= ensureRunning(home, { agentApp }).finally(() => {
      this.#connecting = undefined;
    });
    this.#client = await this.#connecting;
    return this.#client;
  }
}
