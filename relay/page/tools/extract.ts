import type { FieldSpec, Fields } from '../../protocol/tools/fetching.ts';
import { queryDeep } from '../fields.ts';
import { htmlOf } from './content.ts';
import { isChecked, isSecret } from './controls.ts';
import { FRAME_MARK } from './marks.ts';
import { lineOf, oneLine, visibleText } from './text.ts';
import { isSelector } from './tree.ts';

type Match = Node | string | number | boolean;

export class BadSelector extends Error {}

function byXPath(path: string, scope: Node): Match[] {
  const result = document.evaluate(path, scope);
  if (result.resultType === XPathResult.STRING_TYPE) return [result.stringValue];
  if (result.resultType === XPathResult.NUMBER_TYPE) return [result.numberValue];
  if (result.resultType === XPathResult.BOOLEAN_TYPE) return [result.booleanValue];
  const nodes: Node[] = [];
  for (let node = result.iterateNext(); node; node = result.iterateNext()) nodes.push(node);
  return nodes;
}

function select(selector: string | undefined, scope: Document | Element, name: string): Match[] {
  if (!selector) return [scope];
  const isXPath = /^(\.{0,2}\/|\.{1,2}$|\(|@|[a-z-]+\()/.test(selector);
  if (!isXPath && isSelector(selector)) return queryDeep(selector, scope);
  try {
    if (isXPath) return byXPath(selector, scope);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
  throw new BadSelector(name);
}

/** Each row as an object keyed by the column titles, or as a list where the table has none. */
function tableOf(table: Element): unknown[] {
  const rows = [...table.querySelectorAll('tr, [role=row]')].filter(
    (row) => row.checkVisibility() && (row.closest('table') === table.closest('table') || !table.closest('table')),
  );
  const grid: string[][] = rows.map(() => []);
  for (const [index, row] of rows.entries()) {
    let column = 0;
    for (const cell of row.children) {
      if (!cell.checkVisibility()) continue;
      while (grid[index]?.[column] !== undefined) column++;
      const { colSpan = 1, rowSpan = 1 } = cell as Partial<HTMLTableCellElement>;
      const text = lineOf(cell);
      for (const spanned of grid.slice(index, index + (rowSpan || rows.length))) {
        for (let step = 0; step < colSpan; step++) spanned[column + step] = text;
      }
      column += colSpan;
    }
  }
  const isHead = (row: Element) => row.matches('thead > *') || !row.querySelector('td, [role=cell], [role=gridcell]');
  const firstData = rows.findIndex((row) => !isHead(row));
  const heads = grid.splice(0, firstData < 0 ? rows.length : firstData);
  if (heads.length === 0) return grid;
  const titles: string[] = [];
  for (const column of (heads[0] as string[]).keys()) {
    const title = [...new Set(heads.map((head) => head[column]))].join(' ').trim() || `column ${column + 1}`;
    titles.push(titles.includes(title) ? `${title} ${column + 1}` : title);
  }
  return grid.map((cells) => Object.fromEntries(titles.map((title, column) => [title, cells[column] ?? null])));
}

function attributeOf(element: Element, name: string): string | null {
  if (name === 'html') return htmlOf(element);
  if (name === 'value' && isSecret(element)) return null;
  if (name === 'value' && element.matches('input, select, textarea')) return (element as HTMLInputElement).value;
  const value = element.getAttribute(name);
  return value !== null && (name === 'href' || name === 'src')
    ? (URL.parse(value, element.baseURI)?.href ?? value)
    : value;
}

function matchValue(match: Match, spec: FieldSpec, name: string): unknown {
  if (match instanceof Attr) return attributeOf(match.ownerElement as Element, match.name);
  if (!(match instanceof Node)) return match;
  const element = match instanceof Document ? match.documentElement : match;
  if (!(element instanceof Element)) return oneLine(element.textContent ?? '');
  if (spec.fields) return extract(spec.fields, element, `${name}.fields`);
  if (spec.table) return tableOf(element);
  if (spec.attr) return attributeOf(element, spec.attr);
  if (element.matches('[type=checkbox], [type=radio]')) return isChecked(element);
  if (element.matches('input, select, textarea')) return attributeOf(element, 'value');
  if (element.matches('meta')) return element.getAttribute('content');
  if (element.matches('title, script, option')) return element.textContent?.trim();
  return visibleText(element).replace(FRAME_MARK, '');
}

/** A field that matches nothing is null, or with `all` an empty list. */
export function extract(
  fields: Fields,
  scope: Document | Element = document,
  path = 'fields',
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([key, field]) => {
      const spec = typeof field === 'string' ? { selector: field } : field;
      const name = `${path}.${key}`;
      const matches = select(spec.selector, scope, name);
      if (spec.all) return [key, matches.map((match) => matchValue(match, spec, name))];
      return [key, matches[0] === undefined ? null : matchValue(matches[0], spec, name)];
    }),
  );
}
