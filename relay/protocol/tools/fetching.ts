import { z } from 'zod';
import { defineTool, flag, MAX_WAIT_MS, mode, offset, phrase, profile, READ_ONLY, tab_id, url } from './define.ts';

const MAX_URLS = 100;
const MAX_FIELD_DEPTH = 8;

/** What `extract` takes from the first element that `selector` matches, or with `all` from each. */
export interface FieldSpec {
  /** CSS, or XPath if it starts with `/`, `./` or `(`. Without one, the enclosing element is meant. */
  selector?: string;
  attr?: string;
  all?: boolean;
  table?: boolean;
  fields?: Fields;
}

export type Fields = Record<string, string | FieldSpec>;

function fieldsSchema(depth: number): z.ZodType<Fields, Fields> {
  const nested = depth < MAX_FIELD_DEPTH ? fieldsSchema(depth + 1) : z.never('Fields are nested too deeply');
  const spec = z.strictObject({
    selector: phrase.optional(),
    attr: phrase.optional(),
    all: z.boolean().optional(),
    table: z.boolean().optional(),
    fields: nested.optional(),
  });
  return z.record(phrase, z.union([phrase, spec]));
}

export const fields = fieldsSchema(1);

export const loadOptions = {
  waitFor: phrase.optional().describe('A CSS selector or text to wait for'),
  delayMs: z.int().min(0).max(MAX_WAIT_MS).optional().describe('Wait this much longer once the page is ready'),
  scroll: flag('Scroll to the end, so that lazy content loads'),
  timeoutMs: z.int().min(1).max(MAX_WAIT_MS).default(30_000).describe('When to give up on a page'),
  profile,
};

const limit = z.int().min(1).optional().describe('At most this many characters of text; 40,000 by default over MCP');
const FITS_A_MODEL = { limit: 40_000 };

export const fetchingTools = {
  fetch: defineTool({
    description:
      'Read url, or several urls, signed in as the person, in one call and without using your tab. waitFor: CSS or text. scroll: load lazy content.',
    access: 'read',
    input: z.strictObject({
      url: url.optional(),
      urls: z.array(url).min(1).max(MAX_URLS).optional().describe('Several addresses, which fail one by one'),
      mode,
      ...loadOptions,
      maxAgeSeconds: z.number().min(0).max(86_400).optional().describe('Accept a cached result of at most this age'),
      offset,
      limit,
    }),
    positional: ['url'],
    annotations: READ_ONLY,
    mcpDefaults: FITS_A_MODEL,
  }),
  extract: defineTool({
    description:
      'JSON from url or your tab, by CSS or XPath. fields: {"title":"h1","prices":{"selector":"table","table":true},"items":{"selector":"li","all":true,"fields":{"link":{"selector":"a","attr":"href"}}}}. With fields, template saves them; alone it reuses them.',
    access: 'read',
    input: z.strictObject({
      url: url.optional(),
      fields: fields.optional().describe('Each name with a selector, or with {selector, attr, all, table, fields}'),
      template: phrase.max(100).optional().describe('The name of saved fields. Given with fields, it saves them'),
      ...loadOptions,
      offset,
      limit,
      tab_id,
    }),
    positional: ['url', 'fields'],
    annotations: READ_ONLY,
    mcpDefaults: FITS_A_MODEL,
  }),
};
