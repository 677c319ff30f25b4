/** Times whole steps of the three real clients, and several agents at once, beside Chrome's own port. */
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { run } from '../support/processes.ts';
import { AGENT_BROWSER, type Stage } from '../support/stage.ts';
import { against, rounded, sideBySide, table, time } from './measuring.ts';
import { chromeSide, connect, eachSide, relaySide } from './sides.ts';

const orders = (rows) =>
  `<title>Orders</title><input aria-label=Search><button onclick="document.title = 'Done'">Go</button><table>${Array.from(
    { length: rows },
    (_, row) => `<tr><td>${row}<td><a href="/order/${row}">Order ${row}</a><td>Shipped on day ${row % 28}`,
  ).join('')}</table>`;

const CLIENTS = {
  async Playwright(url) {
    const browser = await chromium.connectOverCDP(url);
    const page = await browser.contexts()[0].newPage();
    return {
      load: (address) => page.goto(address),
      read: () => page.locator('body').ariaSnapshot(),
      'fill and click': () => page.fill('input', 'order 7').then(() => page.click('button')),
      screenshot: () => page.screenshot(),
      close: () => page.close().then(() => browser.close()),
    };
  },
  async Puppeteer(url) {
    const browser = await puppeteer.connect({ browserWSEndpoint: url, defaultViewport: null });
    const page = await browser.newPage();
    return {
      load: (address) => page.goto(address),
      read: () => page.accessibility.snapshot(),
      'fill and click': () => page.type('input', 'order 7').then(() => page.click('button')),
      screenshot: () => page.screenshot(),
      close: () => page.close().then(() => browser.disconnect()),
    };
  },
  async 'agent-browser'(url, stage, side) {
    const env = {
      ...stage.relay.env,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      AGENT_BROWSER_SOCKET_DIR: stage.relay.folder('sockets'),
    };
    const command = (...args) =>
      run(process.execPath, [AGENT_BROWSER, '--session', side, '--pin-tab', '--cdp', url, ...args], {
        env,
        maxBuffer: 1e8,
      });
    return {
      load: (address) => command('open', address),
      read: () => command('snapshot', '-i'),
      'fill and click': () => command('fill', 'input', 'order 7').then(() => command('click', 'button')),
      screenshot: () => command('screenshot', `${stage.relay.dir}/shot.png`),
      close: () => command('close'),
    };
  },
};

async function eightAgents(pages, url) {
  const work = async (page) => {
    await page.goto(url);
    for (let step = 0; step < 100; step++) await page.evaluate('document.links[7].textContent');
    await page.evaluate('document.body.innerText');
  };
  return time(() => Promise.all(pages.map(work)));
}

/** The longest that one client waits for a trivial command while another gets 20 MB. */
async function delayBehindLargeResult([large, small]) {
  let isDone = false;
  let longest = 0;
  const asking = (async () => {
    while (!isDone) longest = Math.max(longest, await time(() => small.evaluate('1')));
  })();
  await sleep(20);
  await large.evaluate('"lorem ipsum, ".repeat(20e6 / 13)');
  isDone = true;
  await asking;
  return longest;
}

export async function benchClients(stage: Stage) {
  const sides = { relay: await relaySide(stage), chrome: await chromeSide(stage) };
  const rows = [];
  const add = (name, { relay, chrome }, goal?) =>
    rows.push([name, `${rounded(relay)} ms`, `${rounded(chrome)} ms`, against(relay / chrome, goal)]);
  const urlsBySize = { 200: stage.site.page(orders(200)), '2,000': stage.site.page(orders(2000)) };

  for (const [name, start] of Object.entries(CLIENTS)) {
    const clients = await eachSide(sides, async (urlFor, side) => start(await urlFor(name), stage, side));
    for (const [size, url] of Object.entries(urlsBySize)) {
      for (const step of ['load', 'read', 'fill and click', 'screenshot']) {
        add(
          `${name}, ${size} rows: ${step}`,
          await sideBySide(clients, (client) => time(() => client[step](url)), { rounds: 3, pauseMs: 100 }),
        );
      }
    }
    for (const client of Object.values(clients)) await client.close();
  }

  const hostOf = (index) => stage.site.url('/', index % 2 ? 'two.test' : 'app.test');
  const teams = await eachSide(sides, (side) =>
    Promise.all(
      Array.from({ length: 8 }, async (_, index) => (await connect(side, `agent-${index}`)).open(hostOf(index))),
    ),
  );
  add("A wait behind another agent's 20 MB result", await sideBySide(teams, delayBehindLargeResult, { rounds: 5 }), 2);
  add(
    'Eight busy agents',
    await sideBySide(teams, (pages) => eightAgents(pages, urlsBySize[200]), { rounds: 5, pauseMs: 500 }),
    1.5,
  );
  for (const { cdp } of Object.values(teams).flat()) await cdp.close();
  return table(['Work', 'Chrome Relay', "Chrome's port", 'Ratio'], rows);
}
