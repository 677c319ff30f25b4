import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** Longer than it takes to stop a click that is already on its way. */
const SETTLE_MS = 500;

/**
 * An element marked `data-steady` ignores the pointer just after it has appeared or moved, so that a click meant for
 * what was there before does nothing. Scrolling is the person's own doing, and does not count.
 */
export function useSteadyTargets(scroller: RefObject<HTMLElement | null>, shown = true): void {
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!shown || !box) return;
    const placesByElement = new WeakMap<Element, number>();
    const settleMoved = () => {
      for (const element of box.querySelectorAll('[data-steady]')) {
        const place = box.scrollTop + element.getBoundingClientRect().top;
        const before = placesByElement.get(element) ?? Number.NEGATIVE_INFINITY;
        if (Math.abs(place - before) > 2) element.animate({ pointerEvents: ['none', 'none'] }, SETTLE_MS);
        placesByElement.set(element, place);
      }
    };
    const observer = new MutationObserver(settleMoved);
    observer.observe(box, { subtree: true, childList: true, characterData: true, attributeFilter: ['open'] });
    settleMoved();
    return () => observer.disconnect();
  }, [scroller, shown]);
}
