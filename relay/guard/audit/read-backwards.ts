import { open } from 'node:fs/promises';
import type { AuditEntry } from '../../protocol/audit-entry.ts';
import type { Filter } from './filter.ts';

/** Above the longest line that is written, so a line that fills a whole block is not one of ours. */
const BLOCK_BYTES = 2 * 1024 * 1024;
/** Small enough for a string that the garbage collector frees at once. */
const SLICE_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface Found {
  entry: AuditEntry;
  /** Where its line ends. */
  end: number;
}

/** Takes whole lines, which start at `offset` in their file. */
function* matchesIn(lines: Buffer, offset: number, filter: Filter): Generator<Found> {
  for (let sliceEnd = lines.length; sliceEnd > 0; ) {
    const sliceStart = sliceEnd > SLICE_BYTES ? lines.lastIndexOf(NEWLINE, sliceEnd - SLICE_BYTES) + 1 : 0;
    const text = lines.toString('latin1', sliceStart, sliceEnd);
    sliceEnd = sliceStart;
    if (!filter.mayMatch(text)) continue;
    let end = text.length;
    for (const line of text.split('\n').reverse()) {
      const start = end - line.length;
      const entry = line && filter.match(line);
      if (entry) yield { entry, end: offset + sliceStart + end };
      end = start - 1;
    }
  }
}

/** The matching entries before a position, last first. It holds one block in memory at a time. */
export async function* readBackwards(path: string, before: number, filter: Filter): AsyncGenerator<Found> {
  const file = await open(path);
  try {
    let end = Math.min(before, (await file.stat()).size);
    const block = Buffer.allocUnsafeSlow(Math.min(BLOCK_BYTES, end));
    while (end > 0) {
      const start = Math.max(0, end - block.length);
      const { bytesRead } = await file.read(block, 0, end - start, start);
      const bytes = block.subarray(0, bytesRead);
      const firstWholeLine = start === 0 ? 0 : bytes.subarray(0, -1).indexOf(NEWLINE) + 1;
      end = start + firstWholeLine;
      yield* matchesIn(bytes.subarray(firstWholeLine), end, filter);
    }
  } finally {
    await file.close();
  }
}
