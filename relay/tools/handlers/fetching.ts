import { RelayError } from '../../protocol/errors/relay-error.ts';
import { toolErrors } from '../../protocol/errors/tools.ts';
import type { ToolInput } from '../../protocol/tools/catalogue.ts';
import { toUrl } from '../addresses.ts';
import type { Call, Handlers } from '../call.ts';
import { checkSize, extractFrom } from '../content.ts';
import type { Fetched, Loaded } from '../fetcher.ts';
import { fenced, lines, pageOf } from '../output.ts';
import { steadily } from '../settle.ts';
import { reading } from './reading.ts';

/** Over several addresses, so that one call cannot fill the relay's memory. */
const MAX_TOTAL_CHARACTERS = 24 * 2 ** 20;

function describe(
  { finalUrl, status, title, elapsedMs, unfinished, hiddenHosts }: Loaded,
  body: string,
  note?: string,
): string {
  return lines(
    `HTTP ${status} in ${elapsedMs} ms`,
    fenced(lines(`${title && `${title} | `}${finalUrl}`, body)),
    note,
    unfinished && 'The page was still loading. Try waitFor or delayMs.',
    hiddenHosts && `Frames from ${hiddenHosts.slice(0, 10).join(', ')} are left out until the person allows that host.`,
  );
}

function describeFetched(fetched: Fetched, offset: number | undefined, limit: number | undefined): string {
  const { part, note } = pageOf(fetched.content, offset, limit);
  return describe(fetched, part, note);
}

async function fetchEach(urls: string[], input: ToolInput<'fetch'>, call: Call) {
  let room = MAX_TOTAL_CHARACTERS;
  const fetchOne = async (url: string, index: number) => {
    const fetched = await call.fetcher.fetch(call, toUrl(url, `urls.${index}`), input);
    if (fetched.content.length > room) throw toolErrors.resultTooLarge(MAX_TOTAL_CHARACTERS / 2 ** 20);
    room -= fetched.content.length;
    return fetched;
  };
  const data = await Promise.all(
    urls.map((url, index) => fetchOne(url, index).catch((error) => ({ url, error: RelayError.from(error).toJSON() }))),
  );
  const share = input.limit && Math.ceil(input.limit / urls.length);
  const texts = data.map((each) =>
    'error' in each ? `${each.url}: ${each.error.message}` : describeFetched(each, input.offset, share),
  );
  return { text: texts.join('\n\n'), data };
}

export const fetchingHandlers: Handlers<'fetch' | 'extract'> = {
  async fetch(input, call) {
    const { url, urls } = input;
    if (urls && !url) return fetchEach(urls, input, call);
    if (urls || !url) throw toolErrors.oneOf('url', 'urls');
    const data = await call.fetcher.fetch(call, toUrl(url), input);
    return { text: describeFetched(data, input.offset, input.limit), data };
  },

  async extract(input, call) {
    const { url, template, tab_id } = input;
    if (url && tab_id !== undefined) throw toolErrors.oneOf('url', 'tab_id');
    const fields = input.fields ?? (template === undefined ? undefined : call.templates.get(template));
    if (!fields || Object.keys(fields).length === 0)
      throw toolErrors.badField('fields', 'name at least one field, or a template');
    const { value, ...loaded } = url
      ? await call.fetcher.load(call, toUrl(url), input, { name: 'read' }, (visit) =>
          steadily(visit, () => extractFrom(visit, fields)),
        )
      : { value: await reading(call, input, (visit) => extractFrom(visit, fields)) };
    if (template && input.fields) call.templates.save(template, fields);
    const data = call.agents.guard.redactor.value(value ?? null);
    const json = checkSize(JSON.stringify(data));
    const { part, note } = pageOf(json, input.offset, input.limit);
    return {
      text: 'status' in loaded ? describe(loaded, part, note) : lines(fenced(part), note),
      data: { ...loaded, data },
    };
  },
};
