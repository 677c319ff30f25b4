import { fieldsOf, type ToolField, type ToolName, toolNamed, toolNames } from '../../relay/protocol/tools/catalogue.ts';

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

/** The reference part of `docs/tools.md`. */
export function toolReference(): string {
  return `${toolNames.map(section).join('\n\n')}\n`;
}
