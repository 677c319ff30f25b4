import { VERSION } from '../protocol/build-info.ts';
import { cliErrors } from '../protocol/errors/cli.ts';
import { HTTP_STATUS_BY_CODE, RelayError } from '../protocol/errors/relay-error.ts';
import { homeFromEnv } from '../protocol/home.ts';
import type { Commands } from './command.ts';
import { commandsByHeading } from './commands/all.ts';
import { Context } from './context.ts';
import { helpFor, listing, overview } from './help.ts';
import { parseInput, spelledLike } from './parse.ts';
import { harmlessJson, paragraphs, print, remark } from './terminal.ts';

const commands: Commands = Object.assign({}, ...Object.values(commandsByHeading));

async function main(argv: string[]): Promise<void> {
  if (['--version', '-v', 'version'].includes(argv[0] ?? '')) return print(VERSION);
  const isHelp = (word: string, index: number) =>
    word === 'help' ? index === 0 : /^(--help|-h)$/.test(word) && !argv.slice(0, index).includes('--');
  const words = argv.filter((word, index) => !isHelp(word, index));
  const [first, second] = words;
  if (first === undefined) return print(overview(commandsByHeading));

  const names = Object.keys(commands);
  const name = spelledLike(`${first} ${second}`, names) ?? spelledLike(first, names);
  const command = name && commands[name];
  if (words.length < argv.length || (!command && second === undefined)) {
    const family = Object.entries(commands).filter(([other]) => other.startsWith(`${name ?? first} `));
    const help = paragraphs(command && helpFor(name, command), listing('Commands', Object.fromEntries(family)));
    if (help) return print(help);
  }
  if (!command) throw unknownCommand(first, second, names);

  // Most lists are `sites list` and the like, so those without the word take it too.
  const isListWord = second === 'list' && ['profiles', 'requests', 'tabs'].includes(name);
  const input = parseInput(name, command, words.slice(isListWord ? 2 : name.split(' ').length));
  const output = await command.run(input, new Context(homeFromEnv()));
  if (!output) return;
  print(input.json ? harmlessJson(output.json) : output.text);
  process.exit(output.failed ? 1 : 0);
}

function unknownCommand(first: string, second: string | undefined, names: string[]): RelayError {
  const family = names.filter((name) => name.startsWith(`${first} `));
  if (family.length > 0) return cliErrors.unknownCommand(`${first} ${second}`, family);
  const letters = (word: string) => [...word].sort().join('');
  const isNear = (word: string) => word.startsWith(first.slice(0, 3)) || letters(word) === letters(first);
  const similar = names.filter((name) => name.split(/[ _]/).some(isNear));
  return cliErrors.unknownCommand(first, first ? similar : []);
}

/** Each bundle has its own RelayError class, so coded errors are known by their code. */
function coded(error: NodeJS.ErrnoException): NodeJS.ErrnoException {
  if (error.code && error.code in HTTP_STATUS_BY_CODE) return error;
  return error.path ? cliErrors.file(error.message) : RelayError.from(error);
}

const typed = process.argv.slice(2);
// It reads as well before the command as after it.
const argv = typed[0] === '--json' && typed.length > 1 ? [...typed.slice(1), '--json'] : typed;

main(argv).catch((error) => {
  const { code, message } = coded(error);
  remark(message);
  process.exit(code === 'BAD_REQUEST' ? 2 : 1);
});
