/** The settings of one MCP server, as an app stores them. */
export type Entry = Record<string, unknown>;

/**
 * Edits one server's entry in the text of a configuration file, leaving every other byte as it is.
 * Text that cannot be edited safely is a `SyntaxError`.
 */
export interface ConfigFormat {
  /** A file with no settings. */
  empty: string;
  read(text: string): Entry | undefined;
  /** Sets these fields, and keeps any others that the person gave the entry. */
  set(text: string, fields: Entry): string;
  /** Returns the empty string if the file then says nothing at all. */
  remove(text: string): string;
}

export const SERVER_NAME = 'chrome-relay';

/** The object under a key, if there is anything there. */
export function objectAt(parent: Entry | undefined, key: string): Entry | undefined {
  const value = parent?.[key];
  if (value === undefined) return undefined;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new SyntaxError(`${key} is not an object`);
  }
  return value as Entry;
}
