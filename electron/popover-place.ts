import type { Rectangle } from 'electron';

const WIDTH = 420;
const MAX_HEIGHT = 720;
const GAP = 6;

/** Under the icon and inside the work area, or without an icon at the top right. It only ever grows downwards. */
export function placePopover(workArea: Rectangle, icon: Rectangle | undefined, contentHeight: number): Rectangle {
  const height = Math.min(contentHeight, MAX_HEIGHT, workArea.height - 2 * GAP);
  const rightmost = workArea.x + workArea.width - WIDTH - GAP;
  const centred = icon ? Math.round(icon.x + (icon.width - WIDTH) / 2) : rightmost;
  return {
    x: Math.max(workArea.x + GAP, Math.min(centred, rightmost)),
    y: workArea.y + GAP,
    width: WIDTH,
    height,
  };
}
