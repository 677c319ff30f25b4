/** Times the tools beside @playwright/mcp and Playwright, each on Chrome's own port in a second Chrome. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { ROOT } from '../../build/sources.ts';
import { Chrome } from '../support/chrome.ts';
import { TLS_FLAGS } from '../support/oidc.ts';
import { Stage } from '../support/stage.ts';
import { connectMcp, connectOurMcp } from '../tools/calling.ts';
import { html, kindsOfPage, pagesOfEveryKind, serve, table } from '../tools/pages/kinds.ts';
import { startApps, TASKS } from '../tools/tasks.ts';
import { WITH_CODE, WITH_TOOLS } from './playwright-tasks.ts';

export interface Figure {
  name: string;
  unit: 'ms' | 'bytes' | 'calls' | 'pages';
  ours: number;
  theirs: number;
  /** The most that ours may be, as a share of theirs. */
  goal?: number;
}

const USUAL_PARTS = ['tasks', 'actions', 'fetch'];
const PARTS = [...USUAL_PARTS, 'large'];
/** Playwright never sees a polling page's network go idle. */
const IDLE_TIMEOUT_MS = 3000;
/** Agents think between calls, and neither side should be timed while the other is tidying up. */
const PAUSE_MS = 500;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function timed(work: () => Promise<unknown>): Promise<number> {
  await sleep(PAUSE_MS);
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The sides take turns, so that a busy moment falls on both. */
async function medians(rounds: number, ours: () => Promise<number>, theirs: () => Promise<number>) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push([await ours(), await theirs()]);
  return {
    unit: 'ms',
    ours: median(times.map(([time]) => time)),
    theirs: median(times.map(([, time]) => time)),
  } as const;
}

async function measureTasks({ stage, plain, ours, theirs }): Promise<Figure[]> {
  const apps = await startApps(stage, plain);
  const work = async (client, runOf) => {
    const round = await apps.nextRound();
    Object.assign(client.usage, { calls: 0, bytes: 0 });
    const ms = await timed(async () => {
      for (const [name, { check }] of Object.entries(TASKS)) {
        await runOf(name)(client.use, round);
        check(round);
      }
    });
    return { ...client.usage, ms };
  };
  const own = await work(ours, (name) => TASKS[name].run);
  const peers = {
    'its page tools': await work(theirs, (name) => WITH_TOOLS[name]),
    'its run_code_unsafe': await work(theirs, (name) => WITH_CODE[name]),
  };
  return Object.entries(peers).flatMap(([way, peer]) =>
    (['calls', 'bytes', 'ms'] as const).map((unit) => ({
      name: `Five tasks, against ${way}`,
      unit,
      ours: own[unit],
      theirs: peer[unit],
      goal: unit === 'ms' ? undefined : 0.5,
    })),
  );
}

/** One call on a freshly opened page, on each side. Our result must hold `shows`. */
async function compareCall(
  { ours, theirs, rounds },
  name: string,
  url: string,
  own,
  peer,
  shows: string,
): Promise<Figure> {
  let gaveUp = false;
  const ourTurn = async () => {
    await ours.use('navigate', { url });
    return timed(async () => assert((await ours.use(...own)).includes(shows)));
  };
  const theirTurn = async () => {
    await theirs.use('browser_navigate', { url });
    return timed(() =>
      theirs.use(...peer).catch((error) => {
        assert.match(error.message, /TimeoutError/);
        gaveUp = true;
      }),
    );
  };
  const times = await medians(rounds, ourTurn, theirTurn);
  return { name: gaveUp ? `${name} (Playwright timed out)` : name, ...times };
}

async function measureTable(sides, rows: number, goal?: number): Promise<Figure[]> {
  const url = sides.stage.site.page(table(rows));
  const row = `Customer ${rows - 9}`;
  const compare = (name: string, own, peer, shows: string) => compareCall(sides, name, url, own, peer, shows);
  return [
    { ...(await compare(`Outline of ${rows} rows, ours folded`, ['read_page'], ['browser_snapshot'], 'Export')), goal },
    await compare(`Finding one of ${rows} rows`, ['find', { query: row }], ['browser_find', { text: row }], row),
  ];
}

async function measureActions(sides): Promise<Figure[]> {
  const { site } = sides.stage;
  site.route('/sent', () => html('<h1>Thank you</h1>'));
  const form = site.page(
    html('<form method="post" action="/sent"><label>Name <input name="name"></label><button>Send</button></form>'),
  );
  const [own, peer] = [
    ['click', { target: 'Send' }],
    ['browser_click', { target: 'text=Send' }],
  ];
  const click = await compareCall(sides, 'A click that submits a form', form, own, peer, 'Thank you');
  assert.equal(site.visitsTo('/sent').length, 2 * sides.rounds);
  return [{ ...click, goal: 1 / 5 }, ...(await measureTable(sides, 2000, 1 / 5))];
}

async function measureFetch({ stage: { site }, plain, ours, rounds }): Promise<Figure[]> {
  const otherSite = site.url('', 'two.test');
  serve(site, pagesOfEveryKind(otherSite));
  const browser = await chromium.connectOverCDP(plain.endpoint);
  const page = await browser.contexts()[0].newPage();
  const kinds = [];
  for (const [name, { expected }] of Object.entries(kindsOfPage(otherSite))) {
    const url = site.url(`/kinds/${name}`);
    const texts = { ours: '', theirs: '' };
    let goesIdle = true;
    const own = async () => {
      texts.ours = await ours.use('fetch', { url, limit: 1_000_000 });
    };
    const peer = async () => {
      await page.goto(url, { waitUntil: 'networkidle', timeout: IDLE_TIMEOUT_MS }).catch((error) => {
        assert.equal(error.name, 'TimeoutError');
        goesIdle = false;
      });
      texts.theirs = await page.innerText('body');
    };
    const afterPeer = async () => {
      const time = await timed(peer);
      await page.goto('about:blank');
      return time;
    };
    const times = await medians(Math.ceil(rounds / 2), () => timed(own), afterPeer);
    const isWhole = (text: string) => Number(expected.every((part) => text.includes(part)));
    kinds.push({ name, ...times, goesIdle, whole: { ours: isWhole(texts.ours), theirs: isWhole(texts.theirs) } });
  }
  await browser.close();
  const totals = (list) => ({ ours: sum(list.map(({ ours }) => ours)), theirs: sum(list.map(({ theirs }) => theirs)) });
  const idle = kinds.filter(({ goesIdle }) => goesIdle);
  const both = idle.filter(({ whole }) => whole.ours && whole.theirs);
  return [
    ...kinds.map(({ name, ours, theirs, goesIdle }) => ({
      name: `fetch: ${name}${goesIdle ? '' : ' (never idle)'}`,
      unit: 'ms',
      ours,
      theirs,
    })),
    { name: `fetch: all ${kinds.length} kinds`, unit: 'ms', ...totals(kinds), goal: 1 / 3 },
    {
      name: `fetch: the ${both.length} kinds that go idle and both read in full`,
      unit: 'ms',
      ...totals(both),
      goal: 1 / 3,
    },
    { name: 'fetch: kinds read in full', unit: 'pages', ...totals(kinds.map(({ whole }) => whole)) },
  ];
}

export async function benchTools({ rounds = 5, parts = USUAL_PARTS } = {}): Promise<Figure[]> {
  const stage = new Stage();
  try {
    await stage.start({ chrome: { flags: TLS_FLAGS } });
    const plain = stage.own(
      await new Chrome(stage.desktop, stage.relay, { name: 'plain', extensions: [], flags: TLS_FLAGS }).start(),
    );
    const agent = await stage.startAgent();
    const ours = await connectOurMcp(agent);
    const args = [join(ROOT, 'node_modules/@playwright/mcp/cli.js'), '--cdp-endpoint', plain.endpoint];
    const theirs = await connectMcp({ args, env: agent.env, cwd: agent.cwd });
    stage.own({ dispose: () => Promise.all([ours.close(), theirs.close()]) });

    const listBytes = async (client) => Buffer.byteLength(JSON.stringify(await client.listTools()));
    const figures: Figure[] = [
      { name: 'Tool list', unit: 'bytes', ours: await listBytes(ours), theirs: await listBytes(theirs) },
    ];
    const measures = {
      tasks: measureTasks,
      actions: measureActions,
      fetch: measureFetch,
      large: (sides) => measureTable({ ...sides, rounds: 1 }, 20_000),
    };
    for (const part of parts) {
      figures.push(...(await measures[part]({ stage, plain, ours, theirs, rounds })));
      await ours.use('tabs', { close_all: true });
      await theirs.use('browser_navigate', { url: 'about:blank' });
    }
    return figures;
  } finally {
    await stage.dispose();
  }
}

export function toolsTable(figures: Figure[]): string {
  const rows = figures.map(({ name, unit, ours, theirs, goal }) => {
    const verdict = goal ? `${goal.toFixed(2)}, ${ours / theirs <= goal ? 'met' : 'missed'}` : '';
    return `| ${name} | ${Math.round(ours)} ${unit} | ${Math.round(theirs)} ${unit} | ${(ours / theirs).toFixed(2)} | ${verdict} |`;
  });
  return ['| Work | Chrome Relay | Playwright | Ratio | Goal |', '|---|---|---|---|---|', ...rows].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const parts = process.argv.slice(2);
  assert(
    parts.every((part) => PARTS.includes(part)),
    `The parts are ${PARTS.join(', ')}.`,
  );
  console.log(toolsTable(await benchTools({ parts: parts.length > 0 ? parts : USUAL_PARTS })));
}
