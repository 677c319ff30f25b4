import { expect } from 'vitest';
import { test } from '../support/world.ts';

const button = (script) => `<button id=go onclick="${script}">Go</button>`;

/** Each is a page whose `#go` opens URL in a new tab when it is clicked, with these options. */
const WAYS = {
  'window.open': [button("window.open('URL')")],
  'window.open with features': [button("window.open('URL', 'login', 'popup,width=400,height=300')")],
  'document.open': [button("document.open('URL', '', '')")],
  "a fresh frame's window.open": [
    button("document.body.appendChild(document.createElement('iframe')).contentWindow.open('URL')"),
  ],
  'a link': ['<a id=go href="URL" target=_blank>Go</a>'],
  'a link to a named window': ['<a id=go href="URL" target=help>Go</a>'],
  'a base target': ['<base target=_blank><a id=go href="URL">Go</a>'],
  'a link that stops propagation': [
    '<div onclick="event.stopPropagation()"><a id=go href="URL" target=_blank>Go</a></div>',
  ],
  'a link that stops it at once': [
    '<a id=go href="URL" target=_blank onclick="event.stopImmediatePropagation()">Go</a>',
  ],
  'a link whose handler sets the target': ['<a id=go href="URL" onclick="this.target = \'_blank\'">Go</a>'],
  'a detached link': [button("Object.assign(document.createElement('a'), { href: 'URL', target: '_blank' }).click()")],
  'a link in a closed shadow root': [
    `<span id=go></span><script>go.attachShadow({ mode: 'closed' }).innerHTML = '<a href="URL" target=_blank>Go</a>'</script>`,
  ],
  'an SVG link': ['<svg id=go width=50 height=50><a href="URL" target=_blank><rect width=50 height=50 /></a></svg>'],
  'a link after document.open': [
    `<script>onload = () => { document.open(); document.write('<a id=go href="URL" target=_blank>Go</a>'); document.close(); }</script>`,
  ],
  'Ctrl and a click': ['<a id=go href="URL">Go</a>', { modifiers: 2 }],
  'Shift and a click': ['<a id=go href="URL">Go</a>', { modifiers: 8 }],
  'the middle button': ['<a id=go href="URL">Go</a>', { button: 'middle' }],
  'a form': ['<form action="URL" target=_blank><button id=go>Go</button></form>'],
  "a button's formtarget": ['<form action="URL" method=post><button id=go formtarget=_blank>Go</button></form>'],
  'form.submit': [`<form action="URL" target=_blank></form>${button('document.forms[0].submit()')}`],
};

test('however a page opens a tab, it is a hidden one of the same agent', async ({
  agent,
  other,
  site,
  undisturbed: _,
}) => {
  const cdp = await agent.cdp();
  const others = await other.cdp();
  const page = await cdp.open();
  for (const [way, [html, options]] of Object.entries(WAYS)) {
    const url = site.page('opened', 'two.test');
    await page.goto(site.page(html.replace('URL', url)));
    await page.waitFor('Boolean(globalThis.go)');
    await page.click('#go', options);
    const popup = async () => (await cdp.pages()).find((target) => target.url.startsWith(url));
    await expect.poll(popup, { message: way }).toMatchObject({ openerId: page.targetId });
    expect(await cdp.pages(), way).toHaveLength(2);
    expect(await others.pages()).toEqual([]);
    await cdp.send('Target.closeTarget', { targetId: (await popup()).targetId });
  }
});

test('a click that the page prevents, and a link to a frame, open nothing', async ({ agent, site }) => {
  const cdp = await agent.cdp();
  const page = await cdp.open(
    site.page(`<a id=a href="/a" target=_blank>A</a> <a id=b href="/b" target=side>B</a><iframe name=side></iframe>
    <script>addEventListener('click', (event) => event.target === a && event.preventDefault())</script>`),
  );
  await page.click('#a');
  await page.click('#b');
  await page.waitFor('side.location.pathname === "/b"');
  expect(await cdp.pages()).toHaveLength(1);
  expect(site.visitsTo('/a')).toEqual([]);
});

test('a popup on another site and its opener post to each other with true origins, and it closes', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const [app, provider] = ['app.test', 'two.test'].map((host) => new URL(site.url('/', host)).origin);
  const popupUrl = site.page(
    `<script>
    opener.postMessage('for someone else', 'http://three.test');
    opener.postMessage({ ready: new Date(0), keys: new Map([[1, 2]]) }, '${app}');
    onmessage = ({ data, origin, source }) => {
      source.postMessage([data, origin, source === opener], '*');
      if (data === 'bye') close();
    };
  </script>`,
    'two.test',
  );
  const frameUrl = site.page(
    `<script>heard = []; onmessage = (event) => heard.push([event.data, event.origin, event.source === popup])</script>${button("popup = window.open('', 'login')")}`,
  );
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.page(`<iframe src="${frameUrl}"></iframe>`, 'three.test'));
  const frame = page.frame({ url: frameUrl });
  const [popup] = await Promise.all([page.waitForEvent('popup'), frame.click('#go')]);
  expect(popup.url()).toBe('about:blank');
  await frame.evaluate(() => popup.document.write('<h1>Wait</h1>'));
  expect(await popup.innerText('h1')).toBe('Wait');

  await frame.evaluate((url) => popup.location.assign(url), popupUrl);
  await frame.waitForFunction('heard.length === 1');
  expect(await frame.evaluate('[heard[0][0].ready.getTime(), heard[0][0].keys.get(1), ...heard[0].slice(1)]')).toEqual([
    0,
    2,
    provider,
    true,
  ]);
  await expect(frame.evaluate('popup.location.href')).rejects.toThrow('SecurityError');
  expect(await frame.evaluate('popup.closed')).toBe(false);
  await frame.evaluate(`popup.postMessage('lost', '/'); popup.postMessage('bye', '${provider}')`);
  await frame.waitForFunction('popup.closed');
  expect(await frame.evaluate('heard.slice(1)')).toEqual([[['bye', app, true], provider, true]]);
  await expect.poll(() => popup.isClosed()).toBe(true);
});

test("a popup of the same origin shows its address, has the opener's storage and calls it back", async ({
  agent,
  site,
}) => {
  const callback = site.page('<script>opener.done(sessionStorage.state, window.name)</script>');
  const page = await (await agent.puppeteer()).newPage();
  await page.goto(
    site.page(
      `<script>sessionStorage.state = 'kept'; function done(...args) { globalThis.result = args }</script>${button(`popup = window.open('${site.redirect(`${callback}#code`, 'two.test')}', 'login')`)}`,
    ),
  );
  const opened = new Promise((resolve) => page.once('popup', resolve));
  await page.click('#go');
  const popup = await opened;
  await page.waitForFunction('globalThis.result && popup.location.hash === "#code"');
  expect(await page.evaluate('result')).toEqual(['kept', 'login']);
  await page.evaluate('popup.close()');
  await expect.poll(() => popup.isClosed()).toBe(true);
});

test("a popup's request is the opener's, so other sites' strict cookies stay home", async ({ agent, site, chrome }) => {
  await (
    await chrome.open(
      site.route(
        '/set',
        (_, response) => void response.setHeader('set-cookie', 'strict=1; SameSite=Strict').end(),
        'two.test',
      ),
    )
  ).close();
  const url = site.page(
    `<form action="${site.url('/pay', 'two.test')}" method=post target=_blank><input name=action value=é><button id=go>Go</button></form>`,
  );
  await (await (await agent.cdp()).open(url)).click('#go');
  await expect.poll(() => site.visitsTo('/pay')).toHaveLength(1);
  const [{ headers, body }] = site.visitsTo('/pay');
  expect([headers.cookie, headers.origin, String(body)]).toEqual([undefined, new URL(url).origin, 'action=%C3%A9']);
  expect(site.visitsTo(new URL(url).pathname)).toHaveLength(1);
});

test("a tab that still escapes is adopted, and the person's tab is put back", async ({ agent, site, chrome }) => {
  const own = await chrome.activeTab();
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  const { executionContextId: contextId } = await page.send('Page.createIsolatedWorld', {
    frameId: page.targetId,
    worldName: 'bare',
  });
  expect(await page.evaluate(`open('/refused')`, { contextId, userGesture: true })).toBeNull();
  const link = `Object.assign(document.createElement('a'), { href: '/escaped', target: '_blank' })`;
  await page.evaluate(`${link}.click()`, { contextId, userGesture: true });
  await expect.poll(async () => (await cdp.pages()).map(({ url }) => url)).toContain(site.url('/escaped'));
  expect((await chrome.activeTab()).id).toBe(own.id);
  expect(await chrome.groups()).toMatchObject([{ collapsed: true }]);
  const escaped = await cdp.attach((await cdp.pages())[1].targetId);
  expect(await escaped.waitFor('document.querySelector("h1")?.textContent')).toBe('app.test/escaped');
  await cdp.close();
  await expect.poll(async () => (await chrome.tabs()).map(({ id }) => id)).toEqual([own.id]);
});

test('a link that the person opens is never seen by an agent', async ({ agent, site, chrome }) => {
  const cdp = await agent.cdp();
  await cdp.open(site.url());
  const persons = await chrome.open(site.page('<a id=go href="/private" target=_blank>Go</a>'));
  await persons.untilPainted();
  await persons.click('#go');
  await expect.poll(async () => (await chrome.activeTab()).url).toBe(site.url('/private'));
  expect(await cdp.pages()).toHaveLength(1);
  expect((await chrome.activeTab()).groupId).toBe(-1);
});

test('a link in content that a client has set opens a hidden tab too', async ({ agent, site, undisturbed: _ }) => {
  const link = `<a href="${site.url('/opened')}" target=_blank>Go</a>`;
  const page = await (await agent.playwright()).newPage();
  const session = await page.context().newCDPSession(page);
  const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
  for (const setContent of [
    () => page.setContent(link),
    () => session.send('Page.setDocumentContent', { frameId, html: link }),
    () => page.goto(`data:text/html,${link}`),
  ]) {
    await page.goto(site.url());
    await setContent();
    const [popup] = await Promise.all([page.context().waitForEvent('page'), page.click('a')]);
    await popup.waitForURL('**/opened');
  }
});
