import { FRAME, REF } from './marks.ts';

const idsByElement = new WeakMap<Element, number>();
const elementsById: WeakRef<Element>[] = [];
export const frameIdsByOwner = new WeakMap<Element, string>();

/** An element keeps its id for as long as the document lives, and no other element ever gets it. */
export function idOf(element: Element): number {
  let id = idsByElement.get(element);
  if (id === undefined) {
    id = elementsById.push(new WeakRef(element)) - 1;
    idsByElement.set(element, id);
  }
  return id;
}

export class StaleElement extends Error {}

export function elementOf(id: number): Element {
  const element = elementsById[id]?.deref();
  if (!element?.isConnected) throw new StaleElement();
  return element;
}

export function refMark(element: Element): string {
  return REF + idOf(element) + REF;
}

export function frameMark(owner: Element): string {
  return FRAME + (frameIdsByOwner.get(owner) ?? '') + FRAME;
}
