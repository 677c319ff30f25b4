import { type Command, type Commands, JSON_OPTION } from './command.ts';
import { argumentName } from './parse.ts';
import { paragraphs, section } from './terminal.ts';

const ENVIRONMENT = [
  ['CHROME_RELAY_HOME', 'Where the data lives (default ~/.chrome-relay)'],
  ['CHROME_RELAY_PORT', 'The port on 127.0.0.1 (default 9333)'],
  ['CHROME_RELAY_BROWSER', 'The Chrome or Chromium that dedicated browsers run'],
  ['CHROME_RELAY_TOKEN', 'A named key to act as, such as on another machine'],
];

export function overview(commandsByHeading: Record<string, Commands>): string {
  return paragraphs(
    'Lets coding agents use the Chrome you are signed in to, in background tabs, only where you allow.',
    'Usage: chrome-relay COMMAND [--json] [--help]',
    ...Object.entries(commandsByHeading).map(([heading, commands]) => listing(heading, commands)),
    section('Environment', ENVIRONMENT),
  );
}

export function listing(heading: string, commands: Commands): string {
  return section(
    heading,
    Object.entries(commands).map(([name, command]) => [synopsis(name, command), command.summary]),
  );
}

export function helpFor(name: string, command: Command): string {
  const options: Command['options'] = { ...command.options, ...JSON_OPTION };
  return paragraphs(
    `Usage: chrome-relay ${synopsis(name, command)} [OPTIONS]`,
    command.notes ?? `${command.summary}.`,
    section(
      'Options',
      Object.entries(options).map(([option, { value, help }]) => [`--${option} ${value ?? ''}`.trim(), help]),
    ),
  );
}

function synopsis(name: string, { args = [] }: Command): string {
  const shown = (spec: string) => (spec.endsWith('?') ? `[${argumentName(spec)}]` : spec).toUpperCase();
  return [name, ...args.map(shown)].join(' ');
}
