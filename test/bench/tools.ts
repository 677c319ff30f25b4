/** Times the tools beside @playwright/mcp and Playwright, each on Chrome's own port in a second Chrome. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT } from '../../build/sources.ts';
import { Chrome } from '../support/chrome.ts';
import { TLS_FLAGS } from '../support/oidc.ts';
import { Stage } from '../support/stage.ts';
import { connectMcp, connectOurMcp } from '../tools/calling.ts';
import { html, table } from '../tools/pages/kinds.ts';
import { startApps, TASKS } from '../tools/tasks.ts';
import { measureFetch } from './fetch.ts';
import { WITH_CODE, WITH_TOOLS } from './playwright-tasks.ts';
import { type Figure, medians, timed } from './side-by-side.ts';

const USUAL_PARTS = ['tasks', 'actions', 'fetch'];
const PARTS = [...USUAL_PARTS, 'large'];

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
    return timed(async () => assert((await own(ours.use)).includes(shows)));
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

async function everyPart(use, offset = 0): Promise<string> {
  const part = await use('read_page', { target: 'table', offset });
  const next = /with offset (\d+)/.exec(part)?.[1];
  return next ? part + (await everyPart(use, Number(next))) : part;
}

async function measureTable(sides, rows: number, goal?: number): Promise<Figure[]> {
  const url = sides.stage.site.page(table(rows));
  const row = `Customer ${rows - 9}`;
  const compare = (name: string, own, peer, shows: string) => compareCall(sides, name, url, own, peer, shows);
  return [
    {
      ...(await compare(
        `Outline of ${rows} rows, ours folded`,
        (use) => use('read_page'),
        ['browser_snapshot'],
        'Export',
      )),
      goal,
    },
    await compare(`Outline of ${rows} rows, ours unfolded in several calls`, everyPart, ['browser_snapshot'], row),
    await compare(
      `Finding one of ${rows} rows`,
      (use) => use('find', { query: row }),
      ['browser_find', { text: row }],
      row,
    ),
  ];
}

async function measureActions(sides): Promise<Figure[]> {
  const { site } = sides.stage;
  site.route('/sent', () => html('<h1>Thank you</h1>'));
  const form = site.page(
    html('<form method="post" action="/sent"><label>Name <input name="name"></label><button>Send</button></form>'),
  );
  const [own, peer] = [(use) => use('click', { target: 'Send' }), ['browser_click', { target: 'text=Send' }]];
  const click = await compareCall(sides, 'A click that submits a form', form, own, peer, 'Thank you');
  assert.equal(site.visitsTo('/sent').length, 2 * sides.rounds);
  return [{ ...click, goal: 1 / 5 }, ...(await measureTable(sides, 2000, 1 / 5))];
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
