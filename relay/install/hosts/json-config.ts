import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
} from 'jsonc-parser';
import { type ConfigFormat, type Entry, objectAt, SERVER_NAME } from './config-format.ts';

/** JSON, with or without comments, that lists its servers under one top-level key. */
export function jsonConfig(serversKey: string): ConfigFormat {
  const serversIn = (text: string) => objectAt(parseObject(text), serversKey);
  return {
    empty: '{}\n',
    read: (text) => objectAt(serversIn(text), SERVER_NAME),
    set(text, fields) {
      if (this.read(text)) {
        return Object.entries(fields).reduce(
          (edited, [key, value]) => applyEdits(edited, modify(edited, [serversKey, SERVER_NAME, key], value, {})),
          text,
        );
      }
      if (serversIn(text)) return insertFirst(text, [serversKey], SERVER_NAME, fields);
      return insertFirst(parseTree(text) ? text : `${text}{}\n`, [], serversKey, { [SERVER_NAME]: fields });
    },
    remove(text) {
      const edited = cut(text, [serversKey, SERVER_NAME]);
      const servers = nodeAt(edited, [serversKey]);
      const isBare = isEmptyObject(edited.slice(servers.offset, servers.offset + servers.length));
      const rest = isBare ? cut(edited, [serversKey]) : edited;
      return isEmptyObject(rest) ? '' : rest;
    },
  };
}

function parseObject(text: string): Entry | undefined {
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new SyntaxError(`line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON`);
  return objectAt({ 'its content': content }, 'its content');
}

function nodeAt(text: string, path: JSONPath) {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new SyntaxError(`${path.join('.')} is missing`);
  return node;
}

// The library's own insertion reformats the neighbouring entry, and its removal takes the comments around it.
function insertFirst(text: string, path: JSONPath, key: string, value: Entry): string {
  const { offset, length, children } = nodeAt(text, path);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = eol + step.repeat(path.length);
  const property = `\n"${key}": ${JSON.stringify(value, null, step)}`.replaceAll('\n', outer + step);
  const ending = children?.length ? ',' : length === 2 ? outer : '';
  return text.slice(0, offset + 1) + property + ending + text.slice(offset + 1);
}

/** Takes out one property, with the white space before it and one comma. */
function cut(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const property = value.parent ?? value;
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const before = text.slice(0, property.offset);
  const after = text.slice(value.offset + value.length);
  // A line comment needs its line end, unless the text that follows brings one.
  const trimmed = before.trimEnd();
  const mayEndInComment = trimmed.slice(trimmed.lastIndexOf('\n') + 1).includes('//');
  const head = mayEndInComment && !/^,?\r?\n/.test(after) ? before : trimmed;
  const tail = withoutLeadingComma(after);
  if (tail !== after || !previous) return head + tail;
  const end = previous.offset + previous.length;
  return head.slice(0, end) + withoutLeadingComma(head.slice(end)) + tail;
}

function withoutLeadingComma(text: string): string {
  const scanner = createScanner(text, true);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === ',' ? text.slice(0, at) + text.slice(at + 1) : text;
}

function isEmptyObject(text: string): boolean {
  return /^\s*\{\s*\}\s*$/.test(text);
}
