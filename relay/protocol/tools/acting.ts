import { z } from 'zod';
import {
  defineTool,
  flag,
  HARMLESS,
  MAX_SCRIPT_LENGTH,
  MAX_TEXT_LENGTH,
  MAX_WAIT_MS,
  phrase,
  profile,
  READ_ONLY,
  tab_id,
  target,
  url,
} from './define.ts';

const text = z.string().max(MAX_TEXT_LENGTH);
const path = z.string().min(1).max(4096);
const pixels = z.number().min(-1_000_000).max(1_000_000);

export const actingTools = {
  navigate: defineTool({
    description:
      "Open url (or back, forward, reload) in your background tab of the person's Chrome. Returns the outline.",
    access: 'read',
    input: z.strictObject({ url, new_tab: flag('Keep the current tab and open another'), profile, tab_id }),
    positional: ['url'],
    annotations: HARMLESS,
  }),
  click: defineTool({
    description:
      'Click target. Like every action it waits for the target and returns what changed. accept: say OK to a confirm.',
    access: 'act',
    input: z.strictObject({
      target,
      how: z.enum(['double', 'right', 'middle', 'hover']).optional().describe('In place of one left click'),
      hold: phrase.optional().describe('Keys to hold, such as Shift or Control+Alt'),
      accept: flag('Accept a confirm or prompt that the click opens'),
      tab_id,
    }),
    positional: ['target'],
  }),
  type: defineTool({
    description: 'Replace the text of a field or editor, or append. submit: then press Enter.',
    access: 'act',
    input: z.strictObject({
      target,
      text: text.describe('What to type'),
      append: flag('Keep what is there and type at its end'),
      submit: flag('Press Enter afterwards'),
      tab_id,
    }),
    positional: ['target', 'text'],
  }),
  fill_form: defineTool({
    description:
      'Fill many fields: {"Name":"Ada","Country":"Peru","Agree":true,"Day":"2030-01-31"}. Keys are targets. submit: a button to click after.',
    access: 'act',
    input: z.strictObject({
      fields: z
        .record(phrase, z.union([text, z.number(), z.boolean(), z.array(text).max(1000)]))
        .refine((fields) => Object.keys(fields).length > 0, 'Name at least one field')
        .refine((fields) => Object.keys(fields).length <= 500, 'Name at most 500 fields')
        .describe('Each target with its text, its option or options, or true or false'),
      submit: target.optional().describe('The button to click afterwards'),
      tab_id,
    }),
    positional: ['fields'],
  }),
  press: defineTool({
    description: 'Press keys in turn, such as "Mod+A Delete Enter". Mod is Meta on a Mac, else Control.',
    access: 'act',
    input: z.strictObject({
      keys: z.string().min(1).max(2000).describe('Keys or chords, separated by spaces'),
      target: target.optional().describe('Focus this first'),
      tab_id,
    }),
    positional: ['keys'],
  }),
  scroll: defineTool({
    description: 'Scroll the page or target. With target alone, bring it into view.',
    access: 'read',
    input: z.strictObject({
      to: z.enum(['down', 'up', 'left', 'right', 'top', 'bottom']).optional().describe('One screen, or to an end'),
      target: target.optional(),
      tab_id,
    }),
    positional: ['to'],
    annotations: READ_ONLY,
  }),
  drag: defineTool({
    description: 'Drag target onto to, shifted by dx,dy pixels.',
    access: 'act',
    input: z.strictObject({
      target,
      to: target.optional().describe('Where to drop it. Without this, dx and dy count from where it is'),
      dx: pixels.optional().describe('Pixels to the right'),
      dy: pixels.optional().describe('Pixels down'),
      tab_id,
    }),
    positional: ['target', 'to'],
  }),
  upload: defineTool({
    description: 'Give local files to a file input, or to the button that asks for them.',
    access: 'act',
    input: z.strictObject({
      target,
      paths: z.array(path).min(1).max(100).describe('Files in your project or temporary folder'),
      tab_id,
    }),
    positional: ['target', 'paths'],
  }),
  download: defineTool({
    description: 'Save the file that clicking target, or url, gives. path: a file or folder.',
    access: 'act',
    input: z.strictObject({
      target: target.optional(),
      url: url.optional(),
      path: path.optional().describe('A file or folder; by default your temporary folder'),
      tab_id,
    }),
    positional: ['target'],
  }),
  dialog: defineTool({
    description: 'Say how to answer the next confirm or prompt. Otherwise they are dismissed.',
    access: 'act',
    input: z.strictObject({
      accept: z.boolean().default(true).describe('OK rather than Cancel'),
      text: text.optional().describe('The answer to a prompt'),
      tab_id,
    }),
    positional: ['text'],
  }),
  tabs: defineTool({
    description: 'List your tabs and the profiles; select or close a tab by id. Close tabs when done.',
    access: 'read',
    input: z.strictObject({
      select: z.int().optional().describe('Make this tab the current one'),
      close: z.int().optional().describe('Close this tab'),
      close_all: flag('Close every tab that these tools opened for you'),
    }),
    positional: [],
    annotations: HARMLESS,
  }),
  wait_for: defineTool({
    description: 'Wait until text, target or a part of the url is there (or gone), or the person answers request.',
    access: 'read',
    input: z.strictObject({
      text: phrase.optional().describe('Visible text'),
      target: target.optional(),
      url: phrase.optional().describe('A part of the address'),
      gone: flag('Wait until it is no longer there'),
      request: phrase.optional().describe('The id in an APPROVAL_PENDING or SIGN_IN_NEEDED error'),
      timeout_ms: z.int().min(0).max(MAX_WAIT_MS).optional().describe('20,000 by default'),
      tab_id,
    }),
    positional: ['text'],
    annotations: READ_ONLY,
  }),
  run_javascript: defineTool({
    description: 'Run script in the page. Gives its last expression or return value as JSON; await works.',
    access: 'act',
    input: z.strictObject({ script: z.string().min(1).max(MAX_SCRIPT_LENGTH).describe('JavaScript'), tab_id }),
    positional: ['script'],
  }),
  batch: defineTool({
    description:
      'Run tools in one call: [{"tool":"navigate","url":"…"},{"tool":"click","target":"Save"}]. Stops at the first failure. Prefer it when you know the labels.',
    access: 'read',
    input: z.strictObject({
      steps: z
        .array(z.looseObject({ tool: z.string() }))
        .min(1)
        .max(100)
        .describe("Each step is a tool's input, with the tool's name as `tool`"),
      tab_id,
    }),
    positional: ['steps'],
  }),
};
