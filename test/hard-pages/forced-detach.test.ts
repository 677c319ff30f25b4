import { expect } from 'vitest';
import { cuedPage, detachUntilLet, showMenu, withPasswordManager } from '../support/password-manager.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({ chrome: withPasswordManager });

test.for(['load', 'focus', 'input', 'always'])(
  "typing completes, once, when another extension adds its frame on '%s'",
  async (when, { agent, site }) => {
    const url = site.page(`<form action=/sent data-menu=${when}><input name=text><button>Send</button></form>`);
    const page = await (await agent.playwright()).newPage();
    await page.goto(url);
    await page.locator('input').focus();
    await page.waitForFunction((when) => when === 'input' || document.body.dataset.menus, when);
    await page.keyboard.type('each key once');
    expect(await page.evaluate('Number(document.body.dataset.menus)')).toBeGreaterThan(0);
    await page.keyboard.press('Enter');
    await page.waitForURL('**/sent?*');
    expect(site.visitsTo('/sent').map(({ query }) => query.get('text'))).toEqual(['each key once']);
  },
);

test('typing completes, once, when the detach comes before the reply to each key', async ({ agent, site }) => {
  const page = await (await agent.playwright()).newPage();
  // A key is answered only when its listeners are done, by which time the frame that one of them added has loaded.
  const linger = 'for (const end = Date.now() + 40; Date.now() < end; );';
  await page.goto(site.page(`<input onkeydown="window.${showMenu}; ${linger}">`));
  await page.focus('input');
  await page.keyboard.type('each key lands once');
  expect(await page.inputValue('input')).toBe('each key lands once');
});

test('keys that a detach catches in a burst arrive once each, in order', async ({ agent, site, chrome }) => {
  const page = await (await agent.cdp()).open(site.page('<input autofocus>'));
  await page.waitFor('document.activeElement.localName === "input"');
  // The first key is cut off on its way, and the others are refused until the debugger is attached again.
  await chrome.inExtension(() => {
    const { sendCommand, attach } = chrome.debugger;
    const failures = ['Detached while handling command.'];
    chrome.debugger.sendCommand = (target, method, params) =>
      method === 'Input.dispatchKeyEvent'
        ? Promise.reject(new Error(failures.shift() ?? 'Debugger is not attached to the tab.'))
        : sendCommand(target, method, params);
    chrome.debugger.attach = (target, version) => {
      if (failures.length === 0) Object.assign(chrome.debugger, { sendCommand, attach });
      return attach(target, version);
    };
  });
  const press = (key) => page.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
  const presses = [press('a'), press('b')];
  await page.send('Page.getFrameTree');
  await Promise.all([...presses, press('c')]);
  expect(await page.evaluate('document.activeElement.value')).toBe('abc');
});

test('agent-browser and Puppeteer fill a field whose focus brings such a frame', async ({ agent, site }) => {
  const url = site.page('<form action=/sent data-menu=focus><input name=text><button>Send</button></form>');
  await agent.agentBrowser('open', url);
  await agent.agentBrowser('fill', 'input', 'one');
  await agent.agentBrowser('click', 'button');
  const page = await (await agent.puppeteer()).newPage();
  await page.goto(url);
  await page.type('input', 'two');
  await page.locator('button').click();
  await expect.poll(() => site.visitsTo('/sent').map(({ query }) => query.get('text'))).toEqual(['one', 'two']);
});

test("a client's scripts, bindings, emulation, interception and frames are all back afterwards", async ({
  agent,
  site,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.addInitScript('globalThis.runs = (globalThis.runs ?? 0) + 1');
  await page.exposeFunction('double', (number) => number * 2);
  await page.setViewportSize({ width: 640, height: 480 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.route('**/mocked', (route) => route.fulfill({ body: 'mock' }));
  await page.goto(site.page(`<h1>Top</h1><iframe src="${site.page('<p>Inner', 'two.test')}"></iframe>`));
  const [, frame] = page.frames();
  const stale = await page.$('h1');
  await page.evaluate(`void setTimeout(() => ${showMenu})`);
  await expect.poll(() => stale.textContent().catch(() => 'gone')).toBe('gone');

  const facts = async () => [
    runs,
    await double(21),
    innerWidth,
    matchMedia('(prefers-color-scheme: dark)').matches,
    await (await fetch('/mocked')).text(),
  ];
  expect(await page.evaluate(facts)).toEqual([1, 42, 640, true, 'mock']);
  expect(await frame.innerText('p')).toBe('Inner');
  await page.reload();
  expect(await page.evaluate(facts)).toEqual([1, 42, 640, true, 'mock']);
});

test('an object of the old session is never taken for one of the new', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(site.url());
  const make = async (name) =>
    (await page.send('Runtime.evaluate', { expression: `({ name: '${name}' })` })).result.objectId;
  const nameOf = async (objectId) =>
    (await page.send('Runtime.callFunctionOn', { objectId, functionDeclaration: 'function () { return this.name }' }))
      .result.value;
  const old = await make('old');
  await page.evaluate(`void setTimeout(() => ${showMenu})`);
  await expect.poll(() => nameOf(old).catch(() => 'gone')).toBe('gone');
  const fresh = await make('new');
  await expect(nameOf(old)).rejects.toThrow('Cannot find context');
  await page.send('Runtime.releaseObject', { objectId: old });
  expect(await nameOf(fresh)).toBe('new');
});

test('a command that names a context is held while the debugger is away', async ({ agent, site, chrome }) => {
  const page = await (await agent.cdp()).open(site.page('<title>Orders</title>'));
  await page.send('Runtime.enable');
  const [{ context }] = page.events('Runtime.executionContextCreated');
  const letAttach = await detachUntilLet(chrome, () => page.evaluate(`void setTimeout(() => ${showMenu})`));
  const names = [{ contextId: context.id }, { uniqueContextId: context.uniqueId }];
  const titles = Promise.allSettled(names.map((name) => page.evaluate('document.title', name)));
  await page.cdp.send('Browser.getVersion');
  await letAttach();
  expect(await titles).toMatchObject([{ value: 'Orders' }, { value: 'Orders' }]);
});

test("a frame that comes while the debugger is away gets the client's world and scripts", async ({
  agent,
  site,
  chrome,
}) => {
  const gate = site.gate('/go');
  const inner = site.page('<title>Inner</title><script>fetch("/there")</script>');
  const add = `document.body.append(Object.assign(document.createElement('iframe'), { src: '${inner}' }))`;
  const page = await (await agent.puppeteer()).newPage();
  await page.goto(site.page(`<body><script>fetch('/go').then(() => ${add})</script>`));
  await page.evaluateOnNewDocument('globalThis.runs = (globalThis.runs ?? 0) + 1');
  const letAttach = await detachUntilLet(chrome, () => page.evaluate(`void setTimeout(() => ${showMenu})`));
  gate.open();
  await expect.poll(() => site.visitsTo('/there')).toHaveLength(1);
  await letAttach();
  const frame = await page.waitForFrame(inner);
  expect(await frame.title()).toBe('Inner');
  expect([await frame.evaluate('globalThis.runs'), await page.evaluate('globalThis.runs')]).toEqual([1, undefined]);
});

test("a frame or link with an app's scheme opens nothing, and clicks still land", async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const page = await (await agent.cdp()).open(
    site.page(`<a id=link href="zoommtg://join">Join</a> <button id=set onclick="location = 'slack://open'">Set</button>
    <button id=frame onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: 'zoommtg://join' }))">Frame</button>
    <a id=hop href="${site.redirect('zoommtg://join')}">Hop</a> <button id=count onclick="fetch('/counted')">Count</button>`),
  );
  for (const [index, id] of ['link', 'set', 'frame', 'hop'].entries()) {
    await page.click(`#${id}`);
    await page.waitFor('new Promise((resolve) => setTimeout(() => resolve(true), 200))');
    await page.click('#count');
    await expect.poll(() => site.visitsTo('/counted').length, { message: id, timeout: 5000 }).toBe(index + 1);
  }
});

test("Puppeteer's waits go on through a detach", async ({ agent, site, chrome }) => {
  const { url, detach } = cuedPage({ site, chrome });
  const page = await (await agent.puppeteer()).newPage();
  await page.goto(url);
  const waits = Promise.all([page.waitForSelector('hr'), page.waitForFunction('fetch("/waiting"), globalThis.total')]);
  await site.untilVisited('/waiting');
  await (await detach())();
  await page.evaluate('document.body.append(document.createElement("hr")); total = 42');
  const [rule, total] = await waits;
  expect([await rule.evaluate(({ localName }) => localName), await total.jsonValue()]).toEqual(['hr', 42]);
});

test("Playwright's scripts wait while the debugger is away, but not through a pause", async ({
  agent,
  site,
  chrome,
  person,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.page('<title>Orders</title>'));
  const detach = () => detachUntilLet(chrome, () => page.evaluate(`void setTimeout(() => ${showMenu}, 100)`));
  let letAttach = await detach();
  const title = page.evaluate('document.title');
  await letAttach();
  expect(await title).toBe('Orders');

  letAttach = await detach();
  const refused = expect(page.evaluate('document.title')).rejects.toThrow();
  await person.call('pause');
  await refused;
  await letAttach();
  await person.call('resume');
  await expect.poll(() => page.evaluate('document.title')).toBe('Orders');
});

test('agent-browser fills a field although the detach comes as it empties that', async ({ agent, site }) => {
  const linger = 'for (const end = Date.now() + 200; Date.now() < end; );';
  const once = `this.oninput = null; window.${showMenu}; ${linger}`;
  await agent.agentBrowser('open', site.page(`<input value=old oninput="${once}">`));
  await agent.agentBrowser('fill', 'input', 'new');
  expect(await agent.agentBrowser('get', 'value', 'input')).toBe('new');
});
