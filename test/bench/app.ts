import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ELECTRON, NO_ELECTRON } from '../app/support/app.ts';
import { AppStage } from '../app/support/app-stage.ts';
import { writeAuditDay } from '../app/support/audit-log.ts';
import { run } from '../support/processes.ts';

const ROUNDS = 20;
const IDLE_SECONDS = 20;

export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | '% of a core';
  limit: number;
}

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** Resolves in the page, with the time at which the first frame after this condition came true was drawn. */
const whenDrawn = (condition: string) => `new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => (${condition}) ? setTimeout(() => resolve(Date.now())) : look());
  look();
})`;

async function timeStateChanges({ app, person }: AppStage) {
  await app.openPopover();
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const pausing = round % 2 === 0;
    const drawn = app.popover.evaluate(
      whenDrawn(`(document.querySelector('h1').textContent === 'Paused') === ${pausing}`),
    );
    await sleep(200);
    const start = Date.now();
    await person.call(pausing ? 'pause' : 'resume');
    times.push((await drawn) - start);
  }
  await app.closePopover();
  return times;
}

/** From the menu's click until the window manager has focused the window and the view has drawn a frame. */
async function timeOpenings({ app }: AppStage) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(300);
    const open = async ({ app: electronApp }, drawn) => {
      const start = Date.now();
      const focused = new Promise((resolve) => electronApp.once('browser-window-focus', (_, view) => resolve(view)));
      globalThis.tray.menu.items[1].click();
      return (await (await focused).webContents.executeJavaScript(drawn)) - start;
    };
    times.push(await app.electron.evaluate(open, whenDrawn('true')));
    await app.closePopover();
  }
  return times;
}

/** Linux's `ps` rounds to seconds, so there the clock ticks come from /proc. */
async function cpuSeconds(pids: number[]) {
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  if (process.platform === 'linux') {
    const ticks = pids.flatMap((pid) =>
      readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13),
    );
    return sum(ticks.map(Number)) / 100;
  }
  const times = (await run('ps', ['-o', 'time=', '-p', pids.join()])).stdout.trim().split(/\s+/);
  return sum(times.map((time) => time.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0)));
}

async function measureIdle(stage: AppStage) {
  const appPids = await stage.app.electron.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  const pids = [...appPids, (await stage.status()).pid];
  await sleep(5000);
  const before = await cpuSeconds(pids);
  await sleep(IDLE_SECONDS * 1000);
  return (((await cpuSeconds(pids)) - before) / IDLE_SECONDS) * 100;
}

/** The time between frames while every frame jumps to other rows of a log of 100,000 entries. */
async function timeScrolling({ app, relay }: AppStage) {
  writeAuditDay(relay.home.dir, 100_000);
  const window = await app.openPage('Activity');
  await window.getByRole('listbox').press('End');
  await window.getByText('100,000 entries').waitFor();
  return window.getByRole('listbox').evaluate(async (list) => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 200; ) {
      list.scrollTop += list.scrollHeight / 210;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  });
}

/** The app's figures, from the real app on the real relay with a profile connected. None without Electron. */
export async function benchApp(): Promise<Figure[]> {
  if (!ELECTRON) return [];
  const stage = new AppStage();
  try {
    await stage.start();
    const changes = await timeStateChanges(stage);
    const openings = await timeOpenings(stage);
    const idle = await measureIdle(stage);
    const frames = await timeScrolling(stage);
    return [
      { name: 'A change of state shows (median)', value: percentile(changes, 0.5), unit: 'ms', limit: 100 },
      { name: 'A change of state shows (90th percentile)', value: percentile(changes, 0.9), unit: 'ms', limit: 100 },
      { name: 'The popover opens (median)', value: percentile(openings, 0.5), unit: 'ms', limit: 100 },
      { name: 'The popover opens (90th percentile)', value: percentile(openings, 0.9), unit: 'ms', limit: 100 },
      { name: 'App and relay idle', value: idle, unit: '% of a core', limit: 1 },
      {
        name: 'A frame while scrolling 100,000 entries (median)',
        value: percentile(frames, 0.5),
        unit: 'ms',
        limit: 20,
      },
    ];
  } finally {
    await stage.dispose();
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const figures = await benchApp();
  if (figures.length === 0) console.log(`Skipped: ${NO_ELECTRON}.`);
  for (const { name, value, unit, limit } of figures) {
    console.log(`${name}: ${Number(value.toFixed(2))} ${unit}, limit ${limit}${value > limit ? ', MISSED' : ''}`);
  }
}
