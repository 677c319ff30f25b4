import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXTENSION_ID } from '../../relay/protocol/pairing.ts';
import { withPasswordManager } from '../support/password-manager.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({ chrome: withPasswordManager });

async function signInEverywhere(chrome, site) {
  site.route('/login', ({ host }, response) => {
    response.setHeader('set-cookie', [`session=hidden-${host}; HttpOnly`, `theme=plain-${host}`]);
    return 'signed in';
  });
  for (const host of ['app.test', 'two.test', 'bank.test']) await (await chrome.open(site.url('/login', host))).close();
}

test("cookies come only from the hosts of the agent's own tabs, and HttpOnly ones never", async ({
  agent,
  chrome,
  site,
}) => {
  await signInEverywhere(chrome, site);
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  const answers = [
    await page.send('Network.getAllCookies'),
    await page.send('Network.getCookies'),
    await page.send('Network.getCookies', {
      urls: ['app', 'two', 'bank'].map((name) => site.url('/', `${name}.test`)),
    }),
    await cdp.send('Storage.getCookies'),
  ];
  for (const { cookies } of answers) expect(cookies.map(({ value }) => value)).toEqual(['plain-app.test']);
});

test('no cookie travels in network or interception events', async ({ agent, chrome, site }) => {
  await signInEverywhere(chrome, site);
  const cdp = await agent.cdp();
  const page = await cdp.open();
  cdp.on('Fetch.requestPaused', ({ requestId }) => page.send('Fetch.continueRequest', { requestId }));
  for (const domain of ['Network', 'Audits', 'Log']) await page.send(`${domain}.enable`);
  await page.send('Fetch.enable', { patterns: [{}, { requestStage: 'Response' }] });
  await page.goto(site.redirect(site.url('/login')));
  await page.evaluate('fetch("/login").then((reply) => reply.text())');
  await page.evaluate('new Promise((resolve) => new WebSocket("ws://" + location.host + "/socket").onclose = resolve)');
  expect(site.visitsTo('/login').at(-1).headers.cookie).toContain('hidden-app.test');
  for (const method of [
    'Fetch.requestPaused',
    'Network.requestWillBeSentExtraInfo',
    'Network.responseReceivedExtraInfo',
  ]) {
    expect(page.events(method)).not.toEqual([]);
  }
  expect(JSON.stringify(cdp.events)).not.toContain('hidden-');
});

test('clearing cookies or storage, or closing the browser, leaves the person signed in and Chrome open', async ({
  agent,
  chrome,
  site,
}) => {
  await signInEverywhere(chrome, site);
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  const url = site.url();
  for (const [method, params] of [
    ['Network.clearBrowserCookies'],
    ['Storage.clearCookies'],
    ['Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' }],
    ['Network.deleteCookies', { name: 'session', url }],
    ['Network.deleteCookies', { name: 'theme', domain: 'app.test' }],
    ['Network.setCookie', { name: 'session', value: 'mine', url }],
    ['Network.setCookie', { name: 'theme', value: '', url, expires: 1 }],
    ['Network.loadNetworkResource', { frameId: page.targetId, url: site.url('/', 'bank.test'), options: {} }],
    ['WebAuthn.enable'],
    ['Debugger.enable'],
    ['Target.createBrowserContext'],
    ['Target.exposeDevToolsProtocol', { targetId: page.targetId }],
    ['DOMStorage.clear'],
    ['Made.up'],
  ]) {
    await expect(page.send(method, params), method).rejects.toThrow('NOT_ALLOWED');
  }
  await expect(page.send('Network.setCookie', { name: 'a', value: 'b', domain: 'bank.test' })).rejects.toThrow(
    'APPROVAL_PENDING',
  );
  await cdp.send('Browser.close');
  await cdp.closed;
  const { cookies } = await chrome.cdp.send('Storage.getCookies');
  expect(cookies).toHaveLength(6);
  await expect.poll(() => chrome.groups()).toEqual([]);
});

test('a client sets and deletes cookies of its own', async ({ agent, site }) => {
  const context = await agent.playwright();
  await context.addCookies([{ name: 'own', value: '1', url: site.url() }]);
  expect(context.pages()).toEqual([]);
  const page = await context.newPage();
  await page.goto(site.url());
  expect(site.visits[0].headers.cookie).toContain('own=1');
  await (await context.newCDPSession(page)).send('Network.deleteCookies', { name: 'own', url: site.url() });
  expect((await context.cookies()).map(({ name }) => name)).not.toContain('own');
});

test("only web pages can be opened: not the extension, files, Chrome's own pages or the relay", async ({
  agent,
  site,
  relay,
}) => {
  const cdp = await agent.cdp();
  const page = await cdp.open();
  expect(await page.evaluate('typeof globalThis.chrome?.tabs')).toBe('undefined');
  await page.goto(site.url());
  for (const blank of ['about:blank', 'data:text/html,<p>Own']) {
    await page.goto(blank);
    expect(await page.evaluate('[origin, typeof globalThis.chrome?.tabs]')).toEqual(['null', 'undefined']);
  }
  expect(await page.evaluate('document.body.innerText')).toBe('Own');
  await page.goto(site.url());
  for (const url of [
    `chrome-extension://${EXTENSION_ID}/popup.html`,
    `file://${relay.home.secretsFile}`,
    ' FILE:///etc/passwd',
    'chrome://settings',
    'about:settings',
    'about:blank.evil',
    `view-source:${site.url()}`,
    'javascript:alert(1)',
    `blob:chrome-extension://${EXTENSION_ID}/1`,
    `${relay.origin}/health`,
  ]) {
    await expect(page.send('Page.navigate', { url }), url).rejects.toThrow('NOT_ALLOWED');
    await expect(cdp.send('Target.createTarget', { url }), url).rejects.toThrow('NOT_ALLOWED');
  }
  expect(await page.evaluate('location.href')).toBe(site.url());
  expect(await cdp.pages()).toHaveLength(1);
});

test("the worlds of extensions and of the relay are out of the agent's reach", async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(site.url());
  await page.send('Runtime.enable');
  const [{ context }, ...others] = page.events('Runtime.executionContextCreated');
  expect(others).toEqual([]);
  const { objectId } = (await page.send('Runtime.evaluate', { expression: 'document.body' })).result;
  const { backendNodeId } = (await page.send('DOM.describeNode', { objectId })).node;
  for (let id = 1; id < context.id + 12; id++) {
    if (id === context.id) continue;
    const guessed = objectId.replace(/\.\d+\./, `.${id}.`);
    for (const [method, params] of [
      ['Runtime.evaluate', { expression: 'vault', contextId: id }],
      ['Runtime.callFunctionOn', { functionDeclaration: '() => vault', executionContextId: id }],
      ['Runtime.callFunctionOn', { functionDeclaration: '() => vault', objectId: guessed }],
      ['DOM.resolveNode', { backendNodeId, executionContextId: id }],
    ]) {
      await expect(page.send(method, params)).rejects.toThrow('Cannot find context');
    }
  }
  const frameId = page.targetId;
  await expect(page.send('Page.createIsolatedWorld', { frameId, worldName: '__chromeRelayWorld' })).rejects.toThrow(
    'NOT_ALLOWED',
  );
  const { executionContextId: contextId } = await page.send('Page.createIsolatedWorld', {
    frameId,
    worldName: 'Password manager',
    grantUniveralAccess: true,
  });
  expect(await page.evaluate('typeof vault', { contextId })).toBe('undefined');
  await expect(page.evaluate(`fetch('${site.url('/', 'bank.test')}')`, { contextId })).rejects.toThrow(
    'Failed to fetch',
  );
});

test("uploads and drops take files only from the agent's own folders", async ({ agent, site, relay, stage }) => {
  const page = await (await agent.cdp()).open(site.page('<input type=file>'));
  const { objectId } = (await page.send('Runtime.evaluate', { expression: 'document.querySelector("input")' })).result;
  const outside = join(relay.folder('elsewhere'), 'diary.txt');
  mkdirSync(join(agent.cwd, '.ssh'));
  for (const file of [outside, join(agent.cwd, 'own.txt'), join(agent.cwd, '.env'), join(agent.cwd, '.ssh/key')])
    writeFileSync(file, 'x');
  symlinkSync(outside, join(agent.cwd, 'link.txt'));
  const upload = (file) => page.send('DOM.setFileInputFiles', { objectId, files: [file] });
  const drop = (file) =>
    page.send('Input.dispatchDragEvent', {
      type: 'drop',
      x: 1,
      y: 1,
      data: { items: [], files: [file], dragOperationsMask: 1 },
    });

  for (const send of [upload, drop]) {
    await expect(send(relay.home.secretsFile)).rejects.toThrow('NOT_ALLOWED');
    for (const file of [outside, ...['link.txt', '.env', '.ssh/key'].map((name) => join(agent.cwd, name))]) {
      await expect(send(file)).rejects.toThrow('APPROVAL_PENDING');
    }
  }
  expect(await page.evaluate('document.querySelector("input").files.length')).toBe(0);
  await upload(join(agent.cwd, 'own.txt'));
  await stage.person.call('requests.approve', {
    id: (await stage.status()).requests.find(({ path }) => path === outside).id,
  });
  await upload(outside);
  expect(await page.evaluate('document.querySelector("input").files[0].name')).toBe('diary.txt');
});
