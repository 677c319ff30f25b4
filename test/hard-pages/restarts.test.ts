import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../build/sources.ts';
import { digest } from '../../relay/protocol/proof.ts';
import { pairedExtension } from '../support/chrome.ts';
import { stop } from '../support/processes.ts';
import { test } from '../support/world.ts';

/** Makes the extension close its socket in place of sending the next message that matches. */
const dropSocketAt = (chrome, pattern) =>
  chrome.inExtension((pattern) => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      if (!new RegExp(pattern, 'm').test(data)) return send.call(this, data);
      WebSocket.prototype.send = send;
      this.close();
    };
  }, pattern);

test('a half-filled form survives kill -9 of the relay, and is still invisible to other agents', async ({
  agent,
  other,
  site,
  relay,
}) => {
  await agent.agentBrowser('open', site.page('<input aria-label=Name>'));
  await agent.agentBrowser('fill', 'input', 'half');
  await relay.kill();
  await relay.start();
  expect(await agent.agentBrowser('get', 'value', 'input')).toBe('half');
  expect(await (await other.cdp()).pages()).toEqual([]);
});

test('a page variable survives a stopped worker, with the same connection', async ({ agent, site, chrome }) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  await page.evaluate('globalThis.kept = 7');
  const stale = await page.$('h1');
  await chrome.stopWorker();
  await expect.poll(() => stale.textContent().catch(() => 'gone')).toBe('gone');
  expect(await page.evaluate('kept')).toBe(7);
});

test("a worker that was stopped as it opened a tab closes that tab, and no blank one of the person's", async ({
  chrome,
}) => {
  const [stray, own] = await chrome.inExtension(async () => {
    const open = async () => (await chrome.tabs.create({ url: 'about:blank', active: false })).id;
    await chrome.storage.session.set({ openingSince: Date.now() });
    const first = await open();
    await new Promise((resolve) => setTimeout(resolve, 2500));
    return [first, await open()];
  });
  await chrome.stopWorker();
  const ids = async () => (await chrome.tabs()).map(({ id }) => id);
  await expect.poll(ids).not.toContain(stray);
  expect(await ids()).toContain(own);
  await chrome.inExtension((id) => chrome.tabs.remove(id), own);
});

test('a click whose reply is lost with the socket happens once, and is reported truly', async ({
  agent,
  site,
  chrome,
}) => {
  const page = await (await agent.cdp()).open(
    site.page('<body style="height:100vh" onclick="globalThis.clicks = (globalThis.clicks ?? 0) + 1">'),
  );
  const mouse = (type) => page.send('Input.dispatchMouseEvent', { type, x: 20, y: 20, button: 'left', clickCount: 1 });
  await mouse('mousePressed');
  await dropSocketAt(chrome, '^r\\d+ \\{\\}$');
  expect(await mouse('mouseReleased').then(() => 'done', String)).toMatch(/^done$|INTERRUPTED/);
  expect(await page.evaluate('clicks')).toBe(1);

  await dropSocketAt(chrome, '"value":2');
  await expect(page.evaluate('++clicks')).rejects.toThrow('INTERRUPTED');
  expect(await page.evaluate('clicks')).toBe(2);
});

test('the tabs of a client that is killed mid-command close', async ({ agent, site, chrome }) => {
  const script = `const { chromium } = require('playwright-core');
    chromium.connectOverCDP(process.argv[1]).then(async (browser) => {
      const page = await browser.contexts()[0].newPage();
      await page.goto(process.argv[2]);
      await page.evaluate('fetch("/working").then(() => new Promise(() => {}))');
    })`;
  const client = spawn(process.execPath, ['-e', script, (await agent.call('credentials')).url, site.url()], {
    cwd: ROOT,
    env: agent.env,
  });
  await expect.poll(() => site.visitsTo('/working')).toHaveLength(1);
  await stop(client, 'SIGKILL');
  await expect.poll(() => chrome.groupedTabs()).toEqual([]);
});

test("a named session's tabs close when it has been idle for long enough, but not while it is paused", async ({
  agent,
  other,
  site,
  person,
  chrome,
}) => {
  const open = async (who, path) => (await who.cdp({ session: 'idle' })).open(site.url(path));
  await open(other, '/paused');
  await person.call('pause', { agent: other.id });
  await open(agent, '/idle');
  await person.call('settings.set', { name: 'idleMinutes', value: 0.03 });
  await expect.poll(async () => (await chrome.groupedTabs()).map(({ url }) => url)).toEqual([site.url('/paused')]);
  await person.call('settings.set', { name: 'idleMinutes', value: 30 });
});

test('a tab that crashes, is discarded or is closed by the person gives a coded error, and others go on', async ({
  agent,
  site,
  chrome,
}) => {
  const cdp = await agent.cdp();
  const bystander = await cdp.open(site.url('/', 'two.test'));
  const endings = {
    closed: (id) => chrome.inExtension((id) => chrome.tabs.remove(id), id),
    discarded: (id) => chrome.inExtension((id) => chrome.tabs.discard(id).then(() => 1), id),
    crashed: (id) =>
      chrome.inExtension((tabId) => void chrome.debugger.sendCommand({ tabId }, 'Page.crash').catch(() => 1), id),
  };
  for (const [name, end] of Object.entries(endings)) {
    const page = await cdp.open(site.url(`/${name}`));
    const waiting = page.evaluate('new Promise(() => {})').catch(String);
    await end((await chrome.tabs()).find(({ url }) => url.endsWith(name)).id);
    expect(await waiting, name).toContain('TAB_GONE');
    await expect(page.evaluate('1')).rejects.toThrow('TAB_GONE');
    expect(await bystander.evaluate('1')).toBe(1);
  }
  await cdp.close();
  await expect.poll(() => chrome.groupedTabs()).toEqual([]);
});

test('a profile with no window gets its tab without taking the focus', async ({
  agent,
  site,
  chrome,
  desktop,
  stage,
}) => {
  await chrome.quit();
  const editor = await desktop.openEditor();
  await chrome.start(['--no-startup-window']);
  await expect.poll(() => stage.connectedProfiles()).toBe(1);
  const focus = await desktop.watchFocus();
  const cdp = await agent.cdp();
  const page = await cdp.open(site.page('<button onclick="document.title = 1">Go</button>'));
  await page.click('button');
  expect(await page.evaluate('document.title')).toBe('1');
  expect((await page.send('Page.captureScreenshot')).data).not.toBe('');
  await cdp.close();
  await expect.poll(() => chrome.tabs()).toEqual([]);
  expect(focus.changes).toEqual([]);
  await editor.close();
});

test("after ten sessions and a browser restart nothing is left but the person's own tabs", async ({
  stage,
  site,
  chrome,
}) => {
  const work = async (index, session?) => {
    const agent = await stage.startAgent();
    await (await agent.cdp({ session })).open(site.url(`/work-${index}`));
    await agent.dispose();
  };
  await chrome.open(site.url('/own'));
  await Promise.all([1, 2, 3, 4, 5].map((index) => work(index, 'left-open')));
  // The extension notes an address a moment after the tab has reached it.
  await expect
    .poll(() => chrome.inExtension(async () => (await chrome.storage.local.get('addresses')).addresses))
    .toEqual(expect.arrayContaining([1, 2, 3, 4, 5].map((index) => digest(site.url(`/work-${index}`)))));
  await chrome.quit();
  await chrome.start(['--restore-last-session']);
  await expect.poll(() => stage.connectedProfiles()).toBe(1);
  await Promise.all([6, 7, 8, 9, 10].map((index) => work(index)));
  await expect.poll(() => chrome.tabs()).toMatchObject([{ url: site.url('/own') }]);
  expect(await chrome.groups()).toEqual([]);
  expect((await stage.status()).agents.flatMap(({ tabs }) => tabs)).toEqual([]);
  expect(
    await chrome.inExtension(async () =>
      (await chrome.debugger.getTargets()).filter(({ attached, tabId }) => attached && tabId),
    ),
  ).toEqual([]);
});

test('an extension with other code than the relay says so, and reloads itself once no agent has a tab', async ({
  agent,
  site,
  chrome,
  relay,
  stage,
}) => {
  const worker = join(pairedExtension(relay), 'worker.js');
  const code = readFileSync(worker, 'utf8');
  const stamp = join(pairedExtension(relay), 'build.txt');
  const build = readFileSync(stamp, 'utf8');
  const install = (id) => writeFileSync(worker, code.replaceAll(build, id)) ?? writeFileSync(stamp, id);
  const isOutdated = async () =>
    (await stage.status()).profiles.map(({ connected, outdated }) => connected && outdated)[0];
  install('older');
  await chrome.inExtension(() => void setTimeout(() => chrome.runtime.reload(), 100));
  await expect.poll(isOutdated).toBe(true);

  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  install(build);
  expect(await page.evaluate('1')).toBe(1);
  await cdp.close();
  await expect.poll(async () => (await stage.status()).profiles[0]).toMatchObject({ connected: true, outdated: false });
});
