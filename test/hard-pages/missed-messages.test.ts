/** What a page asks of the relay, and what it is sent, while the debugger is away. */
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { cuedPage, withPasswordManager } from '../support/password-manager.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({ chrome: withPasswordManager });

/** Runs the script once `/go` answers, and then reports to `/done`. */
const onGo = (script) => `<script>fetch('/go').then(() => { ${script}; fetch('/done') })</script>`;
const LISTEN = '<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>';

async function duringDetach(site, detach, go) {
  const letAttach = await detach();
  go.open();
  await site.untilVisited('/done');
  await letAttach();
}

test('a popup and a download that a page starts meanwhile come once each', async ({
  agent,
  site,
  chrome,
  undisturbed: _,
}) => {
  const go = site.gate('/go');
  const link = '<a id=file href="data:,exact" download=notes.txt></a>';
  const { url, detach } = cuedPage({ site, chrome }, link + onGo("open('/second'); file.click()"));
  const page = await (await agent.playwright()).newPage();
  await page.goto(url);
  await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/first")')]);
  const arrivals = Promise.all([page.waitForEvent('popup'), page.waitForEvent('download')]);
  await duringDetach(site, detach, go);
  const [popup, download] = await arrivals;
  expect(await popup.innerText('h1')).toBe('app.test/second');
  expect(readFileSync(await download.path(), 'utf8')).toBe('exact');
  expect([site.visitsTo('/first').length, site.visitsTo('/second').length]).toEqual([1, 1]);
});

test.for(['popup', 'opener'])(
  "a popup's answer and its closing reach its opener while the %s is detached",
  async (detached, { agent, site, chrome }) => {
    const go = site.gate('/go');
    const html = {
      opener: LISTEN,
      popup: `<script>opener.postMessage('ready', '*')</script>${onGo("opener.postMessage('token', '*'); close()")}`,
    };
    const { url, detach } = cuedPage({ site, chrome }, html[detached]);
    const urlOf = (side) => (side === detached ? url : site.page(html[side], 'two.test'));
    const page = await (await agent.playwright()).newPage();
    await page.goto(urlOf('opener'));
    await page.evaluate((url) => void Object.assign(window, { popup: open(url) }), urlOf('popup'));
    await page.waitForFunction('heard.length === 1');
    await duringDetach(site, detach, go);
    await expect.poll(() => page.evaluate('[heard, popup.closed]')).toEqual([['ready', 'token'], true]);
  },
);

test('an opener that is detached learns that its popup was closed', async ({ agent, site, chrome }) => {
  const { url, detach } = cuedPage({ site, chrome });
  const page = await (await agent.playwright()).newPage();
  await page.goto(url);
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void (popup = open("/"))')]);
  const letAttach = await detach();
  await popup.close();
  await letAttach();
  await expect.poll(() => page.evaluate('popup.closed')).toBe(true);
});

test('a new relay does not open again what the one before has opened', async ({ agent, site, relay, person }) => {
  await agent.agentBrowser('open', site.url());
  await agent.agentBrowser('eval', 'void open("/first")');
  await site.untilVisited('/first');
  const countTabs = async () => (await person.call('status')).agents.find(({ id }) => id === agent.id).tabs.length;
  const before = await countTabs();
  await relay.kill();
  await relay.start();
  await agent.agentBrowser('eval', 'void open("/second")');
  await site.untilVisited('/second');
  expect([await countTabs(), site.visitsTo('/first').length]).toEqual([before + 1, 1]);
});

test('what a page logs and throws meanwhile is told once', async ({ agent, site, chrome }) => {
  const go = site.gate('/go');
  const script = "console.log('during'); queueMicrotask(() => { throw new Error('broken') })";
  const { url, detach } = cuedPage({ site, chrome }, `<script>console.log('before')</script>${onGo(script)}`);
  const page = await (await agent.playwright()).newPage();
  const lines = [];
  page.on('console', (line) => lines.push(line.text())).on('pageerror', ({ message }) => lines.push(message));
  await page.goto(url);
  await duringDetach(site, detach, go);
  await page.evaluate("console.log('after')");
  expect(lines).toEqual(['before', 'during', 'broken', 'after']);
});

test('what a page logs while the person has it is never told', async ({ agent, site, person }) => {
  const go = site.gate('/go');
  const page = await (await agent.playwright()).newPage();
  const lines = [];
  page.on('console', (line) => lines.push(line.text()));
  await page.goto(site.page(onGo("console.log('private')")));
  const { profile, tabs } = (await person.call('status')).agents.find(({ id }) => id === agent.id);
  const tab = { profile, tabId: tabs[0].id };
  await person.call('tabs.show', tab);
  go.open();
  await site.untilVisited('/done');
  await person.call('tabs.handBack', tab);
  await page.evaluate("console.log('after')");
  expect(lines).toEqual(['after']);
});

test('what a hidden frame throws meanwhile is not told, though the frame has gone', async ({ agent, site, chrome }) => {
  const go = site.gate('/go');
  const thrower = `queueMicrotask(() => { throw new Error('balance-42') }); parent.postMessage('thrown', '*')`;
  const hidden = site.page(`<script>fetch('/go').then(() => { ${thrower} })</script>`, 'mail.app.test');
  const remove = `<script>onmessage = () => { document.querySelector('iframe').remove(); fetch('/done') }</script>`;
  const { url, detach } = cuedPage({ site, chrome }, `<iframe src="${hidden}"></iframe>${remove}`);
  const page = await (await agent.cdp()).open(url);
  await page.send('Runtime.enable');
  await duringDetach(site, detach, go);
  await page.evaluate('1');
  expect(page.events('Runtime.exceptionThrown')).toEqual([]);
});

test('killing an agent that has a popup is no fault', async ({ agent, site, person, relay }) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/")')]);
  await person.call('kill', { agent: agent.id });
  await person.call('resume');
  expect(relay.log()).not.toContain('Unhandled');
});
