import { FRAME, REF, REF_MARK } from './marks.ts';
import { outlineLines } from './outline.ts';

export interface Excerpt {
  lines: string[];
  /** How many lines follow those. */
  more: number;
}

export interface Changes {
  /** This document had not been looked at, or little is left of how it was, so `added` is its whole outline. */
  isWhole: boolean;
  added: Excerpt;
  removed: Excerpt;
}

const MAX_REMOVED_LENGTH = 100;
const BARE_TABLE = new RegExp(`^\\[${REF_MARK.source} table\\]$`);

let lastSeen: string[] | undefined;
let beingPaged: { root: Element | undefined; lines: string[] } | undefined;
const onceChanged = new MutationObserver(() => {
  beingPaged = undefined;
  onceChanged.disconnect();
});

/** The first `skip` lines, and after them as many as fit in `length`. */
export function excerpt(lines: string[], length: number, skip = 0): Excerpt {
  let count = Math.min(skip, lines.length);
  for (let used = 0; count < lines.length && used < length; count++) used += (lines[count] as string).length + 1;
  return { lines: lines.slice(0, count), more: lines.length - count };
}

/** The page's outline, which later changes are measured from. */
function look(): string[] {
  beingPaged = undefined;
  lastSeen = outlineLines();
  return lastSeen;
}

/** Going on through a long outline does not walk the page again, unless the page has changed. */
export function outlineOf(root: Element | undefined, isGoingOn: boolean): string[] {
  if (isGoingOn && beingPaged && beingPaged.root === root) return beingPaged.lines;
  const lines = root ? outlineLines(root) : look();
  beingPaged = { root, lines };
  onceChanged.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return lines;
}

/** The lines of `lines` that `others` lacks, counting repeats. */
export function without(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0;
  });
}

export function changes(length: number): Changes {
  const before = lastSeen;
  const now = look();
  const added = before ? without(now, before) : now;
  const removed = before ? without(before, now) : [];
  const isReordered = added.length + removed.length === 0 && now.some((line, index) => line !== before?.[index]);
  if (!before || isReordered || removed.length > 2 * (now.length - added.length) + 3) {
    return { isWhole: true, added: excerpt(now, length), removed: excerpt([], 0) };
  }
  return {
    isWhole: false,
    added: excerpt(withoutBareTables(added, now), length),
    removed: excerpt(stillGone(removed, added), MAX_REMOVED_LENGTH),
  };
}

/** A table that is drawn again has a new ref, which is no news unless its first row is new too. */
function withoutBareTables(added: string[], now: string[]): string[] {
  const firstRows = new Map(now.flatMap((line, index) => (BARE_TABLE.test(line) ? [[line, now[index + 1]]] : [])));
  return added.filter((line, index) => !firstRows.has(line) || firstRows.get(line) === added[index + 1]);
}

/** A control whose new state is shown needs no line for its old one, and what is gone needs no refs. */
function stillGone(removed: string[], added: string[]): string[] {
  const firstRef = (line: string) => line.split(REF, 2)[1];
  const shown = new Set(added.map(firstRef));
  const withoutRefs = (line: string) => line.replace(REF_MARK, '').replaceAll('[ ', '[');
  const gone = removed
    .filter((line) => !line.startsWith(FRAME) && !BARE_TABLE.test(line))
    .filter((line) => firstRef(line) === undefined || !shown.has(firstRef(line)))
    .map(withoutRefs);
  return without(gone, added.map(withoutRefs));
}
