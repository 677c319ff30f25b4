import { REF_MARK } from '../page/tools/marks.ts';
import type { PageDocument } from './document.ts';

export interface PageElement {
  document: PageDocument;
  id: number;
}

/** The refs that one agent has been shown, in all its tabs. No number is given out twice. */
export class Refs {
  readonly #elementsByRef = new Map<number, PageElement>();
  readonly #documents = new Set<PageDocument>();

  constructor(private next: number) {}

  /** Turns the marks in a document's text into refs. */
  render(document: PageDocument, text: string): string {
    return text.replace(REF_MARK, (_, id) => `e${this.#refOf(document, Number(id))}`);
  }

  find(ref: number): PageElement | undefined {
    const element = this.#elementsByRef.get(ref);
    return element?.document.isGone ? undefined : element;
  }

  #refOf(document: PageDocument, id: number): number {
    let ref = document.refsById.get(id);
    if (ref !== undefined) return ref;
    if (!this.#documents.has(document)) this.#forgetGone();
    this.#documents.add(document);
    ref = this.next++;
    document.refsById.set(id, ref);
    this.#elementsByRef.set(ref, { document, id });
    return ref;
  }

  #forgetGone(): void {
    for (const document of this.#documents) {
      if (!document.isGone) continue;
      this.#documents.delete(document);
      for (const ref of document.refsById.values()) this.#elementsByRef.delete(ref);
    }
  }
}
