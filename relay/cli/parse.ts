import { parseArgs } from 'node:util';
import { cliErrors } from '../protocol/errors/cli.ts';
import { type Command, type Input, JSON_OPTION } from './command.ts';

/** `read_page`, `read-page` and `readPage` are one name. */
export function spelledLike(typed: string, names: string[]): string | undefined {
  const letters = (name: string) => name.replace(/[-_]/g, '').toLowerCase();
  const wanted = letters(typed);
  return names.includes(typed) ? typed : names.find((name) => letters(name) === wanted);
}

export function argumentName(spec: string): string {
  return spec.replace(/[?.]+$/, '');
}

/** No real argument can hold this. It keeps `-20` or `- a list item` from being taken for options. */
const SHIELD = '\0';

export function parseInput(name: string, { args = [], options }: Command, words: string[]): Input {
  const { values, positionals } = parseWords(name, { ...options, ...JSON_OPTION }, words);
  const input: Input = {};
  for (const [option, value] of Object.entries(values)) {
    input[option] = typeof value === 'string' ? value.replace(SHIELD, '') : value;
  }
  const rest = positionals.map((word) => word.replace(SHIELD, ''));
  for (const spec of args) {
    const value = spec.endsWith('...') ? rest.splice(0) : rest.shift();
    if (value === undefined && !spec.endsWith('?')) throw cliErrors.usage(name, `${spec.toUpperCase()} is missing`);
    if (value !== undefined) input[argumentName(spec)] = value;
  }
  // The extra word is not repeated, as it may be a password that was meant for the prompt.
  if (rest.length > 0) throw cliErrors.usage(name, 'There are too many arguments. Quote one that holds spaces');
  return input;
}

function parseWords(name: string, options: NonNullable<Command['options']>, words: string[]) {
  const names = Object.keys(options);
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const args = words.map((word, index) => {
    if (index >= end || !word.startsWith('-')) return word;
    const [, typed, rest] = /^--([a-z][\w-]*)(=.*|)$/is.exec(word) ?? [];
    if (!typed) return /^-[a-z]$/i.test(word) ? word : SHIELD + word;
    return `--${spelledLike(typed, names) ?? typed}${rest}`;
  });
  const types = names.map((option) => [option, { type: options[option]?.value ? 'string' : 'boolean' }] as const);
  try {
    return parseArgs({ args, options: Object.fromEntries(types), allowPositionals: true });
  } catch (error) {
    throw cliErrors.usage(name, (error as Error).message.replace(/\.(\s.*)?$/s, ''));
  }
}

export function numberFrom(name: string, text: string): number {
  const number = text.trim() ? Number(text) : Number.NaN;
  if (!Number.isFinite(number)) throw cliErrors.notANumber(name, text);
  return number;
}
