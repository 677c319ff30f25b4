import * as z from 'zod';
import type { AuditEntry } from '../../protocol/audit-entry.ts';
import type { ControlParams } from '../../protocol/control.ts';
import type { AgentId } from '../../protocol/identity.ts';
import { hostOf } from '../../protocol/rules.ts';
import { canonicalHost, covers } from '../hosts.ts';

export type Query = ControlParams<'audit.query'>;

const TIME_START = '{"time":"'.length;
const TIME_END = TIME_START + '2000-01-01T00:00:00.000Z'.length;

const entryShape = z.object({
  time: z.string(),
  agent: z.object({ id: z.string(), app: z.string() }),
  action: z.string(),
  outcome: z.string(),
  url: z.string().optional(),
});

/** A pattern for text as its bytes stand inside a JSON string, read as Latin-1. */
function stored(text: string): string {
  return Buffer.from(JSON.stringify(text).slice(1, -1)).toString('hex').replace(/../g, '\\x$&');
}

/** The `i` flag folds single bytes, so other letters are spelled out in both cases. */
function storedInAnyCase(text: string): string {
  const spell = (letter: string) =>
    letter < '\x80' ? stored(letter) : `(?:${stored(letter.toLowerCase())}|${stored(letter.toUpperCase())})`;
  return Array.from(text, spell).join('');
}

function mentions(value: unknown, text: string): boolean {
  if (typeof value === 'object' && value) return Object.values(value).some((field) => mentions(field, text));
  return typeof value === 'string' && value.toLowerCase().includes(text);
}

function parseLine(line: string): AuditEntry | undefined {
  try {
    const entry = JSON.parse(Buffer.from(line, 'latin1').toString());
    return entryShape.safeParse(entry).success ? entry : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A query's conditions. Parsing is what costs, so each also has a pattern that rules out raw text first. */
export class Filter {
  readonly since: string;
  readonly until: string;
  readonly #patterns: RegExp[] = [];
  readonly #tests: ((entry: AuditEntry) => boolean)[] = [];

  constructor({ agent, host, text, since, until }: Query, onlyAgent?: AgentId) {
    this.since = since ? new Date(since).toISOString() : '0000';
    this.until = until ? new Date(until).toISOString() : '9999';
    if (text) {
      // The lookarounds pass over field names and numbers, which every line has.
      const pattern = new RegExp(`${storedInAnyCase(text)}(?![a-z]{0,12}":)(?<![^\\\\]":[\\d.]{1,24})`, 'i');
      this.#add(pattern, (entry) => mentions(entry, text.toLowerCase()));
    }
    if (host) {
      const rule = canonicalHost(host);
      const pattern = rule.startsWith('*.') ? stored(rule.slice(2)) : stored(`//${rule}`);
      this.#add(new RegExp(`${pattern}\\.?[:/"]`), ({ url }) => covers(rule, hostOf(url ?? '') ?? ''));
    }
    if (agent) {
      const pattern = new RegExp(`"(?:id|app)":"${stored(agent)}"`);
      this.#add(pattern, (entry) => entry.agent.id === agent || entry.agent.app === agent);
    }
    if (onlyAgent) this.#add(new RegExp(`"${stored(onlyAgent)}"`), (entry) => entry.agent.id === onlyAgent);
  }

  /** Takes one line or many, as Latin-1. */
  mayMatch(lines: string): boolean {
    return this.#patterns.every((pattern) => pattern.test(lines));
  }

  /** The entry on a line that was read as Latin-1, if it is whole and matches. */
  match(line: string): AuditEntry | undefined {
    const time = line.slice(TIME_START, TIME_END);
    if (time < this.since || time > this.until || !this.mayMatch(line)) return undefined;
    const entry = parseLine(line);
    return entry && this.#tests.every((test) => test(entry)) ? entry : undefined;
  }

  #add(pattern: RegExp, test: (entry: AuditEntry) => boolean): void {
    this.#patterns.push(pattern);
    this.#tests.push(test);
  }
}
