import type { Rectangle } from 'electron';

const WIDTH = 420;
const MAX_HEIGHT = 720;
const GAP = 6;

/** Under the icon, or above it on a bottom panel, and always inside the work area. Without an icon, top right. */
export function placePopover(workArea: Rectangle, icon: Rectangle | undefined, contentHeight: number): Rectangle {
  const height = Math.min(contentHeight, MAX_HEIGHT, workArea.height - 2 * GAP);
  const rightmost = workArea.x + workArea.width - WIDTH - GAP;
  const centred = icon ? Math.round(icon.x + (icon.width - WIDTH) / 2) : rightmost;
  const isAtBottom = icon !== undefined && icon.y > workArea.y + workArea.height / 2;
  return {
    x: Math.max(workArea.x + GAP, Math.min(centred, rightmost)),
    y: isAtBottom ? workArea.y + workArea.height - height - GAP : workArea.y + GAP,
    width: WIDTH,
    height,
  };
}
