import type { Context } from './context.ts';

export interface Option {
  /** What its value is called in the help. An option without one is a switch. */
  value?: string;
  help: string;
}

/** What a command has to say: `text` to people, `json` under `--json`. */
export interface Output {
  text: string;
  json: unknown;
  /** It ran to its end, and what it found makes the exit code 1. */
  failed?: boolean;
}

/** `name` is required, `name?` optional, and `name...` takes the rest. */
type Arguments<Spec extends string> = {
  [S in Spec as S extends `${infer Name}${'?' | '...'}` ? Name : S]: S extends `${string}?`
    ? string | undefined
    : S extends `${string}...`
      ? string[]
      : string;
};

type Values<Options> = { [Name in keyof Options]?: Options[Name] extends { value: string } ? string : boolean };

/** The arguments and options that were typed, by name. */
export type Input = Record<string, string | string[] | boolean | undefined>;

interface Definition<Spec, Options, Given> {
  summary: string;
  /** More for `--help` to say. */
  notes?: string;
  args?: readonly Spec[];
  options?: Options;
  /** One that gives no output, such as `serve`, leaves the process to end by itself. */
  run(input: Given, context: Context): Promise<Output | undefined>;
}

export type Command = Definition<string, Record<string, Option>, Input>;

/** Commands by their words, such as `sites allow`. */
export type Commands = Record<string, Command>;

export function command<
  const Spec extends string = never,
  Options extends Record<string, Option> = Record<never, Option>,
>(definition: Definition<Spec, Options, Arguments<Spec> & Values<Options>>): Command {
  return definition as unknown as Command;
}

export function done(text: string, json: unknown = { ok: true }): Output {
  return { text, json };
}

export const JSON_OPTION = { json: { help: 'Print JSON' } };
export const PROFILE_OPTION = { profile: { value: 'PROFILE', help: 'A profile, by email or name' } };
