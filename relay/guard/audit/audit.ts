import { existsSync } from 'node:fs';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuditEntry } from '../../protocol/audit-entry.ts';
import type { ControlResult } from '../../protocol/control.ts';
import { guardErrors } from '../../protocol/errors/guard.ts';
import type { AgentId } from '../../protocol/identity.ts';
import { DAY, HOUR } from '../durations.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { SettingsStore } from '../settings.ts';
import { Filter, type Query } from './filter.ts';
import { type Action, LineFormat } from './line-format.ts';
import { readBackwards } from './read-backwards.ts';

const FLUSH_MS = 250;
/** Agents' commands get their turn between batches. */
const BATCH_SIZE = 500;
/** An answer ends here, with a cursor, however high its limit is. */
const MAX_SCRIPT_CHARACTERS_PER_ANSWER = 16_000_000;

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** One JSON line per action, in a file per UTC day. */
export class Audit {
  readonly #dir: string;
  readonly #redactor: Redactor;
  readonly #settings: SettingsStore;
  readonly #retention: NodeJS.Timeout;
  readonly #queue: { time: number; action: Action }[] = [];
  #format?: LineFormat;
  #flushTimer?: NodeJS.Timeout;
  #work = Promise.resolve();

  constructor(dir: string, redactor: Redactor, settings: SettingsStore) {
    this.#dir = join(dir, 'audit');
    this.#redactor = redactor;
    this.#settings = settings;
    const prune = () => this.#inTurn(() => this.#prune());
    this.#retention = setInterval(prune, HOUR).unref();
    settings.on('change', prune);
    prune();
  }

  /** Only queues it, so the caller must not change it afterwards. */
  record(action: Action): void {
    this.#queue.push({ time: Date.now(), action });
    this.#flushTimer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    return this.#inTurn(async () => {
      for (let left = this.#queue.length; left > 0; ) left -= await this.#writeBatch();
    });
  }

  /** Newest first. `agent` is an agent's id or an app, and `host` may be a wildcard. */
  async query(query: Query, onlyAgent?: AgentId): Promise<ControlResult<'audit.query'>> {
    const filter = new Filter(query, onlyAgent);
    const [, lastDay = filter.until, position] = /^(\d{4}-\d\d-\d\d):(\d+)$/.exec(query.cursor ?? '') ?? [];
    if (query.cursor && !position) throw guardErrors.badCursor();
    const entries: AuditEntry[] = [];
    let scriptCharacters = 0;
    for (const day of await this.days()) {
      if (day > lastDay || day < filter.since.slice(0, 10)) continue;
      const before = day === lastDay ? Number(position) : Infinity;
      for await (const { entry, end } of readBackwards(this.#pathOf(day), before, filter)) {
        const isFull = entries.length >= (query.limit ?? 100) || scriptCharacters > MAX_SCRIPT_CHARACTERS_PER_ANSWER;
        if (isFull) return { entries, cursor: `${day}:${end}` };
        entries.push(entry);
        scriptCharacters += entry.script?.length ?? 0;
      }
    }
    return { entries, cursor: null };
  }

  /** Newest first. */
  async days(): Promise<string[]> {
    await this.flush();
    return this.#storedDays();
  }

  close(): Promise<void> {
    clearInterval(this.#retention);
    return this.flush();
  }

  #pathOf(day: string): string {
    return join(this.#dir, `${day}.jsonl`);
  }

  async #storedDays(): Promise<string[]> {
    const names = existsSync(this.#dir) ? await readdir(this.#dir) : [];
    const days = names.flatMap((name) => /^\d{4}-\d\d-\d\d(?=\.jsonl$)/.exec(name)?.[0] ?? []);
    return days.sort().reverse();
  }

  /** A disk that fails is reported in the relay's log and does not stop the agents. */
  #inTurn(job: () => Promise<void>): Promise<void> {
    this.#work = this.#work.then(job).catch((error: Error) => {
      this.#format = undefined;
      console.error(`The audit log in ${this.#dir} could not be updated: ${error.message}`);
    });
    return this.#work;
  }

  async #writeBatch(): Promise<number> {
    const [first] = this.#queue;
    if (!first) return Infinity;
    const midnight = first.time - (first.time % DAY);
    const cut = this.#queue.findIndex(({ time }, index) => index === BATCH_SIZE || time - (time % DAY) !== midnight);
    const batch = this.#queue.splice(0, cut < 0 ? BATCH_SIZE : cut);
    const day = dayOf(midnight);
    const format = this.#format?.day === day ? this.#format : new LineFormat(day, this.#redactor);
    this.#format = format;
    const lines = batch.map(({ time, action }) => format.line(new Date(time).toISOString(), action)).join('');
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    await appendLines(this.#pathOf(day), lines);
    return batch.length;
  }

  async #prune(): Promise<void> {
    const oldest = dayOf(Date.now() - this.#settings.value.auditDays * DAY);
    for (const day of await this.#storedDays()) if (day < oldest) await rm(this.#pathOf(day), { force: true });
  }
}

/** A line that a crash tore off is ended first, so that it does not spoil the next. */
async function appendLines(path: string, lines: string): Promise<void> {
  const file = await open(path, 'a+', 0o600);
  try {
    const { size } = await file.stat();
    const { buffer: last } = await file.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
    await file.appendFile(last.toString() === '\n' ? lines : `\n${lines}`);
  } finally {
    await file.close();
  }
}
