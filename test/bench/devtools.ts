/** Times raw DevTools commands through the relay, on a foreground tab of Chrome's own port, and through Playwriter. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CdpPage } from '../support/cdp.ts';
import type { Stage } from '../support/stage.ts';
import { against, median, residentMegabytes, rounded, sideBySide, table, time } from './measuring.ts';
import { chromeSide, connect, eachSide, playwriterSide, relaySide } from './sides.ts';

/** A side that has not answered by then is counted as taking this long, which flatters it. */
const GIVE_UP_MS = 3000;
const PAGE = '<title>0</title><h1>Orders</h1><button onclick="document.title++">Go</button>';

const orGiveUp = (work) => time(() => Promise.race([work(), sleep(GIVE_UP_MS, null, { ref: false })]));

async function roundTrip(page) {
  const times = [];
  for (let index = 0; index < 300; index++)
    times.push(await time(() => page.send('Runtime.evaluate', { expression: `${index} + 1` })));
  return median(times);
}

const pipelined = (page) =>
  time(() =>
    Promise.all(
      Array.from({ length: 2000 }, (_, index) => page.send('Runtime.evaluate', { expression: `${index} + 1` })),
    ),
  );

async function screenshot(page, round) {
  await page.evaluate(`document.body.style.background = 'hsl(${round * 20} 50% 80%)'`);
  return orGiveUp(() => page.send('Page.captureScreenshot').catch(() => sleep(GIVE_UP_MS)));
}

async function click(page) {
  const before = await page.evaluate('document.title');
  const { x, y } = await page.evaluate('document.querySelector("button").getBoundingClientRect().toJSON()');
  const ms = await orGiveUp(() => page.clickAt(x + 5, y + 5).catch(() => sleep(GIVE_UP_MS)));
  return (await page.evaluate('document.title')) === before ? GIVE_UP_MS : ms;
}

/** The same commands sent by script inside the extension, with no socket and no relay. No extension can be faster. */
async function insideExtension(stage: Stage) {
  const tabId = (await stage.status()).agents.find(({ id }) => id === 'key:bench').tabs[0].id;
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
  return [inTurn / 300, atOnce];
}

export async function benchDevTools(stage: Stage) {
  const idle = residentMegabytes(stage.relay.pid);
  const sides = {
    relay: await relaySide(stage),
    chrome: await chromeSide(stage),
    playwriter: await playwriterSide(stage),
  };
  const clients = await eachSide(sides, (side) => connect(side, 'bench'));
  const url = stage.site.page(PAGE);
  const pages = await eachSide(clients, (cdp) => cdp.open(url));
  const newTab = async (cdp) => {
    let page: CdpPage;
    const ms = await time(async () => {
      page = await cdp.open(url);
    });
    assert.equal(await page.evaluate('document.title'), '0');
    await page.close();
    return ms;
  };

  const figures = [
    ['Round trip', await sideBySide(pages, roundTrip, { rounds: 11 }), 2, 0.8],
    ['2,000 pipelined commands', await sideBySide(pages, pipelined), 1.75, 0.5],
    ['Screenshot', await sideBySide(pages, screenshot, { rounds: 9 }), 1.25, 0.1],
    ['Click', await sideBySide(pages, click, { rounds: 9 }), 1.25, 0.1],
    ['New tab, loaded', await sideBySide(clients, newTab, { rounds: 11, pauseMs: 700 }), 0.5, 0.125],
  ];
  const after = residentMegabytes(stage.relay.pid);
  const floors = (await insideExtension(stage)).map(
    (ms, index) => `${rounded(ms)} ms (${against(ms / figures[index][1].chrome)})`,
  );
  for (const cdp of Object.values(clients)) cdp.socket.terminate();
  const rows = figures.map(([name, { relay, chrome, playwriter }, chromeGoal, playwriterGoal]) => [
    name,
    ...[relay, chrome].map((ms) => `${rounded(ms)} ms`),
    playwriter >= GIVE_UP_MS && ['Screenshot', 'Click'].includes(name)
      ? 'not done in 3 s'
      : `${rounded(playwriter)} ms`,
    against(relay / chrome, chromeGoal),
    against(relay / playwriter, playwriterGoal),
  ]);
  const head = ['Work', 'Chrome Relay', "Chrome's port", 'Playwriter', "To Chrome's port", 'To Playwriter'];
  return `${table(head, rows)}\n\nInside the extension, with no relay: round trip ${floors[0]}, pipelined ${floors[1]}.\n\nRelay memory: ${against(idle, 80, ' MB')} idle, ${against(after, 150, ' MB')} after this run.`;
}
