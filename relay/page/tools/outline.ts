import { controlRole, isField, quote, token } from './controls.ts';
import { isDrawing, placeOf } from './drawings.ts';
import { frameMark, refMark } from './ids.ts';
import { clip, FRAME, REF } from './marks.ts';
import { controlName, Names } from './names.ts';
import { oneLine, squash, TextWriter, tidy } from './text.ts';
import { contains, forEachChild, isVisible, openModal, pageRoot } from './tree.ts';

const MAX_NAME_LENGTH = 100;
const MAX_RUN_LENGTH = 400;
const MAX_LINE_LENGTH = 3000;
const LINE_PIECE = new RegExp(`\\S.{0,${MAX_LINE_LENGTH}}(?= |$)|\\S+`, 'gs');
/** A longer list is folded to its start, its end and what is in view, so the rest of the page is not crowded out. */
const MAX_UNFOLDED_ITEMS = 200;
const SHOWN_AT_START = 50;
const SHOWN_AT_END = 3;
const USABLE = 'a[href], button, input, select, textarea, iframe, [role=button]';
const LANDMARK_ROLES = /^(dialog|alertdialog|alert|menu|listbox|grid|tree|radiogroup)$/;
const LANDMARK_TAGS = new Set(['dialog', 'table', 'canvas', 'video']);

/** The visible text with each control in its place, as `[ref role "name" state]`. */
class OutlineWriter extends TextWriter {
  protected override readonly cellBreak = ' | ';
  readonly #names = new Names();
  /** Inside a field's label, whose words are already the field's name. */
  #inLabel = false;

  /** With `whole`, long texts and lists are not cut short. */
  constructor(readonly whole: boolean) {
    super();
  }

  protected override skips(element: Element, style: CSSStyleDeclaration): boolean {
    // Decoration, such as an editor's line numbers. Pages also mark things so that a person can still use.
    if (element.ariaHidden === 'true' && !element.matches(USABLE) && !element.querySelector(USABLE)) return true;
    return super.skips(element, style) && !element.matches('input, select, textarea');
  }

  protected override text(data: string, style: CSSStyleDeclaration): void {
    if (!this.#inLabel) super.text(this.whole ? data : clip(data, MAX_RUN_LENGTH), style);
  }

  protected override children(element: Element, style: CSSStyleDeclaration): void {
    const isLongList = element.childElementCount > MAX_UNFOLDED_ITEMS && element instanceof HTMLElement;
    if (isLongList && !this.whole) this.#foldedChildren(element, style);
    else super.children(element, style);
  }

  #foldedChildren(list: Element, style: CSSStyleDeclaration): void {
    const nodes: Node[] = [];
    forEachChild(list, (child) => nodes.push(child));
    const items = nodes.filter((node) => node instanceof Element && node.checkVisibility()) as Element[];
    const middle = items.length > MAX_UNFOLDED_ITEMS ? items.slice(SHOWN_AT_START, -SHOWN_AT_END) : [];
    const height = innerHeight;
    const folded = new Set<Node>(
      middle.filter((item) => {
        const { top, bottom } = item.getBoundingClientRect();
        return bottom < 0 || top > height;
      }),
    );
    let skipped = 0;
    for (const node of nodes) {
      if (folded.has(node)) skipped++;
      else if (node instanceof Element) {
        if (skipped > 0 && !node.checkVisibility()) continue;
        if (skipped > 0) this.parts.push(`\n(${skipped} more left out: use find, or read_page ${refMark(list)})\n`);
        skipped = 0;
        this.visit(node);
      } else if (node instanceof Text && skipped === 0) this.text(node.data, style);
    }
  }

  protected override frame(owner: Element, style: CSSStyleDeclaration): void {
    if (style.visibility !== 'visible' || owner.clientWidth <= 1) return;
    this.parts.push('\n', token(owner, 'frame', owner.getAttribute('title') ?? ''), '\n', frameMark(owner), '\n');
  }

  protected override content(element: Element, style: CSSStyleDeclaration): void {
    const isBareDrawing = isDrawing(element) && !element.hasAttribute('role') && !this.#names.given(element);
    const role = isBareDrawing ? undefined : controlRole(element, style);
    if (role && style.visibility === 'visible') this.#control(element, style, role);
    else if (element instanceof HTMLLabelElement && element.control) this.#label(element, element.control, style);
    else {
      const start = this.parts.length;
      if (!role) this.#landmark(element, style);
      const inside = this.parts.length;
      super.content(element, style);
      const isEmptyTable =
        element.localName === 'table' && !this.parts.slice(inside).some((part) => /[^\s|]/.test(part));
      if (isEmptyTable && !this.#names.given(element)) this.takeFrom(start);
    }
  }

  #control(element: Element, style: CSSStyleDeclaration, role: string): void {
    if (isField(element)) {
      this.parts.push(token(element, role, this.#names.ofField(element)));
      if (element.getAttribute('role') === 'combobox') super.content(element, style);
      return;
    }
    const start = this.parts.length;
    const wasInLabel = this.#inLabel;
    this.#inLabel = false;
    super.content(element, style);
    this.#inLabel = wasInLabel;
    const inner = this.takeFrom(start);
    const given = this.#names.given(element);
    if (inner.length > MAX_NAME_LENGTH * 4 || inner.includes(REF) || inner.includes(FRAME)) {
      // A handler or tab stop around other controls is mostly a container's, and of no use as a target.
      const isContainer = role === 'clickable' && !given && style.cursor !== 'pointer';
      this.parts.push(isContainer ? '' : `${token(element, role, given)} `, inner);
      return;
    }
    const text = oneLine(tidy(inner)).replace(/^#+ /, '');
    if (!text && role !== 'button' && isEmptyBox(element)) return;
    const name = controlName(element, given, text);
    if (!name && (role === 'clickable' || role === 'draggable') && element instanceof SVGElement) return;
    this.parts.push(token(element, role, name), text && !name.includes(text) ? ` ${text}` : '');
  }

  #label(label: HTMLLabelElement, control: Element, style: CSSStyleDeclaration): void {
    const isName = isField(control) && this.#names.labelOf(control) === label && !this.#names.given(control);
    const face = isName ? this.#names.faceOf(control) : undefined;
    if (face === label) this.parts.push(this.#names.describe(control));
    const wasInLabel = this.#inLabel;
    this.#inLabel = face !== undefined;
    this.children(label, style);
    this.#inLabel = wasInLabel;
  }

  #landmark(element: Element, style: CSSStyleDeclaration): void {
    const tag = element.localName;
    if (tag.length === 2 && /^h[1-6]$/.test(tag)) this.parts.push(`${'#'.repeat(Number(tag[1]))} `);
    else if (tag === 'img') {
      const alt = element.getAttribute('alt');
      if (alt && style.visibility === 'visible') this.parts.push(` ${this.#inLabel ? '' : squash(alt)} `);
    } else {
      const role = isDrawing(element) || LANDMARK_TAGS.has(tag) ? tag : element.getAttribute('role');
      if (!role || !(role === tag || LANDMARK_ROLES.test(role)) || style.visibility !== 'visible') return;
      if (isEmptyBox(element)) return;
      const name = this.#names.given(element);
      const detail = name ? quote(name) : isDrawing(element) ? placeOf(element) : '';
      this.parts.push(`[${refMark(element)} ${role}${detail && ` ${detail}`}]\n`);
    }
  }

  protected override finish(): string {
    return super
      .finish()
      .replace(/^(#+)\n/gm, '$1 ')
      .replaceAll('][', '] [');
  }
}

function isEmptyBox(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width === 0 || height === 0;
}

/** Results are cut between lines, so no line may be too long for one. */
function linesOf(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => (line.length > MAX_LINE_LENGTH ? (line.match(LINE_PIECE) ?? []) : line || []));
}

/** A part that is asked for by name is given whole. */
export function outlineLines(root?: Element, whole = root !== undefined): string[] {
  const write = (element: Element) => linesOf(new OutlineWriter(whole).write(element));
  const modal = root ? undefined : openModal();
  if (!modal) return write(root ?? pageRoot());
  // A dialog's menus and messages are often kept outside it.
  const popups = [...document.querySelectorAll('[role=listbox], [role=menu], [role=alert], [role=status]')];
  const parts = [modal, ...popups.filter((popup) => !contains(modal, popup) && isVisible(popup))];
  return [...parts.flatMap(write), '(for the page behind the dialog: read_page body)'];
}
