/** A script of its own, sent only to pages that are asked for as Markdown. */
import { isProbablyReaderable, Readability } from '@mozilla/readability';
import TurndownService from 'turndown';
import type { ToMarkdown } from './content.ts';
import { FRAME, MARKDOWN_KEY } from './marks.ts';

const SURROUNDINGS = 'nav, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary]';
const MAX_SIBLINGS = 64;

const turndown = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
const tablesByPlaceholder = new Map<string, string>();

// Escaped, a secret would get past redaction, and a model reads the plain text better.
turndown.escape = (text) => text;
turndown.addRule('table', {
  filter: (node) => node.hasAttribute('data-table'),
  replacement: (_, node) => `\n\n${tablesByPlaceholder.get(node.textContent ?? '')}\n\n`,
});
turndown.addRule('bare pre', {
  filter: (node) => node.localName === 'pre' && node.firstChild?.nodeName !== 'CODE',
  replacement: (_, node) => `\n\n\`\`\`\n${node.textContent}\n\`\`\`\n\n`,
});

function cellsOf(row: HTMLTableRowElement): string[] {
  return [...row.cells].flatMap((cell) => {
    const text = cell.childElementCount > 0 ? turndown.turndown(cell) : (cell.textContent ?? '');
    return [text.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|'), ...Array<string>(cell.colSpan - 1).fill('')];
  });
}

/** Turndown has no tables, and its plug-ins take time by the square of the rows. */
function setTablesAside(root: Element): void {
  tablesByPlaceholder.clear();
  for (const table of root.querySelectorAll('table')) {
    if (table.querySelector('table, h1, h2, pre') || table.textContent?.includes(FRAME)) continue;
    const [head, ...body] = [...table.rows].map(cellsOf);
    if (!head) continue;
    const width = body.reduce((most, row) => Math.max(most, row.length), head.length);
    const titles = Array.from({ length: width }, (_, column) => head[column] ?? '');
    const lines = [titles, titles.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`);
    const placeholder = root.ownerDocument.createElement('p');
    placeholder.dataset.table = '';
    placeholder.textContent = String(tablesByPlaceholder.size);
    tablesByPlaceholder.set(placeholder.textContent, lines.join('\n'));
    table.replaceWith(table.caption ?? '', placeholder);
  }
}

/** Turndown copies all that it has written for each further sibling, so long runs of blocks are nested. */
function nestLongRuns(root: Element): void {
  for (const parent of [root, ...root.querySelectorAll('div, main, section, article')]) {
    if (parent.childElementCount <= MAX_SIBLINGS) continue;
    const nodes = [...parent.childNodes];
    parent.replaceChildren();
    let group: Element | undefined;
    for (const node of nodes) {
      const isBlock = /^(P|DIV|H\d|SECTION|ARTICLE)$/.test(node.nodeName);
      if (!group || (isBlock && group.childNodes.length >= MAX_SIBLINGS)) {
        group = parent.appendChild(root.ownerDocument.createElement('div'));
      }
      group.append(node);
    }
  }
}

/** A page's own landmarks are trusted first. Readability's guess is for prose, and would drop an app's tables. */
function mainContent(body: HTMLElement): HTMLElement {
  const main = body.querySelector<HTMLElement>('main, [role=main]');
  const root = main?.textContent?.trim() ? main : body;
  for (const element of root.querySelectorAll(`${SURROUNDINGS}, header, footer`)) {
    const belongsToContent =
      !element.matches(SURROUNDINGS) && (root === main || element.matches(':has(h1), article *'));
    if (!belongsToContent) element.remove();
  }
  if (root === main || body.querySelector('table') || body.textContent?.includes(FRAME)) return root;
  if (!isProbablyReaderable(body.ownerDocument)) return root;
  const reader = new Readability(body.ownerDocument.cloneNode(true) as Document, {
    serializer: (node) => node as HTMLElement,
    keepClasses: true,
    // Its second try sets innerHTML, which pages with Trusted Types forbid.
    charThreshold: 1,
  });
  const article = reader.parse()?.content;
  if (!article) return root;
  const heading = body.querySelector('h1');
  if (heading && !article.textContent?.includes(heading.textContent?.trim() ?? '')) article.prepend(heading);
  return article;
}

const toMarkdown: ToMarkdown = (copy, wholePage) => {
  const root = wholePage ? mainContent(copy) : copy;
  setTablesAside(root);
  nestLongRuns(root);
  return turndown.turndown(root);
};

Reflect.set(globalThis, Symbol.for(MARKDOWN_KEY), toMarkdown);
