import type { Socket } from 'node:net';
import { z } from 'zod';
import type { Visitor } from '../../guard/callers/visitor.ts';
import { MAX_MESSAGE_BYTES, type RelayMessage, readLines } from '../../protocol/control-wire.ts';
import { connectionErrors } from '../../protocol/errors/connection.ts';
import { serverErrors } from '../../protocol/errors/server.ts';
import { parse } from '../../protocol/parse.ts';
import type { Services } from '../services.ts';
import { dispatch } from './dispatch.ts';

const HELLO_TIMEOUT_MS = 10_000;
const MAX_HELLO_BYTES = 64 * 1024;
const MAX_OPEN_CALLS = 1000;

const messageSchema = z.union([
  z.object({ id: z.number(), method: z.string(), params: z.unknown().optional() }),
  z.object({ cancel: z.number() }),
]);

/** One client of the control API: its hello, then its calls, each of which ends with the connection. */
export class ControlConnection {
  readonly #callsById = new Map<number, AbortController>();
  #visitor?: Visitor;

  constructor(
    private readonly services: Services,
    readonly socket: Socket,
    private readonly greet: (firstMessage: unknown) => Visitor,
  ) {
    socket.setTimeout(HELLO_TIMEOUT_MS, () => socket.destroy());
    readLines(
      socket,
      (line) => this.#receive(line),
      () => this.#hangUp(connectionErrors.messageTooLarge(MAX_MESSAGE_BYTES)),
    );
    socket.on('data', () => {
      if (!this.#visitor && socket.bytesRead > MAX_HELLO_BYTES) socket.destroy();
    });
    // An HTTP server's sockets stay half open unless told otherwise.
    socket.once('end', () => socket.destroy());
    socket.once('close', () => {
      for (const call of this.#callsById.values()) call.abort(connectionErrors.cancelled());
    });
  }

  send(message: RelayMessage): void {
    if (!this.socket.writable) return;
    const line = Buffer.from(`${JSON.stringify(message)}\n`);
    if (line.length <= MAX_MESSAGE_BYTES) this.socket.write(line);
    else if ('id' in message) this.send({ id: message.id, error: connectionErrors.messageTooLarge(MAX_MESSAGE_BYTES) });
  }

  #receive(line: string): void {
    if (!this.socket.writable) return;
    try {
      const value: unknown = JSON.parse(line);
      if (!this.#visitor) {
        this.#visitor = this.greet(value);
        this.socket.setTimeout(0);
        return;
      }
      const message = parse(messageSchema, value);
      if ('cancel' in message) this.#callsById.get(message.cancel)?.abort(connectionErrors.cancelled());
      else void this.#answer(this.#visitor, message.id, message.method, message.params ?? {});
    } catch (error) {
      this.#hangUp(error instanceof SyntaxError ? serverErrors.malformedMessage() : error);
    }
  }

  async #answer(visitor: Visitor, id: number, method: string, params: unknown): Promise<void> {
    if (this.#callsById.has(id)) return this.#hangUp(serverErrors.malformedMessage());
    const call = new AbortController();
    this.#callsById.set(id, call);
    try {
      if (this.#callsById.size > MAX_OPEN_CALLS) throw serverErrors.tooManyCalls(MAX_OPEN_CALLS);
      const context = { ...this.services, visitor, signal: call.signal, connection: this };
      this.send({ id, result: await dispatch(method, params, context) });
    } catch (error) {
      if (!call.signal.aborted) this.send({ id, error: this.services.log.coded(error, method) });
    } finally {
      this.#callsById.delete(id);
    }
  }

  #hangUp(error: unknown): void {
    this.send({ id: null, error: this.services.log.coded(error, 'the control API') });
    this.socket.destroySoon();
  }
}
