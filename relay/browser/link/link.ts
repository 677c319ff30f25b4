import { EventEmitter } from 'node:events';
import type { WebSocket } from 'ws';
import type { RawJson } from '../../protocol/cdp.ts';
import { browserErrors } from '../../protocol/errors/browser.ts';
import { hasCode, type RelayError } from '../../protocol/errors/relay-error.ts';
import type { TabId } from '../../protocol/identity.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Note, noteSchema, type Operations } from '../../protocol/link.ts';
import { fromExtension } from './chrome-error.ts';

/** A tab's own debugger session, or that of one of its frames or workers. */
export interface Address {
  readonly tabId: TabId;
  readonly childId: string | null;
}

interface Pending {
  resolve(result: RawJson): void;
  reject(error: RelayError): void;
  what: string;
  address?: Address;
  deadline: number;
  /** Until then a passed deadline is put off, as long as the page still answers. */
  patientUntil: number;
}

const SWEEP_MS = 500;
const PROBE_MS = 4000;
/** The extension starts on the first calls of a burst while the relay is still reading the rest. */
const BATCH_CALLS = 64;
const EVENT_LINE = /^e(\d+) (\S+) ([A-Za-z]+\.[A-Za-z]+) /;

/** Calls to one extension and what it sends back, in order. */
export class Link extends EventEmitter<{
  event: [address: Address, method: string, params: RawJson];
  note: [Note];
  /** A listener threw, or the extension sent something malformed. */
  fault: [unknown];
  close: [];
}> {
  readonly #socket: WebSocket;
  readonly #pendingById = new Map<number, Pending>();
  #lastId = 0;
  #outgoing: string[] = [];
  #incoming: string[] = [];
  #nextLine = 0;
  #reading = false;
  #sweep: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(socket: WebSocket) {
    super();
    this.#socket = socket;
    socket.on('message', (data) => {
      for (const line of String(data).split('\n')) this.#incoming.push(line);
      if (!this.#reading) this.#read();
    });
    socket.on('close', () => this.close());
  }

  command(address: Address, method: string, params: object, deadlineMs: number = LIMITS.commandMs): Promise<RawJson> {
    const isPatient = (params as { awaitPromise?: unknown }).awaitPromise === true || method === 'Runtime.awaitPromise';
    const call = [address.tabId, address.childId, method, params];
    if (!isPatient) return this.#post(call, method, deadlineMs, 0, address);
    return this.#post(call, method, deadlineMs - PROBE_MS, LIMITS.patientCommandMs, address);
  }

  async call<Name extends keyof Operations>(
    name: Name,
    args: Parameters<Operations[Name]>[0],
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    return JSON.parse(await this.#post([name, args], name, LIMITS.commandMs, 0));
  }

  /** Chrome never answers what was sent to a frame or tab that has gone. */
  abandon(isMeant: (address: Address) => boolean, error: RelayError): void {
    for (const [id, { address }] of this.#pendingById) if (address && isMeant(address)) this.#take(id)?.reject(error);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#socket.terminate();
    clearInterval(this.#sweep);
    this.emit('close');
    for (const id of this.#pendingById.keys()) this.#take(id)?.reject(browserErrors.interrupted());
  }

  #post(call: unknown[], what: string, deadlineMs: number, patienceMs: number, address?: Address): Promise<RawJson> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw browserErrors.interrupted();
      const id = ++this.#lastId;
      const queued = this.#outgoing.push(JSON.stringify([id, ...call]));
      const now = performance.now();
      this.#pendingById.set(id, {
        resolve,
        reject,
        what,
        address,
        deadline: now + deadlineMs,
        patientUntil: now + patienceMs,
      });
      this.#sweep ??= setInterval(() => this.#expire(), SWEEP_MS);
      if (queued === BATCH_CALLS) this.#flush();
      // While other calls are under way, other clients may have commands waiting in this turn of the event loop.
      else if (queued === 1) (this.#pendingById.size > 1 ? setImmediate : process.nextTick)(this.#flush);
    });
  }

  readonly #flush = () => {
    if (this.#outgoing.length === 0) return;
    this.#socket.send(`[${this.#outgoing.join(',')}]`);
    this.#outgoing = [];
  };

  #take(id: number): Pending | undefined {
    const pending = this.#pendingById.get(id);
    this.#pendingById.delete(id);
    return pending;
  }

  #expire(): void {
    if (this.#pendingById.size === 0) {
      clearInterval(this.#sweep);
      this.#sweep = undefined;
    }
    const now = performance.now();
    for (const [id, pending] of this.#pendingById) {
      if (pending.deadline > now) continue;
      const fail = () => this.#take(id)?.reject(browserErrors.timeout(pending.what));
      if (pending.address && pending.patientUntil > now) {
        pending.deadline = now + LIMITS.commandMs;
        const probe = this.command(pending.address, 'Runtime.evaluate', { expression: '0' }, PROBE_MS);
        probe.catch((error) => hasCode(error, 'TIMEOUT') && fail());
      } else fail();
    }
  }

  /**
   * Whoever awaits a reply must have dealt with it before the next line is, or clients would get events ahead of the
   * reply that Chrome sent first. That holds for a message's last line too, because the socket may hand over the next
   * message in the same turn. A tick queued from a microtask runs once all microtasks have.
   */
  readonly #read = () => {
    this.#reading = true;
    while (this.#nextLine < this.#incoming.length && !this.#closed) {
      const line = this.#incoming[this.#nextLine++] ?? '';
      try {
        this.#handle(line);
      } catch (error) {
        this.emit('fault', error);
      }
      if (line[0] !== 'e') return queueMicrotask(this.#readLater);
    }
    this.#incoming = [];
    this.#nextLine = 0;
    this.#reading = false;
  };

  readonly #readLater = () => process.nextTick(this.#read);

  #handle(line: string): void {
    const kind = line[0];
    if (kind === 'r' || kind === 'x') {
      const gap = line.indexOf(' ');
      const json = line.slice(gap + 1);
      const id = Number(line.slice(1, gap));
      if (kind === 'r') this.#take(id)?.resolve(json);
      else {
        const error = fromExtension(String(JSON.parse(json)));
        this.#take(id)?.reject(error);
      }
    } else if (kind === 'n') this.emit('note', noteSchema.parse(JSON.parse(line.slice(2))));
    else {
      const [head, tabId, child = '-', method = ''] = EVENT_LINE.exec(line) ?? [];
      if (!head) throw new Error('The extension sent a line of an unknown kind');
      this.emit(
        'event',
        { tabId: Number(tabId), childId: child === '-' ? null : child },
        method,
        line.slice(head.length),
      );
    }
  }
}
