import { frameMark } from './ids.ts';
import { forEachChild, hidesContent, isFrameOwner, showsText } from './tree.ts';

/** Stand-ins for white space that must outlast the tidying in `finish`. */
const KEPT_SPACE = '\u0003';
const KEPT_BREAK = '\u0004';
const KEPT_TAB = '\u0005';
const KEPT: Record<string, string> = { ' ': KEPT_SPACE, '\n': KEPT_BREAK, '\t': KEPT_TAB };
const MAX_ROW_LENGTH = 1000;

export function squash(text: string): string {
  return text.replace(/[\p{Cc} \u00a0]+/gu, ' ');
}

/** Walks what is drawn and writes its text, a line for each block and for each table row. */
export class TextWriter {
  protected parts: string[] = [];
  protected readonly cellBreak: string = KEPT_TAB;

  write(root: Element): string {
    this.visit(root);
    return this.finish();
  }

  protected visit(element: Element): void {
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === 'none' || this.skips(element, style)) return;
    if (display === 'table-row') this.#row(element, style);
    else if (display === 'table-cell') {
      if (element.previousElementSibling) this.parts.push(this.cellBreak);
      this.content(element, style);
    } else {
      const edge = edgeOf(element, display);
      this.parts.push(edge);
      this.content(element, style);
      this.parts.push(edge);
    }
  }

  protected skips(element: Element, style: CSSStyleDeclaration): boolean {
    return hidesContent(element, style);
  }

  protected content(element: Element, style: CSSStyleDeclaration): void {
    if (isFrameOwner(element)) this.frame(element, style);
    else this.children(element, style);
  }

  protected frame(owner: Element, style: CSSStyleDeclaration): void {
    if (style.visibility === 'visible' && owner.clientWidth > 1) this.parts.push('\n', frameMark(owner), '\n');
  }

  protected children(element: Element, style: CSSStyleDeclaration): void {
    forEachChild(element, (child) => {
      if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element);
      else if (child.nodeType === Node.TEXT_NODE) this.text((child as Text).data, style);
    });
  }

  protected text(data: string, style: CSSStyleDeclaration): void {
    if (!showsText(style)) return;
    const spaced = /[\n\t]| {2}|^ /.test(data) && style.whiteSpaceCollapse !== 'collapse';
    this.parts.push(spaced ? data.replace(/[\p{Cc} ]/gu, (space) => KEPT[space] ?? '') : squash(data));
  }

  /** Takes back what was written since `start`. */
  protected takeFrom(start: number): string {
    return this.parts.splice(start).join('');
  }

  #row(row: Element, style: CSSStyleDeclaration): void {
    const start = this.parts.length;
    this.content(row, style);
    const cells = this.takeFrom(start);
    // A long row lays out a page, and its blocks are better left on lines of their own.
    const isData = cells.length < MAX_ROW_LENGTH && !row.querySelector('table, iframe');
    this.parts.push('\n', isData ? cells.replaceAll('\n', ' ') : cells, '\n');
  }

  protected finish(): string {
    return tidy(this.parts.join(''));
  }
}

function edgeOf(element: Element, display: string): string {
  if (display === 'inline' || display === 'contents' || display === 'ruby') {
    return element.localName === 'br' ? '\n' : '';
  }
  return display.startsWith('inline') || display === 'math' ? ' ' : '\n';
}

const AROUND_TAB = new RegExp(` ?${KEPT_TAB} ?`, 'g');

export function tidy(text: string): string {
  return text
    .replace(/[ \n]{2,}/g, (gap) => (gap.includes('\n') ? '\n' : ' '))
    .trim()
    .replace(AROUND_TAB, '\t')
    .replaceAll(KEPT_SPACE, ' ')
    .replaceAll(KEPT_BREAK, '\n');
}

export function visibleText(root: Element): string {
  return new TextWriter().write(root);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** An element's visible text on one line, without the marks of its frames. */
export function lineOf(element: Element): string {
  return squash(visibleText(element)).trim();
}
