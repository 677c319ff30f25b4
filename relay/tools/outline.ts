import type { Changes, Excerpt } from '../page/tools/changes.ts';
import { clip, FRAME, FRAME_MARK } from '../page/tools/marks.ts';
import type { Visit } from './call.ts';
import type { PageDocument } from './document.ts';
import type { PageElement } from './refs.ts';

/** In characters: what `read_page` gives at a time, and what an action gives unasked. */
export const PAGE_LENGTH = 24_000;
const REPORT_LENGTH = 8000;
const UNREAD_FRAME = '(not readable: its host is not granted, or it has not loaded)';

interface Line {
  document: PageDocument;
  text: string;
}

export interface View {
  /** Written by the page. */
  lines: string[];
  /** Ours. */
  notes: string[];
}

/** Puts each frame's lines where its parent has marked the place. `more` counts lines that no document sent. */
function weave(
  excerpts: Map<PageDocument, Excerpt>,
  document: PageDocument,
  depth = 0,
): { lines: Line[]; more: number } {
  const own = excerpts.get(document) ?? { lines: [], more: 0 };
  excerpts.delete(document);
  const indent = '  '.repeat(depth);
  let { more } = own;
  const lines = own.lines.flatMap((text): Line[] => {
    if (!text.includes(FRAME)) return [{ document, text: indent + text }];
    return text.split(FRAME_MARK).flatMap((piece, index) => {
      if (index % 2 === 0) return piece.trim() ? [{ document, text: indent + piece }] : [];
      const child = [...excerpts.keys()].find(({ frame }) => frame.id === piece);
      if (!child) return [{ document, text: `${indent}  ${UNREAD_FRAME}` }];
      const inner = weave(excerpts, child, depth + 1);
      more += inner.more;
      return inner.lines;
    });
  });
  return { lines, more };
}

/** Only the lines that are shown get refs, which keeps the numbers short. */
function show(visit: Visit, lines: Line[], skip: number, length: number): string[] {
  const shown: string[] = [];
  let used = 0;
  for (const { document, text } of lines.slice(skip)) {
    if (used >= length) break;
    used += text.length + 1;
    shown.push(clip(visit.redact(visit.render(document, text)), PAGE_LENGTH));
  }
  return shown;
}

export async function heading({ page, tab }: Visit, main: PageDocument): Promise<string> {
  const { title } = await main.call('about');
  const { url, response } = tab.frames.main;
  page.reportedUrl = url;
  const status = response && response.status >= 400 ? ` (HTTP ${response.status})` : '';
  return `${title && `${clip(title, 200)} | `}${url.startsWith('data:') ? 'data:' : url}${status}`;
}

export function hiddenFramesNote({ tab }: Visit): string[] {
  const hosts = tab.frames.hiddenHosts();
  return hosts.length > 0
    ? [`Frames from ${hosts.slice(0, 10).join(', ')} are hidden until the person allows that host.`]
    : [];
}

export interface OutlineOptions {
  root?: PageElement;
  controls?: boolean;
  offset?: number;
  length?: number;
}

export async function outline(visit: Visit, options: OutlineOptions = {}): Promise<View> {
  const { root, controls, offset: skip = 0, length = REPORT_LENGTH } = options;
  const top = root?.document ?? (await visit.main());
  const read = async () =>
    visit.page.ask(await visit.page.documentsFrom(top), (document) =>
      document.call('outline', document === top ? (root?.id ?? null) : null, { controls, skip, length }),
    );
  const [answers, title] = await Promise.all([read(), root || skip > 0 ? undefined : heading(visit, top)]);
  if (!root) top.wasSeen = true;
  const { lines, more } = weave(new Map(answers.map(({ document, answer }) => [document, answer])), top);
  const shown = show(visit, lines, skip, length);
  const next = skip + shown.length;
  const left = lines.length + more - next;
  const notes = left > 0 ? [`${left} more lines: use find, or read_page with offset ${next}.`] : [];
  return { lines: title ? [title, ...shown] : shown, notes: [...notes, ...hiddenFramesNote(visit)] };
}

/** What is different since the agent last saw the page. Of a new page, that is its outline. */
export async function changes(visit: Visit): Promise<View> {
  const main = await visit.main();
  if (!main.wasSeen) return outline(visit);
  const answers = await visit.page.ask(await visit.documents(), (document) => document.call('changes', REPORT_LENGTH));
  if (answers[0]?.answer.isWhole) return outline(visit);
  const moved = visit.page.reportedUrl === visit.tab.frames.main.url ? [] : [await heading(visit, main)];
  const section = (title: string, pick: (changes: Changes) => Excerpt) => {
    const excerpts = new Map(answers.map(({ document, answer }) => [document, pick(answer)]));
    const woven = answers.map(({ document }) => weave(excerpts, document));
    const all = woven.flatMap(({ lines }) => lines);
    const shown = show(visit, all, 0, REPORT_LENGTH);
    const left = woven.reduce((sum, { more }) => sum + more, all.length - shown.length);
    return shown.length > 0 ? [title, ...shown, ...(left > 0 ? [`(${left} more lines)`] : [])] : [];
  };
  const lines = [
    ...moved,
    ...section('New or changed:', ({ added }) => added),
    ...section('Gone:', ({ removed }) => removed),
  ];
  return { lines, notes: lines.length > 0 ? [] : ['Nothing visible changed.'] };
}
