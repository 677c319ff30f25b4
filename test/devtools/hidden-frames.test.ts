import { expect } from 'vitest';
import { test } from '../support/world.ts';

test.for(['bank.test', 'mail.app.test'])(
  'a frame of %s is hidden until it is granted, and again once that is revoked',
  async (host, { agent, site, stage, person }) => {
    const framed = site.page(
      '<body style="margin:0"><button style="width:200px;height:100px" onclick="fetch(\'/paid\')">balance-42</button><script>console.log("balance-42")</script>',
      host,
    );
    const url = site.page(`<body style="margin:0"><iframe src="${framed}"></iframe>`);
    const cdp = await agent.cdp();
    const raw = await cdp.open();
    for (const domain of ['Runtime', 'Network']) await raw.send(`${domain}.enable`);
    await raw.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
    await raw.goto(url);
    const { root } = await raw.send('DOM.getDocument', { depth: -1, pierce: true });
    const [{ frameId }] = root.children[1].children[1].children;
    const attempts = Promise.allSettled([
      raw.send('Page.getFrameTree'),
      raw.send('DOMSnapshot.captureSnapshot', { computedStyles: [] }),
      raw.send('Page.captureSnapshot'),
      raw.send('Accessibility.getFullAXTree', { frameId }),
      raw.send('Page.createIsolatedWorld', { frameId }),
      raw.send('Page.getResourceContent', { frameId, url: framed }),
      cdp.attach(frameId),
      ...raw
        .events('Network.requestWillBeSent')
        .map(({ requestId }) => raw.send('Network.getResponseBody', { requestId })),
      ...Array.from({ length: 60 }, (_, backendNodeId) => raw.send('DOM.getOuterHTML', { backendNodeId })),
    ]);
    await raw.clickAt(50, 50);
    const results = (await attempts).map(({ value }) => (value?.cdp ? 'balance-42' : value));
    expect([root, ...results, ...cdp.events].filter((item) => JSON.stringify(item)?.includes('balance-42'))).toEqual(
      [],
    );
    expect((await stage.status()).agents[0].tabs[0].hiddenHosts).toEqual([host]);
    await raw.close();
    expect(site.visitsTo('/paid')).toEqual([]);

    const page = await (await agent.playwright()).newPage();
    await page.goto(url);
    expect(page.frames()).toHaveLength(1);
    await person.call('sites.set', { host, level: 'act' });
    await page.frameLocator('iframe').getByText('balance-42').click();
    await expect.poll(() => site.visitsTo('/paid')).toHaveLength(1);
    await person.call('sites.forget', { host });
    await expect.poll(() => page.frames()).toHaveLength(1);
  },
);

test("a client's own world works beside a hidden frame that shares it, and has no more reach than the page", async ({
  agent,
  site,
}) => {
  const mail = site.url('/', 'mail.app.test');
  const page = await (await agent.cdp()).open();
  const { identifier } = await page.send('Page.addScriptToEvaluateOnNewDocument', { source: '', worldName: 'own' });
  await page.goto(site.page(`<title>Shop</title><iframe src="${mail}"></iframe>`));
  // Without the script, the world comes back in the next document with the origin of the frame that had it last.
  await page.send('Page.removeScriptToEvaluateOnNewDocument', { identifier });
  await Promise.all([page.next('Page.loadEventFired'), page.send('Page.reload')]);
  const own = await page.send('Page.createIsolatedWorld', { frameId: page.targetId, worldName: 'own' });
  const inWorld = (expression) => page.evaluate(expression, { contextId: own.executionContextId });
  expect(await inWorld('document.title')).toBe('Shop');
  await expect(inWorld('frames[0].document.title')).rejects.toThrow('Blocked a frame');
  await expect(inWorld(`fetch('${mail}').then((reply) => reply.text())`)).rejects.toThrow('Failed to fetch');
});

test('a hidden frame stays hidden while a granted page waits to take its place', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open();
  await page.send('Runtime.enable');
  await page.send('Page.addScriptToEvaluateOnNewDocument', { source: '', worldName: 'own' });
  await page.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  await page.goto(site.page(`<iframe src="${site.page('balance-42', 'mail.app.test')}"></iframe>`));
  const offered = page.next('Target.attachedToTarget');
  await page.evaluate(`void (document.querySelector('iframe').src = '${site.url('/', 'two.test')}')`);
  const frameId = (await offered).targetInfo.targetId;
  const attempts = await Promise.allSettled([
    page.send('DOM.getDocument', { depth: -1, pierce: true }),
    page.send('DOMSnapshot.captureSnapshot', { computedStyles: [] }),
    page.send('Accessibility.getFullAXTree', { frameId }),
    ...page
      .events('Runtime.executionContextCreated')
      .map(({ context }) => page.evaluate('document.body.innerText', { contextId: context.id })),
  ]);
  expect(attempts.filter(({ value }) => JSON.stringify(value)?.includes('balance-42'))).toHaveLength(0);
});
