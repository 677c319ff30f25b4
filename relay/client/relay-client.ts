import { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { ControlEvents, ControlMethod, ControlParams, ControlResult } from '../protocol/control.ts';
import { type ClientMessage, MAX_MESSAGE_BYTES, type RelayMessage, readLines } from '../protocol/control-wire.ts';
import { connectionErrors } from '../protocol/errors/connection.ts';
import { RelayError } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';
import { dial } from './dial.ts';

export interface ConnectOptions {
  /** The menu-bar app says so. The relay checks it. */
  as?: 'app';
  /** From `mcp --agent APP`, for hosts that pass their servers no marker. */
  agentApp?: string;
  /** Act as this key. The default is `CHROME_RELAY_TOKEN`, except for the app. */
  token?: string;
}

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: RelayError): void;
}

/** A connection to a running relay. Every command loads this, so it keeps clear of zod, ws and node:http. */
export class RelayClient extends EventEmitter<ControlEvents> {
  readonly #socket: Socket;
  readonly #callsById = new Map<number, PendingCall>();
  #lastId = 0;

  /** Fails with `RELAY_DOWN` when starting a relay would help, and with `PORT_TAKEN` or `SANDBOXED` when not. */
  static async connect(home: Home, options: ConnectOptions = {}): Promise<RelayClient> {
    const { as, agentApp } = options;
    const token = (options.token ?? (as ? undefined : process.env.CHROME_RELAY_TOKEN))?.trim() || undefined;
    const { socket, proof } = await dial(home, token);
    const client = new RelayClient(socket);
    client.#send({ proof, pid: process.pid, as, agentApp, token });
    return client;
  }

  private constructor(socket: Socket) {
    super();
    this.#socket = socket;
    readLines(
      socket,
      (line) => this.#receive(JSON.parse(line)),
      () => this.#fail(connectionErrors.messageTooLarge(MAX_MESSAGE_BYTES)),
    );
    socket.once('close', () => {
      this.#fail(connectionErrors.lost());
      this.emit('close');
    });
  }

  get closed(): boolean {
    return !this.#socket.writable;
  }

  /** Aborting the signal cancels the call in the relay, and so does closing the connection. */
  async call<M extends ControlMethod>(
    method: M,
    params: ControlParams<M>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<ControlResult<M>> {
    if (this.closed) throw connectionErrors.closed();
    if (signal?.aborted) throw connectionErrors.cancelled();
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    const cancel = () => {
      this.#send({ cancel: id });
      this.#callsById.get(id)?.reject(connectionErrors.cancelled());
    };
    signal?.addEventListener('abort', cancel);
    try {
      return (await new Promise((resolve, reject) => this.#callsById.set(id, { resolve, reject }))) as ControlResult<M>;
    } finally {
      this.#callsById.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  close(): void {
    this.#socket.destroy();
  }

  #send(message: ClientMessage): void {
    const line = Buffer.from(`${JSON.stringify(message)}\n`);
    if (line.length > MAX_MESSAGE_BYTES) throw connectionErrors.messageTooLarge(MAX_MESSAGE_BYTES);
    this.#socket.write(line);
  }

  #receive(message: RelayMessage): void {
    if ('event' in message) {
      if (message.event === 'state') this.emit('state', message.data);
      else this.emit('notice', message.data);
    } else if (!('error' in message)) this.#callsById.get(message.id)?.resolve(message.result);
    else if (message.id === null) this.#fail(RelayError.fromWire(message.error));
    else this.#callsById.get(message.id)?.reject(RelayError.fromWire(message.error));
  }

  #fail(error: RelayError): void {
    for (const call of this.#callsById.values()) call.reject(error);
    this.close();
  }
}
