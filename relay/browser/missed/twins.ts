import type { Load } from '../../page/messages.ts';

/** How far the page's time for the start of a request may be from the debugger's. */
const SAME_START_MS = 25;

interface Request {
  type: string;
  url: string;
  startedAt: number;
  status?: number;
  hasEnded: boolean;
}

export interface Outcome {
  status: number | undefined;
  hasEnded: boolean;
}

/** Requests for one address at about one time, which the page's timings do not tell apart. Mostly there is only one. */
export class Twins<Item extends Request> {
  readonly requests: Item[];
  #endsAwaited = 0;

  private constructor(readonly first: Item) {
    this.requests = [first];
  }

  /** The requests are in the order that they began in. */
  static among<Item extends Request>(requests: Item[]): Twins<Item>[] {
    const all = new Set<Twins<Item>>();
    const latestByUrl = new Map<string, Twins<Item>>();
    for (const request of requests) {
      let twins = latestByUrl.get(request.url);
      if (twins && request.startedAt - twins.#last.startedAt < 2 * SAME_START_MS) twins.requests.push(request);
      else twins = new Twins(request);
      all.add(twins);
      if (request.type !== 'Document') latestByUrl.set(request.url, twins);
    }
    return [...all];
  }

  get #last(): Item {
    return this.requests.at(-1) ?? this.first;
  }

  get isOpen(): boolean {
    return this.requests.some(({ hasEnded }) => !hasEnded);
  }

  /** Of those whose end was missed. They are known to have ended once all have, and their status only if they agree. */
  outcomeIn(loads: Load[]): Outcome | undefined {
    const [from, to] = [this.first.startedAt - SAME_START_MS, this.#last.startedAt + SAME_START_MS];
    const statuses = loads
      .filter(({ url, startedAt }) => startedAt > from && startedAt < to && url === this.first.url)
      .map(({ status }) => status);
    this.#endsAwaited = this.requests.length - statuses.length;
    if (this.#endsAwaited !== 0) return undefined;
    for (const { hasEnded, status = 0 } of this.requests)
      if (hasEnded && statuses.includes(status)) statuses.splice(statuses.indexOf(status), 1);
    return { status: new Set(statuses).size === 1 ? statuses[0] : undefined, hasEnded: true };
  }

  /** Call it as one of them is heard to end. */
  isWorthAskingAgain(): boolean {
    return --this.#endsAwaited === 0 && this.isOpen;
  }
}
