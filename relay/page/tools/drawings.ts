import { parentOf } from './tree.ts';

const MIN_SIZE = 200;

export function isDrawing(element: Element): boolean {
  const tag = element.localName;
  return (tag === 'svg' || tag === 'canvas') && Math.min(element.clientWidth, element.clientHeight) > MIN_SIZE;
}

/** The part of a drawing that is in view, for choosing a point on it. A frame does not know its own place. */
export function placeOf(drawing: Element): string {
  const boxes = [drawing.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let pane = parentOf(drawing); pane && pane !== document.body; pane = parentOf(pane)) {
    if (getComputedStyle(pane).overflow !== 'visible') boxes.push(pane.getBoundingClientRect());
  }
  const edges = (side: 'left' | 'top' | 'right' | 'bottom') => boxes.map((box) => Math.round(box[side]));
  const x = Math.max(...edges('left'));
  const y = Math.max(...edges('top'));
  const width = Math.min(...edges('right')) - x;
  const height = Math.min(...edges('bottom')) - y;
  if (width <= 0 || height <= 0) return 'out of view';
  return `${width}x${height}${window === top ? `, top left ${x},${y}` : ''}`;
}
