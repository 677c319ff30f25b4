import { queryDeep, shadowRootsIn } from '../fields.ts';
import { isSecret } from './controls.ts';
import { frameMark } from './ids.ts';
import { MARKDOWN_KEY } from './marks.ts';
import { visibleText } from './text.ts';
import { forEachChild, hidesContent, isFrameOwner, pageRoot, showsText } from './tree.ts';

export type Mode = 'text' | 'markdown' | 'html';
export type ToMarkdown = (copy: HTMLElement, wholePage: boolean) => string;

const KEPT_ATTRIBUTES = ['alt', 'title', 'class', 'id', 'role', 'start', 'colspan'];

/** The source of a JSON, plain text or XML response, which Chrome wraps in a page of its own. */
function rawSource(): string | undefined {
  const xml = document.getElementById('webkit-xml-viewer-source-xml');
  if (xml && document.contentType !== 'text/html') return xml.innerHTML;
  if (/html|svg/.test(document.contentType)) return undefined;
  if (document.contentType.endsWith('xml')) return new XMLSerializer().serializeToString(document);
  return document.querySelector('body > pre')?.textContent ?? '';
}

/** Copies what is drawn into a document of its own, where nothing loads and nothing runs. */
function copyVisible(element: Element, parent: Element): void {
  const style = getComputedStyle(element);
  if (style.display === 'none' || hidesContent(element, style)) return;
  const inert = parent.ownerDocument;
  const isKnown = element instanceof HTMLElement && /^[a-z\d]+$/.test(element.localName);
  const isWrapper = !isKnown || /^(span|div|slot|body|form|iframe|frame)$/.test(element.localName);
  const wrapper = /^(inline|contents)/.test(style.display) && !isFrameOwner(element) ? 'span' : 'div';
  const copy = parent.appendChild(inert.createElement(isWrapper ? wrapper : element.localName));
  if (element.hasAttributes()) {
    for (const name of KEPT_ATTRIBUTES) {
      const value = element.getAttribute(name);
      if (value) copy.setAttribute(name, value.replace(/\p{Cc}/gu, ' '));
    }
    if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href))
      copy.setAttribute('href', element.href);
    if (element instanceof HTMLImageElement && /^https?:/.test(element.src)) copy.setAttribute('src', element.src);
  }
  if (isFrameOwner(element) && element.clientWidth > 1) copy.append(frameMark(element));
  forEachChild(element, (child) => {
    if (child instanceof Element) copyVisible(child, copy);
    else if (child instanceof Text && showsText(style)) copy.append(child.data.replace(/[^\P{Cc}\n\t]/gu, ''));
  });
}

function markdown(root: Element | undefined): string {
  const { body } = document.implementation.createHTMLDocument(document.title);
  copyVisible(root ?? pageRoot(), body);
  const convert = Reflect.get(globalThis, Symbol.for(MARKDOWN_KEY)) as ToMarkdown;
  return convert(body, !root);
}

export function htmlOf(root: Element): string {
  const shell = document.implementation.createHTMLDocument().importNode(root, false);
  if (isSecret(root)) shell.removeAttribute('value');
  const closing = `</${root.localName}>`;
  if (!shell.outerHTML.endsWith(closing)) return shell.outerHTML;
  let inner = root.getHTML({ shadowRoots: shadowRootsIn(root) });
  // Some frameworks copy what is typed into the attribute.
  for (const field of queryDeep('input[value]', root).filter(isSecret)) {
    inner = inner.replaceAll(field.outerHTML, () => htmlOf(field));
  }
  return shell.outerHTML.slice(0, -closing.length) + inner + closing;
}

function html(root: Element | undefined): string {
  const frames = queryDeep('iframe, frame', root).map((owner) => `\n${frameMark(owner)}`);
  return htmlOf(root ?? document.documentElement).replace(/[^\P{Cc}\n\t]/gu, '') + frames.join('');
}

const WRITERS = { text: (root?: Element) => visibleText(root ?? pageRoot()), markdown, html };

export function content(root: Element | undefined, mode: Mode): string {
  const raw = root ? undefined : rawSource();
  if (raw !== undefined) return raw.replace(/[^\P{Cc}\n\r\t]/gu, '');
  if (root instanceof HTMLTextAreaElement && mode !== 'html') return root.value.replace(/[^\P{Cc}\n\t]/gu, '');
  return WRITERS[mode](root);
}
