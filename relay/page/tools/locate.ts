import { queryDeep, shadowRootsIn } from '../fields.ts';
import { controlRole, FIELDS, isField } from './controls.ts';
import { idOf } from './ids.ts';
import { clip } from './marks.ts';
import { Names } from './names.ts';
import { lineOf, squash } from './text.ts';
import { closest, contains, isSelector, openModal, parentOf } from './tree.ts';

/** What the target is wanted for, which decides between a field, a button and a heading of the same name. */
export type Purpose = 'click' | 'drag' | 'fill' | 'upload' | 'read';

export interface Matches {
  /** Lower is better. Matches in different frames compete by it. */
  rank: number;
  /** At least this many. */
  count: number;
  /** The first few. */
  elements: { id: number; description: string; context: string }[];
}

const MAX_CANDIDATES = 10;
const MAX_COUNTED = 200;
const NAMED = `${FIELDS}, [aria-label], [aria-labelledby], [title], [alt], [name], a:has(svg), button:has(svg)`;
const GROUPS = 'fieldset, [role=radiogroup], [role=group]';

function loosely(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/^[\s*]+|[\s:*…]+$/g, '');
}

/** The elements around each piece of text that the label could begin with. Styles are costly, and not needed yet. */
function holdersOf(label: string): Set<Element> {
  const holders = new Set<Element>();
  const visited = new Set<Element>();
  for (const root of [document, ...shadowRootsIn(document)]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      const text = node.length < label.length + 500 && loosely(squash(node.data));
      if (!text || !label.startsWith(text)) continue;
      let holder = parentOf(node);
      for (let depth = 0; holder && depth < 8 && !visited.has(holder); depth++, holder = parentOf(holder)) {
        visited.add(holder);
        if (holder.childElementCount > 20 || (holder.textContent?.length ?? 0) > 4 * label.length + 500) break;
        holders.add(holder);
      }
    }
  }
  return holders;
}

function innermost(elements: Element[]): Element[] {
  const outer = new Set<Element>();
  for (const element of elements) {
    for (let parent = parentOf(element); parent && !outer.has(parent); parent = parentOf(parent)) outer.add(parent);
  }
  return elements.filter((element) => !outer.has(element));
}

/** The ways to read a target, best first. Each runs only if those before it found nothing. */
function readings(target: string, purpose: Purpose, names: Names, modal?: Element): (() => Element[])[] {
  const [, role, label = target] = /^([a-z-]+) "(.*)"$/.exec(target) ?? [];
  const exact = squash(label);
  const loose = loosely(exact);
  let holders: Element[] | undefined;
  let named: Element[] | undefined;
  const byText = () => {
    holders ??= [...holdersOf(loose)];
    return holders;
  };
  const controls = () => {
    if (named) return named;
    named = [];
    const candidates = [...new Set([...byText(), ...queryDeep(NAMED)])];
    for (const element of modal
      ? new Set([...candidates.filter((each) => contains(modal, each)), ...candidates])
      : candidates) {
      if (!element.checkVisibility() && !(element instanceof HTMLInputElement)) continue;
      const actual = controlRole(element);
      if (!actual || (role && role !== actual)) continue;
      if (names.all(element).some((name) => name && loosely(name) === loose)) named.push(element);
      if (named.length === MAX_COUNTED) break;
    }
    return named;
  };
  const suited = () => controls().filter((element) => suits(element, purpose));
  // A capital letter makes "Menu" or "Address" a label, though they are also the names of tags.
  const isCss = /^[^A-Z]/.test(target) && isSelector(target);
  const css = () => (isCss ? queryDeep(target) : []);
  const groups = () =>
    purpose !== 'fill' && purpose !== 'read'
      ? []
      : queryDeep(GROUPS).filter((group) => loosely(groupName(group, names)) === loose);
  return [
    () => (purpose === 'read' || /^[#.[]/.test(target) ? css() : []),
    () => suited().filter((element) => names.of(element) === exact),
    suited,
    groups,
    controls,
    css,
    () => innermost(byText().filter((element) => loosely(lineOf(element)) === loose)),
    () => queryDeep('[aria-label], [title], [alt]').filter((element) => loosely(names.of(element)) === loose),
  ];
}

function suits(element: Element, purpose: Purpose): boolean {
  if (purpose === 'fill') return isField(element);
  const role = controlRole(element) ?? '';
  return purpose === 'drag' ? role === 'draggable' : !/^(textbox|searchbox|password)$/.test(role);
}

function groupName(group: Element, names: Names): string {
  const legend = group.querySelector(':scope > legend');
  return names.given(group) || (legend ? lineOf(legend) : '');
}

/** Several elements that do the same: links to one address, or for filling, the radio buttons of one group. */
function areAlike(elements: Element[], purpose: Purpose): boolean {
  const keyOf = (element: Element) => {
    if (element instanceof HTMLAnchorElement) return /^https?:[^#]*$/.test(element.href) && element.href;
    return purpose === 'fill' && element instanceof HTMLInputElement && element.type === 'radio' && element.name;
  };
  const keys = new Set(elements.map(keyOf));
  return keys.size === 1 && Boolean([...keys][0]);
}

/** The text of the row or item around an element, which tells it from others of its name. */
function contextOf(element: Element): string {
  const own = element.textContent?.trim().length ?? 0;
  const around = closest(parentOf(element), (parent) => (parent.textContent?.trim().length ?? 0) > own);
  const item = element.closest('tr, [role=row]') ?? around;
  return item && (item.textContent?.length ?? 0) < 2000 ? clip(lineOf(item), 80) : '';
}

export function locate(target: string, purpose: Purpose): Matches | null {
  const names = new Names();
  const modal = openModal();
  const isUsable = (element: Element) =>
    (purpose === 'upload' && element.matches('input[type=file]')) || names.faceOf(element) !== undefined;
  for (const [rank, read] of readings(target, purpose, names, modal).entries()) {
    let found = read().filter(isUsable);
    const inModal = modal ? found.filter((element) => contains(modal, element)) : [];
    if (inModal.length > 0) found = inModal;
    if (found.length > 1 && rank !== 0) found = innermost(found);
    if (found.length === 0) continue;
    if (areAlike(found, purpose)) found = found.slice(0, 1);
    const elements = found.slice(0, MAX_CANDIDATES).map((element) => ({
      id: idOf(element),
      description: purpose === 'read' && found.length === 1 ? element.localName : names.describe(element),
      context: found.length > 1 ? contextOf(element) : '',
    }));
    return { rank, count: found.length, elements };
  }
  return null;
}
