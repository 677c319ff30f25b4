import { createHash } from 'node:crypto';
import type { AuditEntry } from '../../protocol/audit-entry.ts';
import { bareUrl } from '../../protocol/rules.ts';
import type { Redactor } from '../redaction/redactor.ts';

export type Action = Omit<AuditEntry, 'time' | 'scriptHash'>;

const MAX_SHORT_SCRIPT = 200;
const MAX_SCRIPT = 256 * 1024;
const MAX_FIELD = 2000;
const MAX_REMEMBERED_SCRIPTS = 50_000;

/** Whole URLs, and relative ones in quotes. A selector like `#save` is neither. */
const URL_IN_TEXT = /(?::\\?\/\\?\/|["'`](?:\.{0,2}\/|[?#](?=\w+=)))[^\s"'`<>]*/g;
/** What is left: a query on an address like `search?q=x`. It stops at brackets, so that it cannot swallow code. */
const QUERY_IN_TEXT = /\?(?<=[\w}/]\?)[\w%.[\]-]{1,100}=(?![=>])[\w%.~+=&,:/@#-]*/g;

function withBareUrls(text: string): string {
  return text
    .replace(URL_IN_TEXT, (url) => url.replace(/[?#].*/, '').replace(/^:\/\/[^/]*@/, '://'))
    .replace(QUERY_IN_TEXT, '');
}

const clip = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** Turns actions into the lines of one day's file. */
export class LineFormat {
  readonly #storedHashes = new Set<string>();
  #last = { url: '', bare: '' };

  constructor(
    readonly day: string,
    private readonly redactor: Redactor,
  ) {}

  line(time: string, action: Action): string {
    const { target, url, script } = action;
    const entry: AuditEntry = { time, ...action };
    // A refused call is recorded under whatever method name the agent sent.
    entry.via = clip(entry.via, MAX_FIELD);
    entry.action = clip(entry.action, MAX_FIELD);
    if (target !== undefined) entry.target = clip(this.#clean(target), MAX_FIELD);
    if (url !== undefined) entry.url = clip(this.redactor.text(this.#bare(url)), MAX_FIELD);
    if (script !== undefined) Object.assign(entry, { script: undefined }, this.#script(this.#clean(script)));
    return `${JSON.stringify(entry)}\n`;
  }

  /** Most actions are on the same page as the one before. */
  #bare(url: string): string {
    if (url !== this.#last.url) this.#last = { url, bare: bareUrl(url) };
    return this.#last.bare;
  }

  /** Redaction comes first, since cutting at a `?` could leave half of a secret that no longer matches. */
  #clean(text: string): string {
    return withBareUrls(this.redactor.text(text));
  }

  #script(script: string): Pick<AuditEntry, 'script' | 'scriptHash'> {
    if (script.length <= MAX_SHORT_SCRIPT) return { script };
    const scriptHash = createHash('sha256').update(script).digest('hex').slice(0, 16);
    if (this.#storedHashes.has(scriptHash)) return { scriptHash };
    if (this.#storedHashes.size >= MAX_REMEMBERED_SCRIPTS) this.#storedHashes.clear();
    this.#storedHashes.add(scriptHash);
    return { scriptHash, script: clip(script, MAX_SCRIPT) };
  }
}
