import { isDisabled, quote } from './controls.ts';
import { Names } from './names.ts';
import { scrollerFor } from './scrolling.ts';
import { childElements, closest, contains, isVisible, parentOf } from './tree.ts';

export interface Point {
  x: number;
  y: number;
}

/** Where an element can be hit, in its frame's viewport, or why it cannot be. */
export type Aim = Point | { obstacle: string };

/** A press must reach an enabled element, a pointer any, and typing needs only the field to be in sight. */
export type Intent = 'press' | 'point' | 'type';

const MAX_TRIM_HEIGHT = 100;
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85].map((x) => ({ x, y })));
const ALIGNMENTS = ['center', 'end', 'start'] as const;

export function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/** Whether a click on `hit` is a click on `element`. */
function reaches(hit: Element | null, element: Element): boolean {
  if (contains(element, hit)) return true;
  if (closest(hit, (each) => each instanceof HTMLLabelElement && each.control === element)) return true;
  // Slotted text is reported as its host, and a label that lets the pointer through stands for what is under it.
  if (hit?.shadowRoot && contains(hit, element) && element.querySelector('slot')) return true;
  const parent = parentOf(element);
  if (!parent || getComputedStyle(element).pointerEvents !== 'none' || element.matches('a, button, input'))
    return false;
  return contains(closest(parent, (each) => getComputedStyle(each).pointerEvents !== 'none') ?? parent, hit);
}

/** Points of an element that lie inside the viewport, its middle first. */
function spotsOf(element: Element): Point[] {
  const boxes = [
    ...element.getClientRects(),
    ...childElements(element)
      .slice(0, 3)
      .flatMap((child) => [...child.getClientRects()]),
  ];
  return boxes.slice(0, 4).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width >= 1 && height >= 1 ? SPOTS.map(({ x, y }) => ({ x: left + x * width, y: top + y * height })) : [];
  });
}

export function aim(element: Element, intent: Intent): Aim {
  const names = new Names();
  const face = names.faceOf(element);
  if (!face) return { obstacle: 'is not visible' };
  if (intent !== 'point' && isDisabled(element)) return { obstacle: 'is disabled' };
  const label = names.labelOf(element);
  const faces = label && isVisible(label) ? [face, label] : [face];
  // Fields are often drawn with a placeholder or a picture of their value on top.
  const trim = intent === 'type' ? [parentOf(face), face.parentElement?.parentElement] : [];
  const isOpen = (hit: Element | null) =>
    reaches(hit, element) ||
    trim.some(
      (box) =>
        box &&
        box.clientHeight < MAX_TRIM_HEIGHT &&
        box !== document.body &&
        box !== document.documentElement &&
        contains(box, hit),
    );
  const freeSpot = () => faces.flatMap(spotsOf).find((spot) => isOpen(elementAt(spot)));
  const spot = freeSpot();
  if (spot) return spot;
  for (const block of ALIGNMENTS) {
    face.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    const spot = freeSpot();
    if (spot) return spot;
  }
  const [middle] = spotsOf(face);
  const cover = middle && elementAt(middle);
  return { obstacle: cover ? `is covered by ${names.describe(cover)}` : 'is outside the viewport' };
}

/** Turns a point in a frame into one in the document that holds the frame. */
export function throughFrame(owner: Element, point: Point): Point {
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const scale = box.width / ((owner as HTMLElement).offsetWidth || box.width);
  return {
    x: box.left + (owner.clientLeft + Number.parseFloat(style.paddingLeft) + point.x) * scale,
    y: box.top + (owner.clientTop + Number.parseFloat(style.paddingTop) + point.y) * scale,
  };
}

export function aimThroughFrame(owner: Element, inner: Point): Aim {
  const scrolls = [
    () => undefined,
    () => owner.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' }),
    // The frame may be taller than the viewport.
    () =>
      scrollerFor(owner, false).scrollBy({ top: throughFrame(owner, inner).y - innerHeight / 2, behavior: 'instant' }),
  ];
  for (const scroll of scrolls) {
    scroll();
    if (elementAt(throughFrame(owner, inner)) === owner) return throughFrame(owner, inner);
  }
  const cover = elementAt(throughFrame(owner, inner));
  return { obstacle: cover ? `is covered by ${quote(new Names().of(cover))}` : 'is outside the viewport' };
}

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const WATCH_MS = 5000;

let watch: { listening: AbortController; missed: boolean } | undefined;

/** The page may shift between aiming and pressing. If the press then lands elsewhere, the page never gets it. */
export function watchPress(element: Element): void {
  endWatch();
  const current = { listening: new AbortController(), missed: false };
  const signal = AbortSignal.any([current.listening.signal, AbortSignal.timeout(WATCH_MS)]);
  const check = (event: Event) => {
    if (!event.isTrusted) return;
    if (!current.missed && reaches(event.composedPath()[0] as Element, element)) return current.listening.abort();
    current.missed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal });
  watch = current;
}

/** Says whether the watched press missed. */
export function endWatch(): boolean {
  const ended = watch;
  watch = undefined;
  ended?.listening.abort();
  return ended?.missed ?? false;
}
