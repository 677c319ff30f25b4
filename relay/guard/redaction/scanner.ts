import type { Form } from './forms.ts';

/** The scan looks at this many characters at a time, so it never finds a shorter form. */
export const HEAD_LENGTH = 4;

export interface Match {
  start: number;
  end: number;
  form: Form;
}

const roll = (head: number, code: number) => (head << 8) ^ code;
const slotOf = (head: number) => Math.imul(head, 0x9e3779b1) >>> 16;
const headOf = (text: string) => text.split('').reduce((head, unit) => roll(head, unit.charCodeAt(0)), 0);

/** Every way in which a form can begin. */
function beginnings(steps: Form['steps'], index = 0, prefix = ''): string[] {
  if (prefix.length >= HEAD_LENGTH) return [prefix.slice(0, HEAD_LENGTH)];
  return steps[index]?.flatMap((spelling) => beginnings(steps, index + 1, prefix + spelling)) ?? [];
}

/** Where the form ends if it starts here, else 0. It follows all readings at once, so it never backtracks. */
function endOf({ steps }: Form, text: string, start: number): number {
  let ends = [start];
  for (const spellings of steps) {
    const next: number[] = [];
    for (const at of ends) {
      const code = text.charCodeAt(at);
      for (const spelling of spellings) {
        if (spelling.charCodeAt(0) !== code || !text.startsWith(spelling, at)) continue;
        if (!next.includes(at + spelling.length)) next.push(at + spelling.length);
      }
    }
    if (next.length === 0) return 0;
    ends = next;
  }
  return Math.max(...ends);
}

/** Finds many forms in one pass, at a cost that hardly depends on how many there are. */
export class Scanner {
  readonly #slots = new Uint8Array(1 << 16);
  readonly #formsByHead = new Map<number, Form[]>();

  constructor(forms: Iterable<Form>) {
    for (const form of forms) {
      for (const head of new Set(beginnings(form.steps).map(headOf))) {
        this.#slots[slotOf(head)] = 1;
        const others = this.#formsByHead.get(head);
        if (others) others.push(form);
        else this.#formsByHead.set(head, [form]);
      }
    }
  }

  /** Matches by their start. They may overlap. */
  find(text: string, limit = Infinity): Match[] {
    const slots = this.#slots;
    const matches: Match[] = [];
    let head = 0;
    for (let index = 0; index < text.length; index++) {
      head = roll(head, text.charCodeAt(index));
      if (slots[slotOf(head)] === 0) continue;
      const forms = this.#formsByHead.get(head);
      const start = index + 1 - HEAD_LENGTH;
      if (!forms || start < 0) continue;
      for (const form of forms) {
        const end = endOf(form, text, start);
        if (end > 0 && matches.push({ start, end, form }) >= limit) return matches;
      }
    }
    return matches;
  }
}
