import type { Point } from '../page/tools/aim.ts';
import type { Found } from '../page/tools/find.ts';
import type { Purpose } from '../page/tools/locate.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Visit } from './call.ts';
import { Gone, ifGone } from './document.ts';
import { fenced } from './output.ts';
import type { PageElement } from './refs.ts';
import { breathe } from './settle.ts';

/** How long a target may take to appear, and to become usable. */
export const TARGET_WAIT_MS = 3000;
const HINT_LENGTH = 600;
const REF = /^(?:@|\[?ref=|\[)?e(\d+)(?:\]| .*\])?$/;
const POINT = /^(\d{1,5}(?:\.\d+)?), ?(\d{1,5}(?:\.\d+)?)$/;

export interface Target extends PageElement {
  /** As the agent named it. */
  name: string;
  /** Set when the agent gave a point. */
  point?: Point;
}

/** Why a target cannot be used yet. It is the page's text. */
export class Obstacle {
  constructor(
    readonly target: Target,
    readonly reason: string,
  ) {}

  toError(visit: Visit) {
    return toolErrors.notActionable(this.target.name, fenced(visit.render(this.target.document, `It ${this.reason}`)));
  }
}

export function refIn(name: string): number | undefined {
  const digits = REF.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function byRef(visit: Visit, name: string, ref: number): Target {
  const element = visit.call.workspace.refs.find(ref);
  if (!element?.document.frame.visible) throw toolErrors.staleRef(`e${ref}`);
  if (element.document.tab !== visit.tab) throw toolErrors.refOfOtherTab(`e${ref}`, element.document.tab.id);
  return { ...element, name };
}

/** Every frame's best matches for a label or selector, of the best kind that any frame has. */
export async function matchesOf(visit: Visit, name: string, purpose: Purpose) {
  const answers = await visit.page.ask(await visit.documents(), (document) => document.call('locate', name, purpose));
  const found = answers.flatMap(({ document, answer }) => (answer ? [{ document, ...answer }] : []));
  const best = Math.min(...found.map(({ rank }) => rank));
  return found.filter(({ rank }) => rank === best);
}

async function locateOnce(visit: Visit, name: string, purpose: Purpose): Promise<Target | undefined> {
  const ref = refIn(name);
  if (ref !== undefined) return byRef(visit, name, ref);
  const matches = await matchesOf(visit, name, purpose);
  const count = matches.reduce((sum, match) => sum + match.count, 0);
  if (count > 1) {
    const candidates = matches.flatMap(({ document, elements }) =>
      elements.map(({ description, context }) => visit.render(document, description) + (context && ` in: ${context}`)),
    );
    throw toolErrors.ambiguous(name, count, fenced(candidates.slice(0, 10).join('\n')));
  }
  const [match] = matches;
  if (match?.elements[0]) return { document: match.document, id: match.elements[0].id, name };
  // "1,200" may be a label too, so it is a point only when nothing has that name.
  const [, x, y] = POINT.exec(name) ?? [];
  if (x === undefined) return undefined;
  const point = { x: Number(x), y: Number(y) };
  const document = await visit.main();
  const id = await document.call('idAt', point);
  if (id === null) throw toolErrors.badField('target', `${name} is outside the viewport. Scroll first`);
  return { document, id, name, point };
}

/** The outline's lines that best match a query, in all frames. */
export async function search(visit: Visit, query: string, length: number): Promise<Found> {
  const answers = await visit.page.ask(await visit.documents(), (document) => document.call('find', query, length));
  const score = Math.max(...answers.map(({ answer }) => answer.score));
  const best = answers.filter(({ answer }) => answer.score === score);
  return {
    score,
    lines: best.flatMap(({ document, answer }) => answer.lines.map((line) => visit.render(document, line))),
    more: best.reduce((sum, { answer }) => sum + answer.more, 0),
  };
}

/**
 * Finds a target and hands it to `use`, again and again for a while as long as it is missing or `use` meets an
 * obstacle. So `use` must return an obstacle, or find its element gone, only before it has changed anything.
 */
export async function withTarget<Result>(
  visit: Visit,
  name: string,
  purpose: Purpose,
  use: (target: Target) => Promise<Result | Obstacle>,
): Promise<Result> {
  const deadline = Date.now() + TARGET_WAIT_MS;
  for (;;) {
    const lookedAt = Date.now();
    let obstacle: Obstacle | undefined;
    try {
      const target = await locateOnce(visit, name, purpose);
      if (target) {
        await visit.check(visit.call.access, target.document.frame);
        const result = await use(target);
        if (!(result instanceof Obstacle)) return result;
        obstacle = result;
      }
    } catch (error) {
      ifGone(error);
      if (refIn(name) !== undefined) throw toolErrors.staleRef(`e${refIn(name)}`);
    }
    if (lookedAt > deadline) throw obstacle?.toError(visit) ?? (await noMatch(visit, name));
    await (await visit.main()).call('nextFrame').catch(ifGone);
    await breathe(lookedAt);
    await visit.check('read');
  }
}

async function noMatch(visit: Visit, name: string) {
  const closest = (await search(visit, name, HINT_LENGTH).catch(ifGone))?.lines.slice(0, 5) ?? [];
  return toolErrors.noMatch(name, closest.length > 0 ? fenced(closest.join('\n')) : '');
}

/** For the part of an action that follows its first input, and so must not be tried again. */
export async function onceOnly<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof Gone ? toolErrors.frameChanged() : error;
  }
}
