import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../build/sources.ts';
import { fieldsOf, type ToolField, type ToolName, toolNamed, toolNames } from '../../relay/protocol/tools/catalogue.ts';

export const PAGE_PATH = join(ROOT, 'docs/tools.md');
const HEADING = '## Reference\n\n';

const cell = (text: string) => text.replaceAll('|', '\\|');

function row({ name, type, items, choices, required, default: preset, description }: ToolField): string {
  const kind = choices?.map((choice) => `\`${choice}\``).join(', ') ?? (items ? `list of ${items}s` : type);
  const note = required ? ', required' : preset === undefined ? '' : `, default \`${preset}\``;
  return `| \`${name}\` | ${kind}${note} | ${cell(description)} |`;
}

function section(name: ToolName): string {
  const { description, access, positional } = toolNamed(name);
  const fields = fieldsOf(name);
  const usage = positional.map((field) =>
    fields.some((each) => each.name === field && each.required) ? field.toUpperCase() : `[${field.toUpperCase()}]`,
  );
  return [
    `### ${name}`,
    description.replace(/[[{].*[\]}]/, '`$&`'),
    `Needs \`${access}\`. Command: \`${['chrome-relay', name, ...usage].join(' ')}\``,
    ['| Field | Type | Meaning |', '|---|---|---|', ...fields.map(row)].join('\n'),
  ].join('\n\n');
}

/** The page as it should be: its guide as it stands, and the reference from the catalogue, through the formatter. */
export function currentPage(): string {
  const [guide] = readFileSync(PAGE_PATH, 'utf8').split(HEADING);
  const input = `${guide}${HEADING}${toolNames.map(section).join('\n\n')}\n`;
  const biome = join(ROOT, 'node_modules/.bin/biome');
  return execFileSync(biome, ['format', '--stdin-file-path=docs/tools.md'], { cwd: ROOT, input, encoding: 'utf8' });
}
