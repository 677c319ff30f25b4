/** The page as it is drawn: through open shadow roots and slots, and without what a person cannot see. */

import { read } from '../fields.ts';

const NEVER_DRAWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'desc', 'defs', 'symbol']);
const DRAWN_BY_CHROME = new Set(['select', 'textarea', 'video', 'audio', 'canvas', 'iframe', 'progress', 'meter']);

export function childElements(element: Element): Element[] {
  return [...read(element, 'children')];
}

export function forEachChild(element: Element, visit: (child: Node) => void): void {
  const tag = element.localName;
  if (DRAWN_BY_CHROME.has(tag)) return;
  if (tag === 'details' && !element.hasAttribute('open')) {
    const summary = element.querySelector(':scope > summary');
    if (summary) visit(summary);
    return;
  }
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) for (const node of assigned) visit(node);
  else {
    const parent: Node = read(element, 'shadowRoot') ?? element;
    for (let child = read(parent, 'firstChild'); child; child = read(child, 'nextSibling')) visit(child);
  }
}

export function parentOf(node: Element | Text): Element | null {
  const parent = read(node, 'assignedSlot') ?? read(node, 'parentNode');
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function closest(start: Element | null, test: (element: Element) => boolean): Element | null {
  let element = start;
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function contains(ancestor: Element, element: Element | null): boolean {
  return closest(element, (candidate) => candidate === ancestor) !== null;
}

export function isSelector(text: string): boolean {
  return CSS.supports(`selector(:is(${text}))`);
}

export function isFrameOwner(element: Element): boolean {
  return element.localName === 'iframe' || element.localName === 'frame';
}

/** Whether an element hides all that it holds. Its ancestors are not looked at. */
export function hidesContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (NEVER_DRAWN.has(element.localName) || style.contentVisibility === 'hidden') return true;
  if (style.opacity === '0' && !isFadingIn(element, style)) return true;
  const clips = style.overflowY !== 'visible';
  const position = style.position;
  if (position === 'static' && !clips) return false;
  if (element === document.body || element === document.documentElement || style.display === 'contents') return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return !holdsOverlay(element);
  if (position === 'static') return false;
  return isClippedAway(style) || isOffPage(element, box);
}

/** Many pages keep content transparent until it is scrolled to. */
function isFadingIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.getAnimations().length > 0) return true;
  const waits = style.transitionDuration !== '0s' && style.position !== 'absolute' && style.position !== 'fixed';
  return waits && element.getBoundingClientRect().top > innerHeight;
}

/** A fixed child is not clipped by its parent's box. */
function holdsOverlay(element: Element): boolean {
  return childElements(element).some((child) => getComputedStyle(child).position === 'fixed');
}

function isClippedAway(style: CSSStyleDeclaration): boolean {
  return /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath);
}

/** Moved to where no scrolling reaches, as opposed to scrolled out of view. */
function isOffPage(element: Element, box: DOMRect): boolean {
  if (box.right >= 0 && box.bottom >= 0) return false;
  let { right, bottom } = box;
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) {
    right += parent.scrollLeft;
    bottom += parent.scrollTop;
  }
  return bottom < 0 || (right < 0 && document.dir !== 'rtl');
}

/** Whether the text directly inside an element can be read. */
export function showsText(style: CSSStyleDeclaration): boolean {
  if (style.visibility !== 'visible' || Number.parseFloat(style.fontSize) < 2) return false;
  const { color } = style;
  return color.startsWith('rgb(') || !color.endsWith(', 0)') || style.backgroundClip === 'text';
}

export function isVisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (style.display === 'contents') return childElements(element).some(isVisible);
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  // Styled boxes and editors often keep their real field transparent, on top of what is drawn.
  const start = element.matches('input, select, textarea') ? parentOf(element) : element;
  return !closest(start, (ancestor) => hidesContent(ancestor, getComputedStyle(ancestor)));
}

/** While a modal dialog is open, nothing outside it can be used. */
export function openModal(): Element | undefined {
  const modals = [...document.querySelectorAll('dialog:modal, [aria-modal="true"]')];
  return modals.findLast(isVisible);
}

export function pageRoot(): Element {
  return document.body ?? document.documentElement;
}
