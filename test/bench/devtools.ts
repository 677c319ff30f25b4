/** Times DevTools commands through the relay, on a foreground tab of Chrome's own port, and through Playwriter. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from '../support/stage.ts';
import { DRIVERS } from './drivers.ts';
import { against, median, residentMegabytes, rounded, sideBySide, table, time } from './measuring.ts';
import { chromeSide, eachSide, playwriterSide, relaySide } from './sides.ts';

/** A side that has not answered by then is counted as taking this long, which flatters it. */
const GIVE_UP_MS = 3000;
const PAGE = '<title>0</title><h1>Orders</h1><button onclick="document.title++">Go</button>';

const orGiveUp = (work) =>
  time(() => Promise.race([work().catch(() => sleep(GIVE_UP_MS)), sleep(GIVE_UP_MS, null, { ref: false })]));

const add = (page, index) => page.run(`${index} + 1`);

async function roundTrip(page) {
  const times = [];
  for (let index = 0; index < 300; index++) times.push(await time(() => add(page, index)));
  return median(times);
}

const pipelined = (page) => time(() => Promise.all(Array.from({ length: 2000 }, (_, index) => add(page, index))));

async function screenshot(page, round) {
  await page.evaluate(`document.body.style.background = 'hsl(${round * 20} 50% 80%)'`);
  return orGiveUp(page.screenshot);
}

async function click(page) {
  const before = await page.evaluate('document.title');
  const ms = await orGiveUp(await page.aim());
  return (await page.evaluate('document.title')) === before ? GIVE_UP_MS : ms;
}

async function clickInSeries(page) {
  const times = [await click(page)];
  const start = performance.now();
  while (times.length < 20 && performance.now() - start < GIVE_UP_MS / 3) times.push(await click(page));
  return median(times);
}

async function newTab(client, url: string) {
  const start = performance.now();
  const page = await client.open(url);
  const ms = performance.now() - start;
  assert.equal(await page.evaluate('document.title'), '0');
  await page.close();
  return ms;
}

/** The same commands sent by script inside the extension, with no socket and no relay. No extension can be faster. */
async function insideExtension(stage: Stage, key: string) {
  const tabId = (await stage.status()).agents.find(({ id }) => id === `key:${key}`).tabs[0].id;
  const timed = (work: string) => `async (tabId) => {
    const send = (index) => chrome.debugger.sendCommand({ tabId }, 'Runtime.evaluate', { expression: index + ' + 1' });
    const start = performance.now();
    ${work};
    return performance.now() - start;
  }`;
  const scripts = {
    inTurn: timed('for (let index = 0; index < 300; index++) await send(index)'),
    atOnce: timed('await Promise.all(Array.from({ length: 2000 }, (_, index) => send(index)))'),
  };
  const { inTurn, atOnce } = await sideBySide(scripts, (script) => stage.chrome.inExtension(script, tabId), {
    rounds: 5,
  });
  return `round trip ${rounded(inTurn / 300)} ms, pipelined ${rounded(atOnce)} ms`;
}

async function measure(clients, pages, url: string) {
  const figures = [
    ['Round trip', await sideBySide(pages, roundTrip, { rounds: 11 }), 2, 0.8],
    ['2,000 pipelined commands', await sideBySide(pages, pipelined), 1.75, 0.5],
    ['Screenshot', await sideBySide(pages, screenshot, { rounds: 9 }), 1.25, 0.1],
    ['Click, one of a series', await sideBySide(pages, clickInSeries, { rounds: 5 }), 1.25, 0.1],
    ['Click, after a pause', await sideBySide(pages, click, { rounds: 9 }), 1.25, 0.1],
    [
      'New tab, loaded',
      await sideBySide(clients, (each) => newTab(each, url), { rounds: 11, pauseMs: 700 }),
      0.5,
      0.125,
    ],
  ];
  const rows = figures.map(([name, { relay, chrome, playwriter }, chromeGoal, playwriterGoal]) => [
    name,
    ...[relay, chrome].map((ms) => `${rounded(ms)} ms`),
    playwriter >= GIVE_UP_MS && /^(Screenshot|Click)/.test(name) ? 'not done in 3 s' : `${rounded(playwriter)} ms`,
    against(relay / chrome, chromeGoal),
    against(relay / playwriter, playwriterGoal),
  ]);
  return table(['Work', 'Chrome Relay', "Chrome's port", 'Playwriter', "To Chrome's port", 'To Playwriter'], rows);
}

export async function benchDevTools(stage: Stage) {
  const idle = residentMegabytes(stage.relay.pid);
  const sides = {
    relay: await relaySide(stage),
    chrome: await chromeSide(stage),
    playwriter: await playwriterSide(stage),
  };
  const url = stage.site.page(PAGE);
  const parts = [];
  for (const [name, drive] of Object.entries(DRIVERS)) {
    const key = `bench-${parts.length}`;
    const clients = await eachSide(sides, async (urlFor) => drive(await urlFor(key)));
    const pages = await eachSide(clients, (client) => client.open(url));
    parts.push(`${name}:\n\n${await measure(clients, pages, url)}`);
    const after = residentMegabytes(stage.relay.pid);
    parts.push(`Relay memory: ${against(idle, 80, ' MB')} idle, ${against(after, 150, ' MB')} after this.`);
    parts.push(`Inside the extension, with no relay: ${await insideExtension(stage, key)}.`);
    await eachSide(pages, (page) => page.close());
    await eachSide(clients, (client) => client.disconnect());
  }
  return parts.join('\n\n');
}
