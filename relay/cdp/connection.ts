import { setMaxListeners } from 'node:events';
import type { Writable } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Agents } from '../agents/agents.ts';
import type { AgentSession } from '../agents/session.ts';
import { ChromeError, type Download, type Tab } from '../agents/tab.ts';
import type { RawJson } from '../protocol/cdp.ts';
import { devToolsErrors } from '../protocol/errors/devtools.ts';
import type { RelayError } from '../protocol/errors/relay-error.ts';
import type { Caller } from '../protocol/identity.ts';
import { LIMITS } from '../protocol/limits.ts';
import { type Command, readCommand } from './command.ts';
import { ClientDownloads } from './downloads.ts';
import { routesByMethod } from './methods/table.ts';
import { type ClientSession, Targets } from './targets.ts';

/** A socket that ended without a closing handshake, or that the relay closed. */
const UNCLEAN_CODES = [1006, 1008, 1009];
const NATIVE_CODES: Partial<Record<RelayError['code'], number>> = { BAD_REQUEST: -32602, NOT_ALLOWED: -32601 };

export interface Transport {
  socket: WebSocket;
  /** The stream under the socket. */
  stream: Writable;
  /** Turns anything that was thrown into a coded error, and logs it if it is a bug. */
  coded(error: unknown): RelayError;
  log(line: string): void;
}

export async function serveDevTools(transport: Transport, caller: Caller, agents: Agents): Promise<void> {
  const { socket } = transport;
  // After a restart of the relay, a client that is back before the extension would be told that its tabs are gone.
  socket.pause();
  await agents.profiles.comesBack(agents.profileFor(caller)).finally(() => socket.resume());
  if (socket.readyState === socket.OPEN)
    new Connection(transport, agents.devToolsSession(caller), caller.sessionName !== undefined);
}

/** One DevTools client. To it, the relay is a browser that has only its agent session's tabs. */
export class Connection {
  readonly targets = new Targets(this);
  readonly downloads = new ClientDownloads(this);
  readonly #transport: Transport;
  readonly #closing = new AbortController();
  /** Aborts when the client goes, which drops whatever it left waiting for the person. */
  readonly signal = this.#closing.signal;
  #inFlight = 0;
  #unreadEventChars = 0;
  #isCorked = false;

  constructor(
    transport: Transport,
    readonly agent: AgentSession,
    isNamed: boolean,
  ) {
    const { socket } = transport;
    this.#transport = transport;
    setMaxListeners(0, this.signal);
    agent.connections++;
    const onEnd = (reason: RelayError) => setImmediate(() => this.#hangUp(1001, reason));
    agent.on('tab', this.#watch).once('end', onEnd).emit('change');
    for (const tab of agent.tabs) this.#watch(tab);

    socket.on('message', (data) => void this.#receive(String(data)));
    socket.once('close', (code) => {
      agent.connections--;
      agent.off('tab', this.#watch).off('end', onEnd).emit('change');
      const isClean = !this.signal.aborted && !UNCLEAN_CODES.includes(code);
      if (isClean && !isNamed && agent.connections === 0) void agent.end();
      this.#stop();
    });
  }

  emit(client: ClientSession, method: string, params: RawJson | object): void {
    const json = typeof params === 'string' ? params : JSON.stringify(params);
    const { bufferedAmount } = this.#transport.socket;
    this.#unreadEventChars = Math.min(this.#unreadEventChars, bufferedAmount) + json.length;
    // Dropping events would leave the client with a false picture, so one that does not read is disconnected.
    if (this.#unreadEventChars - json.length > LIMITS.unreadEventBytes) this.#hangUp(1008, devToolsErrors.notReading());
    else this.#write(`{"method":"${method}","params":${this.agent.guard.redactor.json(json)}`, client.id);
  }

  readonly #watch = (tab: Tab) => {
    const update = () => this.targets.update(tab);
    const download = (download: Download) => this.downloads.take(download, tab);
    const remove = () => {
      this.targets.remove(tab);
      tab.off('change', update).off('download', download).off('gone', remove);
      this.signal.removeEventListener('abort', remove);
    };
    tab.on('change', update).on('download', download).on('gone', remove);
    this.signal.addEventListener('abort', remove);
    update();
  };

  async #receive(json: string): Promise<void> {
    if (this.signal.aborted) return;
    const { socket } = this.#transport;
    const { redactor } = this.agent.guard;
    const command: Command = { id: 0, sessionId: '', method: '', params: {} };
    if (++this.#inFlight === LIMITS.commandsInFlight) socket.pause();
    let body: string;
    try {
      readCommand(json, command);
      const result = await this.#run(command);
      body = `"result":${redactor.json(typeof result === 'string' ? result : JSON.stringify(result ?? {}))}`;
    } catch (thrown) {
      const error = this.#transport.coded(thrown);
      const native =
        error instanceof ChromeError
          ? error.native
          : { code: NATIVE_CODES[error.code] ?? -32000, message: error.message };
      body = `"error":${JSON.stringify(redactor.value(native))}`;
    }
    this.#write(`{"id":${command.id},${body}`, command.sessionId, this.#inFlight === 1);
    this.#inFlight--;
    this.#readOnIfRoom();
  }

  #run({ method, params, sessionId }: Command): unknown {
    const { agent } = this;
    const client = this.targets.session(sessionId);
    const route = routesByMethod.get(method);
    if (route) return route.run({ method, params, connection: this, agent, client });
    return agent.act({ name: 'refused', via: method.slice(0, 100), access: 'none' }, () => {
      throw devToolsErrors.unknownMethod(method);
    });
  }

  /** Whatever one turn of the event loop has for the client goes out in one write. */
  #write(start: string, sessionId: string, isAlone = false): void {
    const { socket, stream } = this.#transport;
    if (socket.readyState !== socket.OPEN) return;
    // The reply to a lone command has nothing to wait for.
    if (!this.#isCorked && !isAlone) {
      this.#isCorked = true;
      stream.cork();
      setImmediate(() => {
        this.#isCorked = false;
        stream.uncork();
      });
    }
    socket.send(sessionId ? `${start},"sessionId":${JSON.stringify(sessionId)}}` : `${start}}`);
  }

  /** A client that does not read its replies gets to send no more commands. */
  readonly #readOnIfRoom = () => {
    const { socket, stream } = this.#transport;
    if (socket.bufferedAmount > LIMITS.messageBytes) {
      socket.pause();
      stream.off('drain', this.#readOnIfRoom).once('drain', this.#readOnIfRoom);
    } else if (socket.isPaused && this.#inFlight < LIMITS.commandsInFlight) socket.resume();
  };

  #hangUp(code: number, reason: RelayError): void {
    const { socket } = this.#transport;
    if (code === 1008 && socket.readyState === socket.OPEN)
      this.#transport.log(`Disconnected ${this.agent.agent.id}: ${reason.message}`);
    socket.close(code, reason.message.slice(0, 120));
    socket.resume();
    if (socket.bufferedAmount > LIMITS.unreadEventBytes) socket.terminate();
    queueMicrotask(() => this.#stop());
  }

  #stop(): void {
    this.#closing.abort();
    this.targets.close();
  }
}
