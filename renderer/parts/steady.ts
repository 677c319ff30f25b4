import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useListener } from '../hooks.ts';

/** Longer than it takes to stop a click that is already on its way. */
const SETTLE_MS = 500;

/**
 * An element marked `data-steady` ignores the pointer just after it has appeared or moved on the screen, so that a
 * click meant for what was there before does nothing. Scrolling is the person's own doing, and does not count.
 */
export function useSteadyTargets(scroller: RefObject<HTMLElement | null>, shown = true): void {
  const placesByElement = useRef(new WeakMap<Element, number>());
  function settleMoved() {
    if (!shown) placesByElement.current = new WeakMap();
    if (!shown || !scroller.current) return;
    const origin = window.screenY + scroller.current.scrollTop;
    for (const element of scroller.current.querySelectorAll('[data-steady]')) {
      const place = origin + element.getBoundingClientRect().top;
      const before = placesByElement.current.get(element) ?? Number.NEGATIVE_INFINITY;
      if (Math.abs(place - before) > 2) element.animate({ pointerEvents: ['none', 'none'] }, SETTLE_MS);
      placesByElement.current.set(element, place);
    }
  }
  useLayoutEffect(settleMoved);
  useListener(window, 'resize', settleMoved);
}
