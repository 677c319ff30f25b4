import type { Mode } from '../page/tools/content.ts';
import { FRAME_MARK } from '../page/tools/marks.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Fields } from '../protocol/tools/fetching.ts';
import type { Visit } from './call.ts';
import type { PageDocument } from './document.ts';
import type { PageElement } from './refs.ts';

const MAX_RESULT_MEGABYTES = 24;

export function checkSize(text: string): string {
  if (Buffer.byteLength(text) > MAX_RESULT_MEGABYTES * 2 ** 20) throw toolErrors.resultTooLarge(MAX_RESULT_MEGABYTES);
  return text;
}

/** A page or a part of it, with each frame's content in its place. */
export async function contentOf(visit: Visit, mode: Mode, root?: PageElement): Promise<string> {
  const top = root?.document ?? (await visit.main());
  const answers = await visit.page.ask(await visit.page.documentsFrom(top), (document) =>
    document.call('content', document === top ? (root?.id ?? null) : null, mode),
  );
  const weave = (document: PageDocument): string => {
    const own = answers.find((each) => each.document === document)?.answer ?? '';
    return own.replace(FRAME_MARK, (_, frameId) => {
      const child = answers.find(
        ({ document: { frame } }) => frame.id === frameId && frame.parent === document.frame,
      )?.document;
      if (!child) return '';
      return mode === 'html' ? `<!-- frame ${encodeURI(child.frame.url)} -->\n${weave(child)}` : weave(child);
    });
  };
  return visit.redact(checkSize(weave(top)));
}

function isEmpty(value: unknown): boolean {
  return value === null || (Array.isArray(value) && value.length === 0);
}

/** Each field comes from the page, or failing that from the first frame that has it. */
export async function extractFrom(visit: Visit, fields: Fields): Promise<Record<string, unknown>> {
  const answers = await visit.page.ask(await visit.documents(), (document) => document.call('extract', fields));
  const results = answers.map(({ answer }) => {
    if (!answer.data) throw toolErrors.badField(answer.badField, 'that is neither a CSS selector nor XPath');
    return answer.data;
  });
  const best = (name: string) => (results.find((data) => !isEmpty(data[name])) ?? results[0])?.[name];
  return Object.fromEntries(Object.keys(fields).map((name) => [name, best(name)]));
}
