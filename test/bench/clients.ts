/** Times whole steps of the three real clients beside Chrome's own port. */
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { run } from '../support/processes.ts';
import { AGENT_BROWSER, type Stage } from '../support/stage.ts';
import { compared, sideBySide, table, time } from './measuring.ts';
import { chromeSide, eachSide, relaySide } from './sides.ts';

export const orders = (rows) =>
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

export async function benchClients(stage: Stage) {
  const sides = { relay: await relaySide(stage), chrome: await chromeSide(stage) };
  const rows = [];
  const add = (name, times) => rows.push([name, ...compared(times)]);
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

  return table(['Work', 'Chrome Relay', "Chrome's port", 'Ratio'], rows);
}
