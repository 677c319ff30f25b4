import type { Protocol } from 'devtools-protocol';
import { ChromeError } from '../../agents/tab.ts';
import { clip } from '../../page/tools/marks.ts';
import { toolErrors } from '../../protocol/errors/tools.ts';
import type { TabId } from '../../protocol/identity.ts';
import { type Call, type Handlers, type Visit, visiting } from '../call.ts';
import { contentOf } from '../content.ts';
import { hiddenFramesNote, outline, PAGE_LENGTH } from '../outline.ts';
import { fenced, lines, pageOf, TEXT_LENGTH } from '../output.ts';
import type { PageElement } from '../refs.ts';
import { present } from '../report.ts';
import type { LoggedRequest } from '../request-log.ts';
import { steadily } from '../settle.ts';
import { search, withTarget } from '../targets.ts';

const FOUND_LENGTH = 4000;
const MAX_LOG_LINES = 100;

/** Reads the page, or the part that `target` names. */
export function reading<Result>(
  call: Call,
  { tab_id, target, name = 'read' }: { tab_id?: TabId; target?: string; name?: string },
  read: (visit: Visit, root?: PageElement) => Promise<Result>,
): Promise<Result> {
  return visiting(call, tab_id, (visit) =>
    visit.act({ name, target }, () =>
      target ? withTarget(visit, target, 'read', (root) => read(visit, root)) : steadily(visit, () => read(visit)),
    ),
  );
}

function describeValue({
  value,
  unserializableValue,
  description,
  preview,
  type,
}: Protocol.Runtime.RemoteObject): string {
  if (!preview || preview.subtype === 'error')
    return String(description ?? unserializableValue ?? (type === 'undefined' ? type : value));
  const isList = preview.subtype === 'array';
  // Chrome cuts a long value in the middle, and what is left of a secret would not be recognised.
  const members = preview.properties.map(
    ({ name, value = '' }) => `${isList ? '' : `${name}: `}${value.length >= 100 ? '…' : value}`,
  );
  const inside = [...members, ...(preview.overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `{${inside}}`;
}

function describeRequest({ number, method, url, type, status, failure, endedAt }: LoggedRequest): string {
  return `${number} ${method} ${status ?? failure ?? (endedAt === undefined ? 'pending' : 'cut off')} ${type} ${url}`;
}

function showLog(visit: Visit, entries: string[], filter: string | undefined, ifEmpty: string): string {
  const kept = entries
    .map((entry) => visit.redact(entry))
    .filter((entry) => !filter || entry.toLowerCase().includes(filter.toLowerCase()));
  if (kept.length === 0) return filter ? `None of ${entries.length} lines matches.` : ifEmpty;
  const shown = kept.slice(-MAX_LOG_LINES).map((entry) => clip(entry, 500));
  return lines(
    fenced(shown.join('\n')),
    kept.length > shown.length && `${kept.length - shown.length} earlier lines: use filter.`,
  );
}

async function responseBody(visit: Visit, id: number): Promise<string> {
  const request = visit.page.requests.all().find(({ number }) => number === id);
  if (!request) throw toolErrors.noRequest(id);
  const { session, requestId } = request;
  const { tab, page, call, signal } = visit;
  await page.session.admission.check({
    name: 'read',
    via: call.tool,
    access: 'read',
    tab,
    within: tab.network.urlOf(requestId),
    waits: false,
    signal,
  });
  const reply = await session.send('Network.getResponseBody', { requestId }).catch((error) => {
    throw error instanceof ChromeError ? toolErrors.noBody(id) : error;
  });
  if (reply.base64Encoded) throw toolErrors.noBody(id);
  const body = visit.redact(reply.body);
  return lines(
    fenced(clip(body, TEXT_LENGTH)),
    body.length > TEXT_LENGTH && `That is the start of ${body.length} characters.`,
  );
}

export const readingHandlers: Handlers<'read_page' | 'find' | 'get_page_text' | 'read_console' | 'read_network'> = {
  read_page: (input, call) =>
    reading(call, input, async (visit, root) => {
      const view = await outline(visit, { root, controls: input.controls, offset: input.offset, length: PAGE_LENGTH });
      return present(visit, view) || 'There is nothing there.';
    }),

  find: (input, call) =>
    reading(call, input, async (visit) => {
      const { lines, more, score } = await search(visit, input.query, FOUND_LENGTH);
      const notes = [
        ...(score === 0 ? ['Nothing matches. Try other words, or read_page.', ...hiddenFramesNote(visit)] : []),
        ...(score > 0 && score < 1 ? ['No line has all the words; these have the most.'] : []),
        ...(more > 0 ? [`${more} more matches: add words.`] : []),
      ];
      return present(visit, { lines, notes });
    }),

  get_page_text: (input, call) =>
    reading(call, input, async (visit, root) => {
      const content = await contentOf(visit, input.mode, root);
      const { part, note } = pageOf(content, input.offset, TEXT_LENGTH);
      return {
        text: lines(fenced(part), note, ...hiddenFramesNote(visit)),
        data: { url: visit.tab.frames.main.url, content },
      };
    }),

  read_console: (input, call) =>
    reading(call, input, async (visit) => {
      const entries = visit.tab.console.lines().map(({ params }) => {
        if ('args' in params) return `${params.type}: ${params.args.map(describeValue).join(' ')}`;
        const { exception, text } = params.exceptionDetails;
        return `uncaught: ${exception ? describeValue(exception) : text}`;
      });
      return showLog(visit, entries, input.filter, 'The console is empty.');
    }),

  read_network: (input, call) =>
    reading(call, input, async (visit) => {
      if (input.id !== undefined) return responseBody(visit, input.id);
      const entries = visit.page.requests.all().map(describeRequest);
      return showLog(visit, entries, input.filter, 'No requests since the tools first used this tab.');
    }),
};
