import { createReadStream } from 'node:fs';
import { Writable } from 'node:stream';
import { cliErrors } from '../protocol/errors/cli.ts';

const MAX_INPUT_BYTES = 32 * 2 ** 20;

/** A file's bytes, or for `-` all of standard input. */
export async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) throw cliErrors.inputTooLarge(path === '-' ? 'The input' : path, MAX_INPUT_BYTES);
      chunks.push(chunk);
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EISDIR' ? cliErrors.file(`${path} is a folder`) : error;
  }
  return Buffer.concat(chunks);
}

export async function readStdin(): Promise<string> {
  return new TextDecoder().decode(await readBytes('-'));
}

export interface Question {
  /** As it stands in a sentence: `password`. */
  what: string;
  hidden?: boolean;
}

/** Asks on the terminal, or takes one line of a pipe for each question. */
export async function ask(questions: Question[]): Promise<string[]> {
  const lines = process.stdin.isTTY ? await prompt(questions) : (await readStdin()).split(/\r?\n/);
  return questions.map(({ what }, index) => {
    const line = lines[index];
    if (!line) throw cliErrors.nothingEntered(what);
    return line;
  });
}

async function prompt(questions: Question[]): Promise<string[]> {
  const { createInterface } = await import('node:readline');
  let isMuted = false;
  const output = new Writable({
    write(chunk, _encoding, next) {
      if (!isMuted) process.stderr.write(chunk);
      next();
    },
  });
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  const typed = terminal[Symbol.asyncIterator]();
  const lines: string[] = [];
  for (const { what, hidden = false } of questions) {
    terminal.setPrompt(`${what.charAt(0).toUpperCase()}${what.slice(1)}: `);
    terminal.prompt();
    isMuted = hidden;
    const { value, done } = await typed.next();
    isMuted = false;
    if (hidden || done) process.stderr.write('\n');
    if (done) break;
    lines.push(value);
  }
  terminal.close();
  return lines;
}
