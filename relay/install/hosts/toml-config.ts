import { parse, stringify, TomlError } from 'smol-toml';
import { type ConfigFormat, type Entry, objectAt, SERVER_NAME } from './config-format.ts';

const SERVERS = 'mcp_servers';
const OUR_HEADER = new RegExp(`^\\s*\\[\\s*${SERVERS}\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*[.\\]]`);

/** Codex's `config.toml`. No library edits TOML in place, so this works on lines and has the parser check the result. */
export const tomlConfig: ConfigFormat = {
  empty: '',
  read: (text) => objectAt(objectAt(parseToml(text), SERVERS), SERVER_NAME),
  set(text, fields) {
    const entry = this.read(text);
    const rest = entry ? this.remove(text) : text;
    const table = stringify({ [SERVERS]: { [SERVER_NAME]: { ...entry, ...fields } } });
    const addition = `${rest && '\n'}${table.trim()}\n`;
    return checked(text, rest + (text.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition));
  },
  remove(text) {
    const sections = text.split(/^(?=[ \t]*\[)/m);
    const edited = sections.reduce(
      // The line end before our header came with it. Comments after our last key are about what follows.
      (kept, section) =>
        OUR_HEADER.test(section) ? kept.replace(/(?<=\n)\r?\n$/, '') + trailingComments(section) : kept + section,
      '',
    );
    if (this.read(checked(text, edited))) throw new SyntaxError(`${SERVER_NAME} is not a table of its own`);
    return edited.trim() && edited;
  },
};

function trailingComments(section: string): string {
  const lines = section.split(/(?<=\n)/);
  return lines.slice(lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1).join('');
}

function checked(original: string, edited: string): string {
  if (othersIn(edited) !== othersIn(original)) throw new SyntaxError('the edit would have changed other settings');
  return edited;
}

function othersIn(text: string): string {
  const settings = parseToml(text);
  const { [SERVER_NAME]: _ours, ...servers } = objectAt(settings, SERVERS) ?? {};
  return stringify({ ...settings, [SERVERS]: undefined }) + stringify(servers);
}

function parseToml(text: string): Entry {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError)
      throw new SyntaxError(`line ${error.line} is not valid TOML, or forbids a new table`);
    throw error;
  }
}
