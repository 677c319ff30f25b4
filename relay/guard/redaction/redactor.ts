import { EventEmitter } from 'node:events';
import { Alarm } from '../alarm.ts';
import { HOUR } from '../durations.ts';
import { type Form, formsOf } from './forms.ts';
import { maskText, maskValue } from './mask.ts';
import { HEAD_LENGTH, Scanner } from './scanner.ts';

/** Anything shorter is not masked: it would match ordinary text everywhere. */
const MIN_SECRET_LENGTH = HEAD_LENGTH;
/** The most that a cookie holds. Of a longer secret, this much is masked. */
const MAX_SECRET_LENGTH = 4096;
const MAX_PER_SCOPE = 64;
/** Bounds the memory of all secrets together: a thousand passwords, or fewer long tokens. */
const MAX_WEIGHT = 65_536;
const LAPSE_MS = 12 * HOUR;

export interface Secret {
  value: string;
  /** The host that it came from. */
  scope: string;
  addedAt: number;
}

/** Masks known secrets, in their usual encodings, in whatever goes to an agent or a log. */
export class Redactor extends EventEmitter<{ change: [] }> {
  /** Oldest first. */
  #secrets: Secret[] = [];
  #formsByValue = new Map<string, Form[]>();
  #builtScanner?: Scanner;
  readonly #lapse = new Alarm(() => this.#keep(this.#secrets));

  get isEmpty(): boolean {
    return this.#secrets.length === 0;
  }

  /** `addedAt` is for bringing back what `entries` gave before a restart. */
  add(secret: string, scope: string, addedAt = Date.now()): void {
    if (secret.length < MIN_SECRET_LENGTH || secret.trim() === '') return;
    const value = secret.slice(0, MAX_SECRET_LENGTH);
    const others = this.#secrets.filter((old) => old.value !== value || old.scope !== scope);
    this.#keep(withinLimits([...others, { value, scope, addedAt }], scope));
  }

  remove(secret: string): void {
    const others = this.#secrets.filter(({ value }) => value !== secret.slice(0, MAX_SECRET_LENGTH));
    if (others.length < this.#secrets.length) this.#keep(others);
  }

  entries(): readonly Secret[] {
    return this.#secrets;
  }

  text(text: string): string {
    return this.isEmpty ? text : maskText(this.#scanner, text);
  }

  /** Masks the values in a JSON text and leaves its structure alone. Without a match it costs one scan. */
  json(json: string): string {
    if (this.isEmpty || this.#scanner.find(json, 1).length === 0) return json;
    const value: unknown = JSON.parse(json);
    const masked = this.value(value);
    return masked === value ? json : JSON.stringify(masked);
  }

  /** Like `json`, for parsed data, which it does not change in place. */
  value<Value>(value: Value): Value {
    return this.isEmpty ? value : (maskValue(this.#scanner, value) as Value);
  }

  close(): void {
    this.#lapse.clear();
  }

  get #scanner(): Scanner {
    if (!this.#builtScanner) {
      const known = this.#formsByValue;
      this.#formsByValue = new Map(this.#secrets.map(({ value }) => [value, known.get(value) ?? formsOf(value)]));
      this.#builtScanner = new Scanner([...this.#formsByValue.values()].flat());
    }
    return this.#builtScanner;
  }

  #keep(secrets: Secret[]): void {
    this.#secrets = secrets.filter(({ addedAt }) => addedAt + LAPSE_MS > Date.now());
    const values = new Set(this.#secrets.map(({ value }) => value));
    for (const value of this.#formsByValue.keys()) {
      if (values.has(value)) continue;
      this.#formsByValue.delete(value);
      this.#builtScanner = undefined;
    }
    if (values.size > this.#formsByValue.size) this.#builtScanner = undefined;
    this.#lapse.set(this.#secrets.map(({ addedAt }) => addedAt + LAPSE_MS));
    this.emit('change');
  }
}

/** A full scope gives up its own oldest secret. When all together are too much, the heaviest scope does. */
function withinLimits(secrets: Secret[], grown: string): Secret[] {
  const weightByScope = new Map<string, number>();
  for (const { scope, value } of secrets) {
    weightByScope.set(scope, (weightByScope.get(scope) ?? 0) + Math.max(value.length, 64));
  }
  const weights = [...weightByScope.values()];
  const isFull = secrets.filter(({ scope }) => scope === grown).length > MAX_PER_SCOPE;
  if (!isFull && weights.reduce((sum, weight) => sum + weight) <= MAX_WEIGHT) return secrets;
  const heaviest = Math.max(...weights);
  const oldest = secrets.findIndex(({ scope }) => (isFull ? scope === grown : weightByScope.get(scope) === heaviest));
  return withinLimits(secrets.toSpliced(oldest, 1), grown);
}
