import { setTimeout as sleep } from 'node:timers/promises';
import { median } from './measuring.ts';

export interface Figure {
  name: string;
  unit: 'ms' | 'bytes' | 'calls' | 'pages';
  ours: number;
  theirs: number;
  /** The most that ours may be, as a share of theirs. */
  goal?: number;
}

/** Agents think between calls, and neither side should be timed while the other is tidying up. */
const PAUSE_MS = 500;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  await sleep(PAUSE_MS);
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The sides take turns, so that a busy moment falls on both. */
export async function medians(rounds: number, ours: () => Promise<number>, theirs: () => Promise<number>) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push([await ours(), await theirs()]);
  return {
    unit: 'ms',
    ours: median(times.map(([time]) => time)),
    theirs: median(times.map(([, time]) => time)),
  } as const;
}
