import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { expect } from 'vitest';
import { test } from '../support/world.ts';
import { DIFFERENCES } from './differences.ts';

const outcome = (promise) =>
  promise.then(
    () => 'done',
    (error) => /[A-Z]+_[A-Z]+/.exec(error.message)?.[0] ?? error.message,
  );
const setCookies = (site) =>
  site.route(
    '/cookies',
    (_, response) => void response.setHeader('set-cookie', ['plain=1', 'secret=2; HttpOnly']).end('set'),
  );

const PLAYWRIGHT = {
  async 'follows redirects and history'(page, site) {
    const response = await page.goto(site.redirect(site.url('/a')));
    await page.goto(site.url('/b', 'two.test'));
    await page.goBack({ waitUntil: 'commit' });
    await page.evaluate(() => history.pushState(null, '', '/pushed'));
    const pushed = new URL(page.url()).pathname;
    await page.reload({ waitUntil: 'networkidle' });
    return [response.status(), response.request().redirectedFrom() !== null, pushed, await page.title()];
  },
  'fails to reach a server': (page) => outcome(page.goto('http://127.0.0.1:1/')),
  async 'fills a form'(page, site) {
    await page.goto(
      site.page(
        '<form action=/sent><input name=a><input name=b type=checkbox><select name=c><option>1<option>2</select><input name=d type=date></form>',
      ),
    );
    await page.fill('[name=a]', 'text');
    await page.check('[name=b]');
    await page.selectOption('select', '2');
    await page.fill('[name=d]', '2027-01-02');
    await page.press('[name=a]', 'Enter');
    await page.waitForURL('**/sent?*');
    return new URL(page.url()).search;
  },
  async 'drags, hovers and scrolls'(page) {
    await page.setContent(
      '<div id=a draggable=true>A</div><div id=b ondragover="event.preventDefault()" ondrop="this.append(1)" onmouseenter="this.title = 1">B</div><p style="height:5000px">',
    );
    await page.dragAndDrop('#a', '#b');
    await page.hover('#b');
    await page.mouse.wheel(0, 300);
    await page.waitForFunction('scrollY === 300');
    return page.locator('#b').evaluate(({ textContent, title }) => [textContent, title]);
  },
  async 'hears the console and errors'(page, site) {
    const heard = [];
    page.on('console', (message) => heard.push(message.text())).on('pageerror', (error) => heard.push(error.message));
    await page.goto(site.page('<script>console.log("a", 1); throw new Error("b")</script>'));
    return heard;
  },
  async 'mocks, changes and reads requests'(page, site) {
    await page.route('**/mock', (route) => route.fulfill({ json: { mocked: true } }));
    await page.route('**/gone', (route) => route.abort());
    await page.route('**/changed', (route) => route.continue({ headers: { 'x-added': '1' } }));
    await page.goto(site.url());
    const body = page.waitForResponse('**/changed').then((response) => response.text());
    const seen = await page.evaluate(() =>
      Promise.all(
        ['/mock', '/gone', '/changed'].map((path) =>
          fetch(path).then(
            (reply) => reply.text(),
            () => 'failed',
          ),
        ),
      ),
    );
    return [seen, await body, site.visitsTo('/changed').at(-1).headers['x-added']];
  },
  async 'emulates a screen'(page, site) {
    await page.setViewportSize({ width: 500, height: 400 });
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await page.goto(site.url());
    return [
      (await page.screenshot()).readUInt32BE(16),
      await page.evaluate('matchMedia("(prefers-reduced-motion)").matches'),
    ];
  },
  async 'sees frames come, move to other sites and go'(page, site) {
    await page.goto(site.page('<iframe srcdoc="<h1>doc</h1>"></iframe>'));
    const seen = [await page.frameLocator('iframe').locator('h1').innerText()];
    for (const host of ['two.test', 'three.test', 'app.test']) {
      await page.locator('iframe').evaluate(
        (frame, src) => {
          frame.src = src;
          frame.removeAttribute('srcdoc');
          return new Promise((resolve) => frame.addEventListener('load', () => resolve(null)));
        },
        site.url('/', host),
      );
      seen.push(await page.frameLocator('iframe').locator('h1').innerText(), page.frames().length);
    }
    await Promise.all([page.waitForEvent('framedetached'), page.evaluate('document.querySelector("iframe").remove()')]);
    return [seen, page.frames().length];
  },
  async 'replaces and edits a document, also under Trusted Types'(page, site) {
    const policy = `<meta http-equiv=Content-Security-Policy content="require-trusted-types-for 'script'">`;
    const session = await page.context().newCDPSession(page);
    const seen = [];
    for (const content of ['Plain', policy]) {
      const url = site.page(content);
      await page.goto(url);
      const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
      await session.send('Page.setDocumentContent', { frameId, html: '<p>One</p><script>ran = true</script>' });
      const { root } = await session.send('DOM.getDocument');
      const { nodeId } = await session.send('DOM.querySelector', { nodeId: root.nodeId, selector: 'p' });
      await Promise.all(
        ['1', '2'].map((value) => session.send('DOM.setAttributeValue', { nodeId, name: 'id', value })),
      );
      seen.push(await page.evaluate('[document.querySelector("p").outerHTML, ran]'), page.url() === url);
    }
    return seen;
  },
  async 'takes an ARIA snapshot'(page) {
    await page.setContent('<h1>Title</h1><button>Go</button>');
    return page.locator('body').ariaSnapshot();
  },
  'sees tabs that it did not open': async (page) => page.context().pages().length > 1,
  async 'reads HttpOnly cookies'(page, site) {
    await page.goto(setCookies(site));
    return (await page.context().cookies(site.url())).map(({ name }) => name).sort();
  },
  'sees cookie headers': async (page, site) => 'set-cookie' in (await (await page.goto(setCookies(site))).allHeaders()),
  async 'reads a password that the page filled in'(page, site) {
    await page.goto(site.page('<input type=password value=from-the-page>'));
    return page.inputValue('input');
  },
  'clears cookies': (page) => outcome(page.context().clearCookies()),
  'makes a new browser context': (page) => outcome(page.context().browser().newContext()),
  'grants a permission': (page) => outcome(page.context().grantPermissions(['geolocation'])),
  'opens a file': (page) => outcome(page.goto('file:///')),
  'uses the debugger': async (page) => outcome((await page.context().newCDPSession(page)).send('Debugger.enable')),
  async 'shows a data: address'(page) {
    await page.goto('data:text/html,<h1>Inline</h1>');
    return page.innerText('h1');
  },
  async 'is at a data: address'(page) {
    await page.goto('data:text/html,<h1>Inline</h1>');
    return new URL(page.url()).protocol;
  },
  async 'declares a top-level const in an init script'(page, site) {
    const session = await page.context().newCDPSession(page);
    await session.send('Page.enable');
    await session.send('Page.addScriptToEvaluateOnNewDocument', { source: 'const early = 1' });
    await page.goto(site.url());
    return page.evaluate('typeof early');
  },
  async 'is asked before leaving'(page, site) {
    const asked = [];
    page.on('dialog', (dialog) => asked.push(dialog.type()) && dialog.accept());
    await page.goto(site.page('<button>Edit</button><script>onbeforeunload = () => true</script>'));
    await page.click('button');
    await page.goto(site.url());
    return asked;
  },
  async "reads a popup's document"(page, site) {
    await page.goto(site.url());
    const [popup] = await Promise.all([
      page.waitForEvent('popup'),
      page.evaluate(`void (child = open('${site.page('Inside')}'))`),
    ]);
    await popup.getByText('Inside').waitFor();
    return page.evaluate('child.document.body.textContent').finally(() => popup.close());
  },
  async 'opens a PDF'(page, site) {
    const url = site.route(
      '/a.pdf',
      (_, response) => void response.setHeader('content-type', 'application/pdf').end('%PDF-1.4'),
    );
    // Chrome's own port can drop a request to close a tab whose viewer is still loading.
    return page.goto(url).then(
      () => 'shown',
      () => 'downloaded',
    );
  },
};

const PUPPETEER = {
  async 'types, clicks and waits for the next page'(page, site) {
    await page.goto(site.page('<form action=/sent><input name=a><button>Go</button></form>'));
    await page.type('input', 'text');
    const [response] = await Promise.all([page.waitForNavigation(), page.click('button')]);
    return [response.status(), new URL(page.url()).search, await response.text()];
  },
  async 'exposes a function and intercepts'(page, site) {
    await page.exposeFunction('double', (number) => number * 2);
    await page.setRequestInterception(true);
    page.on('request', (request) =>
      request.url().endsWith('/mock') ? request.respond({ body: 'mock' }) : request.continue(),
    );
    await page.goto(site.url());
    return page.evaluate(async () => [await double(2), await (await fetch('/mock')).text()]);
  },
  async 'reads the accessibility tree and prints'(page, site) {
    await page.goto(site.page('<button>Go</button>'));
    const { children } = await page.accessibility.snapshot();
    return [children.map(({ role, name }) => [role, name]), Buffer.from(await page.pdf()).toString('latin1', 0, 4)];
  },
  async 'answers an HTTP login'(page, site) {
    const url = site.route(
      '/basic',
      ({ headers }, response) =>
        headers.authorization
          ? 'in'
          : void response.writeHead(401, { 'www-authenticate': `Basic realm=${Math.random()}` }).end(),
      'three.test',
    );
    await page.authenticate({ username: 'a', password: 'b' });
    return (await page.goto(url)).status();
  },
};

async function runAll(scenarios, newPage, site) {
  const results = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    const page = await newPage();
    page.setDefaultTimeout(20_000);
    results[name] = await scenario(page, site).catch((cause) => Promise.reject(new Error(name, { cause })));
    await page.close();
  }
  return results;
}

function expectOnlyKnownDifferences(onChrome, onRelay) {
  const differing = Object.entries(DIFFERENCES).filter(([name]) => name in onChrome);
  const side = (which) => Object.fromEntries(differing.map(([name, difference]) => [name, difference[which]]));
  expect(onChrome).toMatchObject(side('chrome'));
  expect(onRelay).toEqual({ ...onChrome, ...side('relay') });
}

test("Playwright's results differ from those on Chrome's own port only as listed", { timeout: 180_000 }, async ({
  agent,
  site,
  chrome,
}) => {
  const context = await agent.playwright();
  const onRelay = await runAll(PLAYWRIGHT, () => context.newPage(), site);
  await context.browser().close();
  const direct = await chromium.connectOverCDP(chrome.endpoint);
  const onChrome = await runAll(PLAYWRIGHT, () => direct.contexts()[0].newPage(), site).finally(() => direct.close());
  expectOnlyKnownDifferences(onChrome, onRelay);
  expect(Object.keys(onChrome)).toEqual(expect.arrayContaining(Object.keys(DIFFERENCES)));
});

test("Puppeteer's results are those on Chrome's own port", async ({ agent, site, chrome }) => {
  const browser = await agent.puppeteer();
  const onRelay = await runAll(PUPPETEER, () => browser.newPage(), site);
  const direct = await puppeteer.connect({ browserWSEndpoint: chrome.endpoint, defaultViewport: null });
  expectOnlyKnownDifferences(
    await runAll(PUPPETEER, () => direct.newPage(), site).finally(() => direct.disconnect()),
    onRelay,
  );
});
