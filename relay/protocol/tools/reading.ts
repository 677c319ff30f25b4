import { z } from 'zod';
import { defineTool, flag, mode, offset, phrase, READ_ONLY, tab_id, target } from './define.ts';

const part = target.optional().describe('Only this part of the page');

export const readingTools = {
  read_page: defineTool({
    description:
      'Outline of the page with refs such as e5. Any target is a ref, a whole label, a CSS selector or a point x,y. controls: leave out plain text. Long text is cut with …: get_page_text has it all.',
    access: 'read',
    input: z.strictObject({ target: part, controls: flag('Only what can be clicked or filled'), offset, tab_id }),
    positional: ['target'],
    annotations: READ_ONLY,
  }),
  find: defineTool({
    description:
      'Find elements by words in their label, text or role, or by CSS. Gives refs, positions and table rows.',
    access: 'read',
    input: z.strictObject({ query: phrase.describe('Words, or a CSS selector'), tab_id }),
    positional: ['query'],
    annotations: READ_ONLY,
  }),
  get_page_text: defineTool({
    description: 'The visible text of the page or of target.',
    access: 'read',
    input: z.strictObject({ target: part, mode, offset, tab_id }),
    positional: ['target'],
    annotations: READ_ONLY,
  }),
  screenshot: defineTool({
    description: 'Picture of the viewport, of target or of the full page.',
    access: 'read',
    input: z.strictObject({ target: part, full_page: flag('The whole page, not only the viewport'), tab_id }),
    positional: ['target'],
    annotations: READ_ONLY,
  }),
  read_console: defineTool({
    description: 'Recent console lines and page errors.',
    access: 'read',
    input: z.strictObject({ filter: phrase.optional().describe('Only lines that hold this text'), tab_id }),
    positional: ['filter'],
    annotations: READ_ONLY,
  }),
  read_network: defineTool({
    description: "Recent requests, or with id one response's body.",
    access: 'read',
    input: z.strictObject({
      filter: phrase.optional().describe('Only lines that hold this text'),
      id: z.int().optional().describe('The number of a listed request'),
      tab_id,
    }),
    positional: ['filter'],
    annotations: READ_ONLY,
  }),
};
