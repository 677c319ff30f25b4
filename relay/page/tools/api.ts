/** What the relay can ask of a document. Arguments and results are JSON, and elements go by their ids. */
import type { Fields } from '../../protocol/tools/fetching.ts';
import { queryDeep } from '../fields.ts';
import { activity, nextFrame } from './activity.ts';
import { aim, aimThroughFrame, elementAt, endWatch, type Intent, type Point, throughFrame, watchPress } from './aim.ts';
import { changes, excerpt, outlineOf } from './changes.ts';
import { content, type Mode } from './content.ts';
import { BadSelector, extract } from './extract.ts';
import { checkTyped, fieldInfo, fileInput, focus, isMac, optionOf, selectOptions, setPicker } from './fields.ts';
import { find } from './find.ts';
import { elementOf, frameIdsByOwner, idOf } from './ids.ts';
import { locate } from './locate.ts';
import { REF } from './marks.ts';
import { type Direction, scroll } from './scrolling.ts';
import { oneLine, squash, visibleText } from './text.ts';
import { isSelector, isVisible, pageRoot } from './tree.ts';

type Id = number;

const optional = (id: Id | null) => (id === null ? undefined : elementOf(id));

export const api = {
  about: () => ({ title: squash(document.title) }),
  isMac,
  nextFrame,
  /** `after` says what may have set the page going: only a page with scripts needs a frame after loading. */
  activity: async (after: 'input' | 'load' | 'nothing') => {
    if (after === 'input' || (after === 'load' && document.scripts.length > 0)) await nextFrame();
    return activity();
  },

  outline: (root: Id | null, options: { controls?: boolean; skip: number; length: number }) => {
    const lines = outlineOf(optional(root), options.skip > 0);
    const kept = options.controls ? lines.filter((line) => line.includes(REF) || /^[#\p{Cc}]/u.test(line)) : lines;
    return excerpt(kept, options.length, options.skip);
  },
  changes,
  find,
  content: (root: Id | null, mode: Mode) => content(optional(root), mode),
  extract: (fields: Fields) => {
    try {
      return { data: extract(fields) };
    } catch (error) {
      if (error instanceof BadSelector) return { badField: error.message };
      throw error;
    }
  },
  showsText: (text: string) => oneLine(visibleText(pageRoot())).toLowerCase().includes(oneLine(text).toLowerCase()),
  showsSelector: (selector: string) => isSelector(selector) && queryDeep(selector).some(isVisible),

  locate,
  isVisible: (id: Id) => isVisible(elementOf(id)),
  idAt: (point: Point) => {
    const element = elementAt(point);
    return element && idOf(element);
  },
  aim: (id: Id, intent: Intent) => {
    const result = aim(elementOf(id), intent);
    if (intent === 'press' && 'x' in result) watchPress(elementOf(id));
    return result;
  },
  endWatch,
  isHovered: (id: Id) => document.documentElement.matches(':hover') && elementOf(id).isConnected,
  aimThroughFrame: (owner: Id, point: Point) => aimThroughFrame(elementOf(owner), point),
  throughFrame: (owner: Id, point: Point) => throughFrame(elementOf(owner), point),
  origin: (id: Id): Point => {
    const { x, y } = elementOf(id).getBoundingClientRect();
    return { x, y };
  },
  corners: (id: Id): [Point, Point] => {
    elementOf(id).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { left, top, right, bottom } = elementOf(id).getBoundingClientRect();
    return [
      { x: left, y: top },
      { x: right, y: bottom },
    ];
  },
  scroll: (start: Id | null, to: Direction | null) => scroll(optional(start), to ?? undefined),

  fieldInfo: (id: Id) => fieldInfo(elementOf(id)),
  focus: (id: Id, selection: 'all' | 'end' | null) => focus(elementOf(id), selection ?? undefined),
  blur: (id: Id) => (elementOf(id) as HTMLElement).blur(),
  fileInput: (id: Id) => fileInput(elementOf(id)),
  checkTyped: (id: Id, text: string, appended: boolean) => checkTyped(elementOf(id), text, appended),
  setPicker: (id: Id, value: string) => setPicker(elementOf(id), value),
  selectOptions: (id: Id, wanted: string[]) => selectOptions(elementOf(id), wanted),
  optionOf: (id: Id, wanted: string) => optionOf(elementOf(id), wanted),
};

export type PageApi = typeof api;

/** For calls that pass or return an element itself. */
export const handles = {
  elementOf,
  adoptFrame: (owner: Element, frameId: string): Id => {
    frameIdsByOwner.set(owner, frameId);
    return idOf(owner);
  },
};
