const MOST_TYPED = 20_000;
const MOST_VALUES = 200;
/** Clients' own helper scripts are longer, and hold words like "password" that prove nothing. */
const LONGEST_SCRIPT = 10_000;
const JUST_NOW_MS = 2000;

/** The text that an agent has itself put into its pages, which there is no point in hiding from it. */
export class Supplied {
  #typed = '';
  #typedAt = Number.NEGATIVE_INFINITY;
  /** Recent scripts, and their arguments as JSON. */
  readonly #scripts: string[] = [];
  #nextScript = 0;

  /** `\b` takes a character back. */
  typed(text: string): void {
    this.#typed = text === '\b' ? this.#typed.slice(0, -1) : (this.#typed + text).slice(-MOST_TYPED);
    this.#typedAt = performance.now();
  }

  scripted(source: string): void {
    if (source.length <= LONGEST_SCRIPT) this.#scripts[this.#nextScript++ % MOST_VALUES] = source;
  }

  includes(value: string): boolean {
    if (this.#typed.includes(value)) return true;
    const literals = [JSON.stringify(value), `'${value}'`, `\`${value}\``];
    return this.#scripts.some((script) => literals.some((literal) => script.includes(literal)));
  }

  justTyped(key: string): boolean {
    return performance.now() - this.#typedAt < JUST_NOW_MS && this.#typed.endsWith(key);
  }
}
