import { closest } from './tree.ts';

export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom';

export interface ScrollPosition {
  moved: boolean;
  /** In pixels, along the axis of the scroll. */
  at: number;
  end: number;
}

/** A little of the last screen stays in view. */
const SCREEN_SHARE = 0.85;

function room(element: Element, sideways: boolean): number {
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

function scrolls(element: Element, sideways: boolean): boolean {
  if (room(element, sideways) < 2) return false;
  return /auto|scroll/.test(getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY']);
}

/** Apps often keep the page still and scroll a pane, so the largest pane stands in for a page that cannot move. */
export function scrollerFor(start: Element | undefined, sideways: boolean): Element {
  const page = document.scrollingElement ?? document.documentElement;
  if (start) return closest(start, (element) => scrolls(element, sideways)) ?? page;
  if (room(page, sideways) > 1) return page;
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const panes = [...document.querySelectorAll('*')].filter((element) => scrolls(element, sideways));
  return panes.sort((a, b) => area(b) - area(a))[0] ?? page;
}

export function scroll(start: Element | undefined, to: Direction | undefined): ScrollPosition {
  const sideways = to === 'left' || to === 'right';
  const scroller = scrollerFor(start, sideways);
  const position = () => Math.round(sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = position();
  if (start && !to) start.scrollIntoView({ block: 'center', behavior: 'instant' });
  else {
    const screen = SCREEN_SHARE * (sideways ? scroller.clientWidth : scroller.clientHeight);
    const whole = scroller.scrollHeight;
    const distance = { down: screen, right: screen, up: -screen, left: -screen, top: -whole, bottom: whole }[
      to ?? 'down'
    ];
    scroller.scrollBy({ [sideways ? 'left' : 'top']: distance, behavior: 'instant' });
  }
  return { moved: position() !== before, at: position(), end: room(scroller, sideways) };
}
