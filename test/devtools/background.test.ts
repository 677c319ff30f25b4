import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

const pixelAt = (png, x, y) => {
  const { data, width } = PNG.sync.read(png);
  return [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
};

const LATE_BUTTON = `<div id=spot style="height:20px"></div><script>
  let frames = 0;
  const tick = () => ++frames < 30 ? requestAnimationFrame(tick) : new IntersectionObserver(([entry], observer) => {
    if (!entry.isIntersecting) return;
    observer.disconnect();
    spot.innerHTML = '<button onclick="fetch(\\'/clicked\\')">Late</button>';
  }).observe(spot);
  tick();
</script>`;

test('a button that needs animation frames and an intersection can be clicked, also in a cross-site frame', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.page(`${LATE_BUTTON}<iframe src="${site.page(LATE_BUTTON, 'two.test')}"></iframe>`));
  await page.getByRole('button').click();
  await page.frameLocator('iframe').getByRole('button').click();
  await expect.poll(() => site.visitsTo('/clicked').map(({ host }) => host)).toEqual(['app.test', 'two.test']);
});

test('a tab that was never shown is captured as it is now: collapsed, full page and minimised', async ({
  agent,
  site,
  chrome,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.page('<body style="margin:0;height:3000px">'));
  const paint = (colour) => page.evaluate((value) => document.body.style.setProperty('background', value), colour);
  expect(await chrome.groups()).toMatchObject([{ title: 'Agents', collapsed: true }]);
  await paint('rgb(255,0,0)');
  expect(pixelAt(await page.screenshot(), 5, 5)).toEqual([255, 0, 0]);
  await paint('rgb(0,255,0)');
  expect(pixelAt(await page.screenshot({ fullPage: true }), 5, 2900)).toEqual([0, 255, 0]);

  const setState = (state) =>
    chrome.inExtension(async (state) => chrome.windows.update((await chrome.windows.getAll())[0].id, { state }), state);
  await setState('minimized');
  await paint('rgb(0,0,255)');
  expect(pixelAt(await page.screenshot(), 5, 5)).toEqual([0, 0, 255]);
  await setState('normal');
});

test("a client's own screencast and the app's thumbnail work beside keeping awake", async ({
  agent,
  site,
  person,
  stage,
}) => {
  const page = await (await agent.cdp()).open(site.page('<body style="background:teal">'));
  const frame = page.next('Page.screencastFrame');
  await page.send('Page.startScreencast', { format: 'png' });
  expect(PNG.sync.read(Buffer.from((await frame).data, 'base64')).width).toBeGreaterThan(500);
  await page.send('Page.stopScreencast');
  const [{ profile, tabs }] = (await stage.status()).agents;
  expect(await person.call('tabs.thumbnail', { profile, tabId: tabs[0].id })).toMatch(
    /^data:image\/jpeg;base64,.{200}/,
  );
  expect(pixelAt(Buffer.from((await page.send('Page.captureScreenshot')).data, 'base64'), 5, 5)).toEqual([0, 128, 128]);
});

test('three sites nested in frames, one added after a click, work also after reconnecting', async ({ agent, site }) => {
  const form = (name) =>
    `<input aria-label="${name}"><button onclick="fetch('/said?' + document.querySelector('input').value)">Say</button>`;
  const inner = site.page(form('inner'), 'three.test');
  const middle = site.page(
    `${form('middle')}<a href="#" onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=${inner}></iframe>')">More</a>`,
    'two.test',
  );
  const first = await agent.playwright({ session: 'nested' });
  const opened = await first.newPage();
  await opened.goto(site.page(`${form('outer')}<iframe width=700 height=400 src="${middle}"></iframe>`));
  await opened.frameLocator('iframe').getByText('More').click();

  const workInEach = async (page, word) => {
    site.visits = [];
    for (const frame of [page, page.frameLocator('iframe'), page.frameLocator('iframe').frameLocator('iframe')]) {
      await frame.getByRole('textbox').clear();
      await frame.getByRole('textbox').pressSequentially(word);
      await frame.getByRole('button').click();
    }
    const said = () => site.visitsTo('/said').map(({ host, query }) => `${host} ${[...query.keys()]}`);
    await expect.poll(said).toEqual([`app.test ${word}`, `two.test ${word}`, `three.test ${word}`]);
  };
  await workInEach(opened, 'one');
  await first.browser().close();
  const second = await agent.playwright({ session: 'nested' });
  await workInEach(second.pages()[0], 'two');
  await second.browser().close();

  const [page] = await (await agent.puppeteer({ session: 'nested' })).pages();
  const deepest = await page.waitForFrame((frame) => frame.url() === inner);
  expect(await deepest.$eval('input', (input) => input.value)).toBe('two');
});

test('a navigation that follows hard on another is answered', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(site.url());
  for (let round = 0; round < 10; round++) await page.send('Page.navigate', { url: site.url(`/${round}`) });
  expect(await page.waitFor('document.querySelector("h1")?.textContent.endsWith("/9")')).toBe(true);
});

test('a click right after a page has loaded lands, also on one that shows nothing', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open();
  for (const content of ['', 'Text', '']) {
    await page.goto(site.page(`<body style="height:100vh" onclick="document.title = 'clicked'">${content}`));
    await page.clickAt(20, 20);
    expect(await page.evaluate('document.title')).toBe('clicked');
  }
});

test('workers can be reached, and run whether or not a client cares', async ({ agent, other, site }) => {
  site.route(
    '/worker.js',
    (_, response) =>
      void response.setHeader('content-type', 'text/javascript').end('self.answer = 42; postMessage("up")'),
  );
  const url = site.page('<script>new Worker("/worker.js").onmessage = ({ data }) => document.title = data</script>');
  const page = await (await agent.playwright()).newPage();
  const [worker] = await Promise.all([page.waitForEvent('worker'), page.goto(url)]);
  await expect.poll(() => worker.evaluate('self.answer')).toBe(42);
  expect(await (await (await other.cdp()).open(url)).waitFor('document.title')).toBe('up');
});

test('an HTTP address works for clients that ask /json/version', async ({ agent, site, chrome }) => {
  const { token } = await agent.call('credentials');
  const origin = new URL(await agent.url()).origin.replace('ws:', 'http:');
  const browser = await chromium.connectOverCDP(origin, { headers: { authorization: `Bearer ${token}` } });
  const page = await browser.contexts()[0].newPage();
  await page.goto(site.url());
  expect(`Chrome/${browser.version()}`).toBe((await chrome.cdp.send('Browser.getVersion')).product);
  await browser.close();
});
