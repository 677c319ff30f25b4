/** In characters: what fits in one result for a model. */
export const TEXT_LENGTH = 40_000;

/** Fences text that a page wrote, so that a model can tell it from ours. The page cannot close the fence itself. */
export function fenced(pageText: string): string {
  return `<page>\n${pageText.replace(/<(?=\s*\/?\s*page\s*>)/gi, '&lt;')}\n</page>`;
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

/** The part of a long text from `offset`, ending at a line's end where one is near, and a note if more follows. */
export function pageOf(text: string, offset = 0, limit = Number.POSITIVE_INFINITY): { part: string; note?: string } {
  if (offset + limit >= text.length) return { part: text.slice(offset) };
  const lineEnd = text.lastIndexOf('\n', offset + limit - 1) + 1;
  const splitsPair = limit > 1 && (text.codePointAt(offset + limit - 1) ?? 0) > 0xffff;
  const end = lineEnd > offset + limit / 2 ? lineEnd : offset + limit - Number(splitsPair);
  return { part: text.slice(offset, end), note: `${text.length - end} more characters: go on with offset ${end}.` };
}
