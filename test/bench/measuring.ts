import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function time(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Each side's median over several rounds. The sides take turns, so that a slow moment falls on all alike, and each
 * turn starts after a pause in which the side before can tidy up. The first round only warms up.
 */
export async function sideBySide(sides, measure, { rounds = 7, pauseMs = 150 } = {}) {
  const results = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, side] of Object.entries(sides)) {
      await sleep(pauseMs);
      const result = await measure(side, round);
      if (round > 0) results[name].push(result);
    }
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values)]));
}

export const residentMegabytes = (pid: number) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export const rounded = (value: number) => Number(value.toPrecision(value < 1000 ? 3 : 4));

export function against(value: number, goal?: number, unit = '×') {
  const verdict = goal === undefined ? '' : ` (goal ${goal}${unit}, ${value <= goal ? 'met' : 'MISSED'})`;
  return `${unit === '×' ? value.toFixed(2) : rounded(value)}${unit}${verdict}`;
}

/** Both sides' times and their ratio, as cells of a table. */
export const compared = ({ relay, chrome }, goal?: number) => [
  `${rounded(relay)} ms`,
  `${rounded(chrome)} ms`,
  against(relay / chrome, goal),
];

export function table(head: string[], rows: unknown[][]) {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
