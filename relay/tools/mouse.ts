import type { Intent, Point } from '../page/tools/aim.ts';
import type { CdpParams } from '../protocol/cdp.ts';
import { hasCode } from '../protocol/errors/relay-error.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Visit } from './call.ts';
import { ifGone, type PageDocument } from './document.ts';
import { isNavigating } from './settle.ts';
import { Obstacle, onceOnly, type Target } from './targets.ts';

type MouseEvent = CdpParams<'Input.dispatchMouseEvent'>;

export interface Click {
  how?: 'double' | 'right' | 'middle' | 'hover';
  modifiers?: number;
}

const BITS_BY_BUTTON = { left: 1, right: 2, middle: 4 };
const DRAG_STEPS = 4;
/** Pages take a shorter movement for a click. */
const DRAG_START_PIXELS = 8;

/** Sent together, so that they cost one round trip and no frame passes between them. */
async function send(visit: Visit, target: Target, events: MouseEvent[]): Promise<void> {
  await visit.check('act', target.document.frame);
  const sent = Promise.all(events.map((event) => visit.tab.root.send('Input.dispatchMouseEvent', event)));
  await sent.catch((error) => {
    // A click that closes its own popup gets no reply.
    if (!visit.tab.gone || !visit.tab.popups.opener) throw error;
  });
}

/** Carries a point out through the frames around it, to the tab's viewport. */
export async function toViewport(document: PageDocument, point: Point): Promise<Point> {
  const { parent } = document;
  return parent
    ? toViewport(parent, await parent.call('throughFrame', await parent.ownerOf(document.frame), point))
    : point;
}

/** Scrolls a target into view, and finds a point of the viewport at which nothing covers it. */
export async function aim(target: Target, intent: Intent): Promise<Point | Obstacle> {
  if (target.point) return target.point;
  let { document } = target;
  let result = await document.call('aim', target.id, intent);
  for (let { parent } = document; parent && 'x' in result; document = parent, { parent } = document) {
    result = await parent.call('aimThroughFrame', await parent.ownerOf(document.frame), result);
  }
  if ('x' in result) return { x: result.x, y: result.y };
  if (intent === 'press') await target.document.call('endWatch');
  return new Obstacle(target, result.obstacle);
}

function pressEvents(point: Point, { how, modifiers }: Click): MouseEvent[] {
  const button = how === 'right' || how === 'middle' ? how : 'left';
  return (how === 'double' ? [1, 2] : [1]).flatMap((clickCount): MouseEvent[] => [
    { type: 'mousePressed', ...point, button, buttons: BITS_BY_BUTTON[button], clickCount, modifiers, force: 0.5 },
    { type: 'mouseReleased', ...point, button, buttons: 0, clickCount, modifiers },
  ]);
}

/** Chrome routes input between processes by the last frame that it drew, which a scroll has put out of date. */
async function approach(visit: Visit, target: Target, intent: Intent): Promise<Point | Obstacle> {
  const first = await aim(target, intent);
  if (first instanceof Obstacle || target.document.frame.session === visit.tab.root) return first;
  await (await visit.main()).call('nextFrame');
  const point = await aim(target, intent);
  if (point instanceof Obstacle) return point;
  await send(visit, target, [{ type: 'mouseMoved', ...point }]);
  if (await target.document.call('isHovered', target.id)) return point;
  await target.document.call('endWatch');
  return new Obstacle(target, 'is in a frame that the pointer does not reach');
}

export async function click(visit: Visit, target: Target, options: Click = {}): Promise<Obstacle | undefined> {
  const point = await approach(visit, target, options.how === 'hover' ? 'point' : 'press');
  if (point instanceof Obstacle) return point;
  const move: MouseEvent = { type: 'mouseMoved', ...point, modifiers: options.modifiers };
  const presses = options.how === 'hover' ? [] : pressEvents(point, options);
  const sentAt = Date.now();
  await send(visit, target, [move, ...presses]).catch(async (error) => {
    if (!hasCode(error, 'INTERRUPTED') || presses.length !== 2) throw error;
    // A press can bring up a password manager's menu, which throws the debugger out before the release is answered.
    const { frame } = target.document;
    if (target.document.isGone || isNavigating(frame)) return;
    const pressed = await visit.tab.pages.watcher(frame, 'inputsSince', 'pointerdown', sentAt);
    if (!pressed?.count) throw error;
    // Without a press before it, a second release is no click.
    await send(visit, target, presses.slice(1));
  });
  return (await hasMissed(visit, target)) ? new Obstacle(target, 'keeps moving from under the pointer') : undefined;
}

async function hasMissed({ tab }: Visit, { document }: Target): Promise<boolean> {
  // Once its frame has begun to navigate, Chrome holds the question back. The press has evidently arrived then.
  const hasLeft = () =>
    tab.gone !== undefined || tab.isWithheld || isNavigating(document.frame) || isNavigating(tab.frames.main);
  if (hasLeft()) return false;
  const waiting = new AbortController();
  const left = tab.until(hasLeft, LIMITS.commandMs, waiting.signal).then(() => false);
  const answer = document.call('endWatch').catch((error) => (hasLeft() ? false : ifGone(error)));
  return (await Promise.race([answer, left]).finally(() => waiting.abort())) === true;
}

/** `destination` is asked once the button is down, since reaching the source may have scrolled it away. */
export async function drag(
  visit: Visit,
  source: Target,
  destination: (from: Point) => Promise<Point>,
): Promise<Obstacle | undefined> {
  const from = await approach(visit, source, 'point');
  if (from instanceof Obstacle) return from;
  const { root } = visit.tab;
  visit.page.dragged = undefined;
  // Otherwise a page's own drag and drop would start the desktop's, which takes the person's pointer.
  await root.send('Input.setInterceptDrags', { enabled: true });
  try {
    await onceOnly(carry(visit, source, from, destination));
  } catch (error) {
    await root.post('Input.cancelDragging');
    throw error;
  } finally {
    await root.post('Input.setInterceptDrags', { enabled: false });
  }
  return undefined;
}

async function carry(visit: Visit, source: Target, from: Point, destination: (from: Point) => Promise<Point>) {
  const { page, tab } = visit;
  const held = { button: 'left', buttons: 1, force: 0.5 } as const;
  const moveTo = (point: Point) => send(visit, source, [{ type: 'mouseMoved', ...point, ...held }]);
  await send(visit, source, [
    { type: 'mouseMoved', ...from },
    { type: 'mousePressed', ...from, ...held, clickCount: 1 },
  ]);
  await moveTo({ x: from.x + DRAG_START_PIXELS, y: from.y });
  const to = await destination(from);
  for (let step = 1; step <= DRAG_STEPS && !page.dragged; step++) {
    await moveTo({
      x: from.x + ((to.x - from.x) * step) / DRAG_STEPS,
      y: from.y + ((to.y - from.y) * step) / DRAG_STEPS,
    });
  }
  if (page.dragged) {
    const data = { ...page.dragged, files: undefined };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await visit.check('act');
      await tab.root.send('Input.dispatchDragEvent', { type, ...to, data });
    }
  }
  await send(visit, source, [{ type: 'mouseReleased', ...to, button: 'left', buttons: 0, clickCount: 1 }]);
}
