// Titles, folders, hosts and questions come from pages and agents. Nothing in them may steer the terminal.

// biome-ignore-all lint/suspicious/noControlCharactersInRegex: \p{Cc} would load Unicode tables for every command.

import { writeSync } from 'node:fs';

const [STDOUT, STDERR] = [1, 2];

const CONTROLS = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g;
/** Also what would start a line, or turn the text around it back to front. */
const LINE_BREAKERS = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** What `JSON.stringify` leaves of those. */
const LEFT_IN_JSON = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

const spelledOut = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function harmless(text: string): string {
  return text.replace(CONTROLS, spelledOut);
}

/** For foreign text among our own, which must not pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replace(LINE_BREAKERS, spelledOut);
}

/** It parses to exactly the same value. */
export function harmlessJson(value: unknown): string {
  return JSON.stringify(value ?? null, null, 2).replace(LEFT_IN_JSON, spelledOut);
}

export function print(text: string): void {
  if (text) writeLine(STDOUT, text);
}

/** For progress and hints, which stay out of a pipe. */
export function remark(text: string): void {
  writeLine(STDERR, text);
}

/** `process.stdout` is slow to set up, and on a pipe may still hold text when the process exits. */
function writeLine(descriptor: number, text: string): void {
  const bytes = Buffer.from(`${harmless(text)}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader, such as `head`, has seen enough.
      if (code === 'EPIPE') process.exit();
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

type Cell = string | number | null | undefined | false;

const MAX_COLUMN_WIDTH = 48;

/** Rows in aligned columns, each on one line. */
export function table(rows: Cell[][], indent = ''): string {
  const texts = rows.map((row) => row.map((cell) => (cell || cell === 0 ? oneLine(String(cell)) : '')));
  const widths: number[] = [];
  for (const row of texts) {
    for (const [column, { length }] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, MAX_COLUMN_WIDTH));
    }
  }
  const aligned = (row: string[]) => row.flatMap((text, column) => (widths[column] ? text.padEnd(widths[column]) : []));
  return texts.map((row) => (indent + aligned(row).join('  ')).trimEnd()).join('\n');
}

/** A heading over its rows, or nothing if there are none. */
export function section(heading: string, rows: Cell[][]): string {
  return rows.length > 0 ? `${heading}\n${table(rows, '  ')}` : '';
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
