/**
 * Control characters that stand for structure in text on its way from a page to the relay.
 * The page's own control characters are removed first, so it cannot forge them.
 */
export const REF = '\u0001';
export const FRAME = '\u0002';

/** Matches the number that a document gave one of its elements. */
export const REF_MARK = new RegExp(`${REF}(\\d+)${REF}`, 'g');
/** Matches the id of the frame whose content belongs at that place. */
export const FRAME_MARK = new RegExp(`${FRAME}(\\w*)${FRAME}`, 'g');

/** Where the tools' functions are kept in their world. A symbol, since a page can name elements after any string. */
export const API_KEY = 'chrome-relay.tools';
export const MARKDOWN_KEY = 'chrome-relay.markdown';

/** How much of a field's value the outline shows. */
export const MAX_VALUE_LENGTH = 200;

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half a word could be half a secret, which redaction would not recognise.
  const space = text.lastIndexOf(' ', length);
  return `${text.slice(0, space > length - 64 && space > 0 ? space : length)}…`;
}
