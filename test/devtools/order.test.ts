import { expect } from 'vitest';
import { test } from '../support/world.ts';

/** The relay reads them in one turn, as it does when it is busy. */
function sendAtOnce(page, commands) {
  const stream = page.cdp.socket._socket;
  stream.cork();
  const replies = commands.map(([method, params]) => page.send(method, params));
  stream.uncork();
  return Promise.all(replies);
}

test.for(['app.test', 'mail.app.test', 'bank.test'])(
  'a client that joins a page with a frame of %s gets its frame tree before its contexts',
  async (host, { agent, site }) => {
    const cdp = await agent.cdp();
    const { targetId } = await cdp.open(site.page(`<iframe src="${site.url('/', host)}"></iframe>`));
    const page = await cdp.attach(targetId);
    const heard = [];
    cdp.socket.on('message', (data) => heard.push(...(/frameTree|executionContextCreated/.exec(data) ?? [])));
    await sendAtOnce(page, [['Page.enable'], ['Page.getFrameTree'], ['Runtime.enable']]);
    expect([...new Set(heard)]).toEqual(['frameTree', 'executionContextCreated']);
  },
);

test("a client's commands keep their order on a page with a frame that it may not use", async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(site.page(`<iframe src="${site.url('/', 'mail.app.test')}"></iframe>`));
  const isDark = ['Runtime.evaluate', { expression: 'matchMedia("(prefers-color-scheme: dark)").matches' }];
  const darken = ['Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: 'dark' }] }];
  const [before, , after] = await sendAtOnce(page, [isDark, darken, isDark]);
  expect([before.result.value, after.result.value]).toEqual([false, true]);
});

test('input that is held for a page with nothing to paint arrives whole and in order', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(
    site.page("<script>typed = ''; onkeypress = ({ key }) => { typed += key }</script>"),
  );
  const text = 'abcdefghijklmnopqrstuvwxyz'.repeat(8);
  const presses = [];
  for (const letter of text) {
    presses.push(page.send('Input.dispatchKeyEvent', { type: 'char', text: letter, key: letter }));
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  await Promise.all(presses);
  expect(await page.evaluate('typed')).toBe(text);
});

test("clients learn of nested frames although their events pass Chrome's replies", async ({
  agent,
  site,
  chrome,
  onTestFinished,
}) => {
  onTestFinished(await chrome.delayReplies(100));
  const [near, far] = ['two.test', 'three.test'].map((host) => site.page('<p>Inner', host));
  const middle = site.page(`<iframe src="${near}"></iframe><iframe src="${far}"></iframe>`, 'two.test');
  const outer = site.page(`<iframe src="${middle}"></iframe>`);
  for (const client of [await agent.playwright({ session: 'a' }), await agent.puppeteer({ session: 'b' })]) {
    const page = await client.newPage();
    const script = 'globalThis.readyStateThen = document.readyState';
    await (page.addInitScript?.(script) ?? page.evaluateOnNewDocument(script));
    await page.goto(outer);
    await expect.poll(() => page.frames().map((frame) => frame.url())).toEqual([outer, middle, near, far]);
    for (const frame of page.frames().slice(2)) expect(await frame.evaluate('readyStateThen')).toBe('loading');
  }
});

test('a frame that is added while a client asks for its first frame tree is told of once', async ({ agent, site }) => {
  const cdp = await agent.cdp();
  const first = await cdp.open(site.url());
  const page = await cdp.attach(first.targetId);
  const gate = site.gate('/hold');
  // The page answers nothing until its request is, and then adds the frame before anything else.
  await first.evaluate(`void setTimeout(() => {
    const request = new XMLHttpRequest();
    request.open('GET', '/hold', false);
    request.send();
    document.body.append(document.createElement('iframe'));
  })`);
  await expect.poll(() => site.visitsTo('/hold')).toHaveLength(1);
  await page.send('Page.enable');
  const tree = page.send('Page.getFrameTree');
  await cdp.send('Browser.getVersion');
  gate.open();
  const { childFrames = [] } = (await tree).frameTree;
  await page.evaluate('0');
  expect([...childFrames, ...page.events('Page.frameAttached')]).toHaveLength(1);
});
