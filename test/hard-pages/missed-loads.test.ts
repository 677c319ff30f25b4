/** Navigations and requests that a client has seen begin, and that go on while it can hear nothing. */
import { expect } from 'vitest';
import { cuedPage, withPasswordManager } from '../support/password-manager.ts';
import { eventually } from '../support/processes.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({ chrome: withPasswordManager });

const ARRIVED = '<title>Arrived</title><script>onload = () => setTimeout(() => fetch("/arrived"))</script>';
const CLIENTS = ['playwright', 'puppeteer'];

const timings = CLIENTS.flatMap((client) => ['during', 'after'].map((when) => [client, when]));

test.for(timings)(
  "%s's goto succeeds when its page comes %s a detach",
  async ([client, when], { agent, site, chrome }) => {
    const { url, detach } = cuedPage({ site, chrome });
    const slow = site.gate('/slow', ARRIVED);
    const page = await (await agent[client]()).newPage();
    await page.goto(url);
    const going = page.goto(site.redirect(site.url('/slow', 'two.test')));
    await site.untilVisited('/slow');
    const letAttach = await detach();
    if (when === 'after') await letAttach();
    slow.open();
    await site.untilVisited('/arrived');
    if (when === 'during') await letAttach();
    expect((await going).status()).toBe(200);
    expect(await page.title()).toBe('Arrived');
    expect(site.visitsTo('/slow')).toHaveLength(1);
  },
);

test.for(['no content', 'no answer'])(
  'a goto that meets %s during a detach is not reported as done, and the tab goes on',
  async (outcome, { agent, site, chrome }) => {
    const { url, detach } = cuedPage({ site, chrome });
    const page = await (await agent.playwright()).newPage();
    await page.goto(url);
    const responses = [];
    const slow = site.route('/slow', (_, response) => void responses.push(response));
    const going = page.goto(slow).catch(({ message }) => message);
    await site.untilVisited('/slow');
    const letAttach = await detach();
    const answer = (response) => void (outcome === 'no content' ? response.writeHead(204).end() : response.destroy());
    site.route('/slow', (_, response) => answer(response));
    responses.forEach(answer);
    await expect.poll(async () => (await chrome.groupedTabs()).map(({ status }) => status)).not.toContain('loading');
    await letAttach();
    expect(await going).toContain('INTERRUPTED');
    expect(await page.locator('body').evaluate(({ localName }) => localName, undefined, { timeout: 10_000 })).toBe(
      'body',
    );
  },
);

test("Puppeteer's wait for a form's answer ends when that came during a detach", async ({ agent, site, chrome }) => {
  const { url, detach } = cuedPage({ site, chrome }, '<form method=post action=/slow><button>Sign in</button></form>');
  const slow = site.gate('/slow', ARRIVED);
  const page = await (await agent.puppeteer()).newPage();
  await page.goto(url);
  const arrival = page.waitForNavigation();
  await page.click('button');
  await site.untilVisited('/slow');
  const letAttach = await detach();
  slow.open();
  await site.untilVisited('/arrived');
  await letAttach();
  expect((await arrival).status()).toBe(200);
});

test('agent-browser opens a page that finishes loading during a detach', async ({ agent, site, chrome }) => {
  const { url, detach } = cuedPage({ site, chrome }, `${ARRIVED}<img src=/picture>`);
  const picture = site.gate('/picture');
  const opening = agent.agentBrowser('open', url);
  await site.untilVisited('/cue');
  const letAttach = await detach();
  picture.open();
  await site.untilVisited('/arrived');
  await letAttach();
  expect(await opening).toContain('Arrived');
});

const gaps = CLIENTS.flatMap((client) => ['detach', 'pause'].map((gap) => [client, gap]));

test.for(gaps)(
  '%s hears of each request that ended during a %s, and waits on for the others',
  async ([client, gap], { agent, site, chrome, person }) => {
    // A page's own record of its requests is soon full.
    const { url, detach } = cuedPage({ site, chrome }, '<script>performance.setResourceTimingBufferSize(0)</script>');
    const responses = {};
    site.route('/api', ({ body }, response) => void Object.assign(responses, { [body]: response }));
    const page = await (await agent[client]()).newPage();
    await page.goto(url);
    const [begun, statuses] = [[], {}];
    page.on('request', (request) => request.url().includes('/api') && begun.push(request));
    page.on('requestfinished', async (request) => {
      if (begun.includes(request)) statuses[request.postData()] = (await request.response()).status();
    });
    await page.evaluate(() => {
      const paths = { early: '/api?1', late: '/api?2', lateTwin: '/api', earlyTwin: '/api' };
      for (const [body, path] of Object.entries(paths))
        fetch(path, { method: 'POST', body }).then((got) => got.text().then(() => fetch('/got')));
    });
    await expect.poll(() => [begun.length, Object.keys(responses).length]).toEqual([4, 4]);
    const pause = () => person.call('pause').then(() => () => person.call('resume'));
    const endGap = await { detach, pause }[gap]();
    responses.early.writeHead(201).end('.');
    responses.earlyTwin.writeHead(202).end('.');
    await expect.poll(() => site.visitsTo('/got')).toHaveLength(2);
    await endGap();
    await expect.poll(() => statuses.early).toBe(201);
    expect([statuses.late, statuses.lateTwin]).toEqual([undefined, undefined]);
    responses.late.writeHead(203).end('.');
    responses.lateTwin.writeHead(404).end('.');
    await expect.poll(() => statuses).toEqual({ early: 201, earlyTwin: 202, late: 203, lateTwin: 404 });
  },
);

test('a request that is sent on to another host while the debugger comes back shows no body', async ({
  agent,
  site,
  chrome,
}) => {
  const { url, detach } = cuedPage({ site, chrome });
  const responses = [];
  site.route('/hop', (_, response) => void responses.push(response));
  const page = await (await agent.cdp()).open(url);
  await page.send('Network.enable');
  await page.evaluate(`void Object.assign(new Image(), { src: '/hop', onload: () => fetch('/got') })`);
  await site.untilVisited('/hop');
  const { requestId } = await eventually(() =>
    page.events('Network.requestWillBeSent').find(({ request }) => request.url.endsWith('/hop')),
  );
  const letAttach = await detach();
  // The relay is not ready before it has this reply, by when Chrome keeps bodies again.
  await chrome.inExtension(() => {
    const { sendCommand } = chrome.debugger;
    chrome.debugger.sendCommand = async (target, method, params) => {
      const reply = await sendCommand(target, method, params);
      if (method !== 'Network.enable') return reply;
      chrome.debugger.sendCommand = sendCommand;
      await new Promise((resolve) => Object.assign(globalThis, { letReply: resolve }));
      return reply;
    };
  });
  await letAttach();
  await expect.poll(() => chrome.inExtension(() => Boolean(globalThis.letReply))).toBe(true);
  const picture = '<svg xmlns="http://www.w3.org/2000/svg"><text>balance-42</text></svg>';
  const location = site.route(
    '/chart',
    (_, response) => void response.setHeader('content-type', 'image/svg+xml').end(picture),
    'bank.test',
  );
  responses[0].writeHead(302, { location }).end();
  await site.untilVisited('/got');
  await chrome.inExtension(() => globalThis.letReply());
  await page.evaluate('1');
  await expect(page.send('Network.getResponseBody', { requestId })).rejects.toThrow('bank.test');
});

test('a fetch that fails during a pause is reported as failed', async ({ agent, site, person }) => {
  const responses = [];
  site.route('/api', (_, response) => void responses.push(response));
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  await Promise.all([page.waitForRequest('**/api'), page.evaluate("void fetch('/api').catch(() => fetch('/failed'))")]);
  await site.untilVisited('/api');
  const failure = page.waitForEvent('requestfailed');
  await person.call('pause');
  responses[0].socket.end('HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n');
  await site.untilVisited('/failed');
  await person.call('resume');
  expect((await failure).url()).toBe(site.url('/api'));
});

test('a response that begins during a pause and ends after it has its status', async ({ agent, site, person }) => {
  const responses = [];
  site.route('/api', (_, response) => void responses.push(response));
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  const ask = "void fetch('/api').then((got) => (fetch('/begun'), got.text()))";
  const [request] = await Promise.all([page.waitForRequest('**/api'), page.evaluate(ask)]);
  await site.untilVisited('/api');
  await person.call('pause');
  responses[0].writeHead(201).write('.');
  await site.untilVisited('/begun');
  await person.call('resume');
  await page.evaluate('1');
  responses[0].end();
  expect((await request.response()).status()).toBe(201);
});

test("Puppeteer's goto ends although a pause hid its response's extra information", async ({
  agent,
  site,
  person,
  chrome,
}) => {
  const slow = site.gate('/slow', ARRIVED);
  const page = await (await agent.puppeteer()).newPage();
  const going = page.goto(site.url('/slow'));
  await site.untilVisited('/slow');
  // Chrome has given the extra information by the time that the relay lets a document's response through.
  await chrome.inExtension(() => {
    const { sendCommand } = chrome.debugger;
    globalThis.letThrough = undefined;
    chrome.debugger.sendCommand = async (target, method, params) => {
      if (method === 'Fetch.continueRequest') {
        chrome.debugger.sendCommand = sendCommand;
        await new Promise((resolve) => Object.assign(globalThis, { letThrough: resolve }));
      }
      return sendCommand(target, method, params);
    };
  });
  await person.call('pause');
  slow.open();
  await eventually(() => chrome.inExtension(() => Boolean(globalThis.letThrough)));
  await person.call('resume');
  await chrome.inExtension(() => globalThis.letThrough());
  expect((await going).status()).toBe(200);
});
