import { queryDeep } from '../fields.ts';
import { type Excerpt, excerpt } from './changes.ts';
import { elementOf } from './ids.ts';
import { clip, FRAME, REF, REF_MARK } from './marks.ts';
import { Names } from './names.ts';
import { outlineLines } from './outline.ts';
import { squash } from './text.ts';
import { isSelector, isVisible } from './tree.ts';

export interface Found extends Excerpt {
  /** The share of the query's words that each line holds. */
  score: number;
}

const MAX_LINE_LENGTH = 600;
const MAX_SELECTED = 100;
const TOKEN = new RegExp(`\\[${REF}(\\d+)${REF}[^\\]]*\\]`, 'g');

/** Adds where each control is and where each link leads. */
function annotate(line: string): string {
  return line.replace(TOKEN, (token, id) => {
    const element = elementOf(Number(id));
    const { x, y, width, height } = element.getBoundingClientRect();
    const point = window === top ? ` at ${Math.round(x + width / 2)},${Math.round(y + height / 2)}` : '';
    const href = element.getAttribute('href');
    return `${token}${href && href !== '#' ? ` ${clip(squash(href), 200)}` : ''}${point}`;
  });
}

/** The part of a long line that begins a few words before `word`. */
function around(line: string, word: string): string {
  if (line.length <= MAX_LINE_LENGTH || line.includes(REF)) return line;
  const start = line.lastIndexOf(' ', line.toLowerCase().indexOf(word) - MAX_LINE_LENGTH / 4);
  return (start > 0 ? '…' : '') + clip(line.slice(start + 1), MAX_LINE_LENGTH);
}

/** The outline's lines that hold the most words of `query`, and the elements that it selects as CSS. */
export function find(query: string, length: number): Found {
  const selected = /^[a-z#.[*:]/.test(query) && isSelector(query) ? queryDeep(query).filter(isVisible) : [];
  const names = new Names();
  const described = selected.slice(0, MAX_SELECTED).map((element) => names.describe(element));
  const isOnlyCss = selected.length > 0 && /[#.[>:]/.test(query);
  const { lines, score } = isOnlyCss ? { lines: [], score: 1 } : bestLines(query.toLowerCase());
  const shown = excerpt(score === 1 && lines.length > 0 ? lines : described.length > 0 ? described : lines, length);
  const unlisted = isOnlyCss ? selected.length - described.length : 0;
  return { lines: shown.lines.map(annotate), more: shown.more + unlisted, score: selected.length > 0 ? 1 : score };
}

function bestLines(query: string): { lines: string[]; score: number } {
  const words = query.replaceAll('"', '').trim().split(/\s+/);
  const scored = outlineLines(undefined, true)
    .filter((line) => !line.startsWith(FRAME))
    .map((line) => {
      const text = line.replace(REF_MARK, '').toLowerCase();
      return { line, isPhrase: text.includes(query), hits: words.filter((word) => text.includes(word)) };
    });
  const most = scored.reduce((best, { hits }) => Math.max(best, hits.length), 0);
  const best = most === 0 ? [] : scored.filter(({ hits }) => hits.length === most);
  const phrases = best.filter(({ isPhrase }) => isPhrase);
  const lines = (phrases.length > 0 ? phrases : best).map(({ line, hits }) => around(line, hits[0] as string));
  return { lines, score: most / words.length };
}
