import type { TabId } from '../relay/protocol/identity.ts';
import { LIMITS, OVERSIZED } from '../relay/protocol/limits.ts';
import type { Note } from '../relay/protocol/link.ts';

const BATCH_CHARS = 256 * 1024;
/** A line this long keeps the socket and the relay busy for long enough that other tabs would notice. */
const BULKY_CHARS = 2 * 1024 * 1024;
const GIVE_WAY_MS = 30;

/** Writes lines to the relay. Lines that come in a burst share one message, and each tab's keep their order. */
export class Outbox {
  readonly #socket: WebSocket;
  #batch = '';
  #flushIsDue = false;
  /** A bulky line, and those of its tab since, while the replies that piled up behind it in Chrome go first. */
  #givingWay: { tabId: TabId; lines: string[]; timer: ReturnType<typeof setTimeout> } | undefined;
  /** The reply to the last of these has nothing to wait for, and goes at once. */
  unanswered = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  reply(id: number, result: unknown, tabId?: TabId): void {
    const json = JSON.stringify(result ?? {});
    if (json.length > LIMITS.messageBytes) this.fail(id, OVERSIZED, tabId);
    else this.#answer(`r${id} ${json}`, tabId);
  }

  fail(id: number, message: string, tabId?: TabId): void {
    this.#answer(`x${id} ${JSON.stringify(message)}`, tabId);
  }

  event({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params: unknown): void {
    const json = JSON.stringify(params ?? {});
    if (json.length > LIMITS.messageBytes) return;
    this.#write(`e${tabId} ${sessionId ?? '-'} ${method} ${json}`, tabId);
    this.#flushSoon();
  }

  note(note: Note): void {
    this.#write(`n ${JSON.stringify(note)}`);
    this.#flushSoon();
  }

  #answer(line: string, tabId: TabId | undefined): void {
    this.unanswered--;
    this.#write(line, tabId);
    if (this.unanswered === 0) this.#flushAll();
    else this.#flushSoon();
  }

  /** A line that names no tab may be about any, so it passes nothing. */
  #write(line: string, tabId?: TabId): void {
    if (tabId === undefined && this.#givingWay) this.#flushAll();
    if (tabId !== undefined && line.length > BULKY_CHARS && this.unanswered > 0)
      this.#givingWay ??= { tabId, lines: [], timer: setTimeout(() => this.#flushAll(), GIVE_WAY_MS) };
    if (this.#givingWay && this.#givingWay.tabId === tabId) this.#givingWay.lines.push(line);
    else this.#add(line);
  }

  #add(line: string): void {
    if (this.#batch.length + line.length > BATCH_CHARS) this.#flush();
    this.#batch = this.#batch ? `${this.#batch}\n${line}` : line;
  }

  /** Each debugger reply is a task of its own, so only a task can wait for those already queued; timers are too slow. */
  #flushSoon(): void {
    if (this.#flushIsDue) return;
    this.#flushIsDue = true;
    void scheduler.postTask(() => {
      this.#flushIsDue = false;
      this.#flush();
    });
  }

  #flushAll(): void {
    const { lines = [], timer } = this.#givingWay ?? {};
    if (timer) clearTimeout(timer);
    this.#givingWay = undefined;
    for (const line of lines) this.#add(line);
    this.#flush();
  }

  #flush(): void {
    if (this.#batch && this.#socket.readyState === WebSocket.OPEN) this.#socket.send(this.#batch);
    this.#batch = '';
  }
}
