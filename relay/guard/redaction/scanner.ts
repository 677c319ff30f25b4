import type { Form } from './forms.ts';

/** The scan looks at this many characters at a time, so it never finds a shorter form. */
export const HEAD_LENGTH = 4;
/** This much of a long secret counts as a match: a preview cuts it short, and no text can make the scan crawl. */
const TELLING_STEPS = 64;

export interface Match {
  start: number;
  end: number;
  form: Form;
}

const roll = (head: number, code: number) => (head << 8) | (code & 0xff);
const slotOf = (head: number) => Math.imul(head, 0x9e3779b1) >>> 16;
const startsEscape = (character = '') => character === '\\' || character === '%' || character === '&';

function headAt(text: string, start: number): number {
  let head = 0;
  for (let index = start; index < start + HEAD_LENGTH; index++) head = roll(head, text.charCodeAt(index));
  return head;
}

/** Every way in which a form can begin. Each ends on a whole spelling, since all escapes start alike. */
function beginnings(steps: Form['steps'], index = 0, prefix = ''): string[] {
  if (prefix.length >= HEAD_LENGTH) return [prefix];
  return steps[index]?.flatMap((spelling) => beginnings(steps, index + 1, prefix + spelling)) ?? [];
}

/** Where the form ends if it starts here, else 0. It follows all readings at once, so it never backtracks. */
function endOf({ steps }: Form, text: string, start: number): number {
  let ends = [start];
  for (let index = 0; index < steps.length; index++) {
    const spellings = steps[index] ?? [];
    const [first = 0] = ends;
    if (ends.length === 1 && text[first] === spellings[0] && !startsEscape(text[first])) {
      ends[0] = first + 1;
      continue;
    }
    const next: number[] = [];
    for (const at of ends) {
      const code = text.charCodeAt(at);
      for (const spelling of spellings) {
        if (spelling.charCodeAt(0) !== code || !text.startsWith(spelling, at)) continue;
        if (!next.includes(at + spelling.length)) next.push(at + spelling.length);
      }
    }
    if (next.length === 0) return index < TELLING_STEPS ? 0 : Math.max(...ends);
    ends = next;
  }
  return Math.max(...ends);
}

/** The next place from `start` on whose head has its slot set, or -1. Nearly all time is spent here. */
function nextCandidate(slots: Uint8Array, text: string, start: number): number {
  const { length } = text;
  let head = headAt(text, start) >>> 8;
  for (let last = start + HEAD_LENGTH - 1; last < length; last++) {
    head = roll(head, text.charCodeAt(last));
    if (slots[slotOf(head)] !== 0) return last + 1 - HEAD_LENGTH;
  }
  return -1;
}

function addTo<Key, Item>(itemsByKey: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = itemsByKey.get(key);
  if (!items) itemsByKey.set(key, [item]);
  else if (!items.includes(item)) items.push(item);
}

/** Finds many forms in one pass, at a cost that hardly depends on how many there are. */
export class Scanner {
  readonly #slots = new Uint8Array(1 << 16);
  readonly #lengthsByHead = new Map<number, number[]>();
  readonly #formsByBeginning = new Map<string, Form[]>();

  constructor(forms: Iterable<Form>) {
    for (const form of forms) {
      for (const beginning of beginnings(form.steps)) {
        const head = headAt(beginning, 0);
        this.#slots[slotOf(head)] = 1;
        addTo(this.#lengthsByHead, head, beginning.length);
        addTo(this.#formsByBeginning, beginning, form);
      }
    }
  }

  /** Matches by their start. Those of different forms may overlap. */
  find(text: string, limit = Infinity): Match[] {
    const matches: Match[] = [];
    let endByForm: Map<Form, number> | undefined;
    for (
      let start = nextCandidate(this.#slots, text, 0);
      start >= 0;
      start = nextCandidate(this.#slots, text, start + 1)
    ) {
      for (const length of this.#lengthsByHead.get(headAt(text, start)) ?? []) {
        for (const form of this.#formsByBeginning.get(text.slice(start, start + length)) ?? []) {
          const end = start < (endByForm?.get(form) ?? 0) ? 0 : endOf(form, text, start);
          if (end === 0) continue;
          if (matches.push({ start, end, form }) >= limit) return matches;
          endByForm = (endByForm ?? new Map()).set(form, end);
        }
      }
    }
    return matches;
  }
}
