import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ToolResult } from '../../protocol/control.ts';
import { cliErrors } from '../../protocol/errors/cli.ts';
import type { ToolField } from '../../protocol/tools/catalogue.ts';
import { type Command, type Commands, type Input, type Option, type Output, PROFILE_OPTION } from '../command.ts';
import { readStdin } from '../input.ts';
import { numberFrom } from '../parse.ts';
import { toolTable } from '../tool-table.ts';

type ToolEntry = (typeof toolTable)[number];

const PATH_FIELDS = ['path', 'paths'];
const OUTPUT_OPTION = { output: { value: 'FILE', help: 'Where to save the picture; by default a temporary file' } };
const WITH_PICTURE = ['screenshot', 'batch'];

export const toolCommands: Commands = Object.fromEntries(toolTable.map((tool) => [tool.name, commandFor(tool)]));

function commandFor(tool: ToolEntry): Command {
  return {
    notes: tool.description,
    // Getters, so that only the command that runs is worked out.
    get summary() {
      return tool.description.replace(/(\.|, such as) .*|: [[{].*|\.$/, '');
    },
    get args() {
      return argumentsOf(tool);
    },
    get options() {
      const flags = tool.fields.filter((field) => !isList(field) && !(field.required && isArgument(tool, field)));
      const own = Object.fromEntries(flags.map((field) => [optionName(field), optionFor(field)]));
      return { ...PROFILE_OPTION, ...own, ...(WITH_PICTURE.includes(tool.name) && OUTPUT_OPTION) };
    },
    async run(typed, relay) {
      const input = await inputFor(tool, typed);
      const profile = typed.profile as string | undefined;
      return outputFor(await relay.call('tools.call', { name: tool.name, input, profile }), typed.output as string);
    },
  };
}

const isArgument = (tool: ToolEntry, { name }: ToolField) => tool.positional.includes(name);
const isList = ({ items }: ToolField) => items === 'string';
const isJson = (field: ToolField) => field.type === 'object' || (field.type === 'array' && !isList(field));

/** The list that takes a field's place when it is given several times, as `urls` does for `url`. */
const pluralOf = (tool: ToolEntry, name: string) => tool.fields.find((other) => other.name === `${name}s`);

function argumentsOf(tool: ToolEntry): string[] {
  return tool.positional.map((name) => {
    const field = tool.fields.find((candidate) => candidate.name === name);
    if (pluralOf(tool, name)) return `${name}s...`;
    if (field && isList(field)) return `${name}...`;
    return field?.required ? name : `${name}?`;
  });
}

/** A switch that is on by default is there to be turned off. */
function optionName(field: ToolField): string {
  const words = field.name.replace(/_|(?=[A-Z])/g, '-').toLowerCase();
  return field.default === true ? `no-${words}` : words;
}

function optionFor(field: ToolField): Option {
  const { type, choices, description } = field;
  if (type === 'boolean') return { help: field.default === true ? `The opposite of "${description}"` : description };
  const value = choices?.join('|') ?? (isJson(field) ? 'JSON' : type === 'string' ? 'TEXT' : 'N');
  return { value, help: field.default === undefined ? description : `${description} (default ${field.default})` };
}

async function inputFor(tool: ToolEntry, typed: Input): Promise<Record<string, unknown>> {
  const input: Record<string, unknown> = {};
  for (const field of tool.fields) {
    const given = typed[field.name] ?? typed[optionName(field)];
    if (Array.isArray(given)) {
      const values = await Promise.all(given.map((word) => valueFor(field, word)));
      if (values.length === 1 && !isArgument(tool, field)) input[field.name.slice(0, -1)] = values[0];
      else if (values.length > 0) input[field.name] = values;
    } else if (typeof given === 'string') input[field.name] = await valueFor(field, given);
    else if (given) input[field.name] = field.default !== true;
  }
  return input;
}

async function valueFor(field: ToolField, word: string): Promise<unknown> {
  if (field.type === 'integer' || field.type === 'number') return numberFrom(`--${optionName(field)}`, word);
  if (PATH_FIELDS.includes(field.name)) return resolve(word) + (word.endsWith('/') ? '/' : '');
  const text = word === '-' && (isJson(field) || field.name === 'script') ? await readStdin() : word;
  try {
    return isJson(field) ? JSON.parse(text) : text;
  } catch (error) {
    throw cliErrors.notJson(field.name, (error as SyntaxError).message);
  }
}

function outputFor({ text, data, image }: ToolResult, output: string | undefined): Output {
  if (!image) return { text, json: data ?? { text } };
  const extension = image.mimeType === 'image/png' ? 'png' : 'jpg';
  const path = output
    ? resolve(output)
    : join(tmpdir(), `chrome-relay-${crypto.randomUUID().slice(0, 8)}.${extension}`);
  writeFileSync(path, image.base64, { encoding: 'base64', mode: 0o600, flag: output ? 'w' : 'wx' });
  return { text: `${text}\n${path}`.trimStart(), json: { text, ...(data as object), path } };
}
