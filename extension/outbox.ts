import { LIMITS } from '../relay/protocol/limits.ts';
import { type Note, OVERSIZED } from '../relay/protocol/link.ts';

const BATCH_CHARS = 256 * 1024;

/** Writes lines to the relay. Lines that come in a burst share one message. */
export class Outbox {
  readonly #socket: WebSocket;
  readonly #nextTask = new MessageChannel();
  #batch = '';
  #flushIsDue = false;
  /** The reply to the last of these has nothing to wait for, and goes at once. */
  unanswered = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
    // Each debugger reply is a task of its own, so only a task can wait for those already queued; timers are too slow.
    this.#nextTask.port1.onmessage = () => {
      this.#flushIsDue = false;
      this.#flush();
    };
    socket.addEventListener('close', () => this.#nextTask.port1.close());
  }

  reply(id: number, result: unknown): void {
    const json = JSON.stringify(result ?? {});
    if (json.length > LIMITS.messageBytes) this.fail(id, OVERSIZED);
    else this.#write(`r${id} ${json}`, --this.unanswered === 0);
  }

  fail(id: number, message: string): void {
    this.#write(`x${id} ${JSON.stringify(message)}`, --this.unanswered === 0);
  }

  event({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params: unknown): void {
    const json = JSON.stringify(params ?? {});
    if (json.length <= LIMITS.messageBytes) this.#write(`e${tabId} ${sessionId ?? '-'} ${method} ${json}`);
  }

  note(note: Note): void {
    this.#write(`n ${JSON.stringify(note)}`);
  }

  #flush(): void {
    if (this.#batch && this.#socket.readyState === WebSocket.OPEN) this.#socket.send(this.#batch);
    this.#batch = '';
  }

  #write(line: string, isLast = false): void {
    if (this.#batch.length + line.length > BATCH_CHARS) this.#flush();
    this.#batch = this.#batch ? `${this.#batch}\n${line}` : line;
    if (isLast) this.#flush();
    if (isLast || this.#flushIsDue) return;
    this.#flushIsDue = true;
    this.#nextTask.port2.postMessage(null);
  }
}
