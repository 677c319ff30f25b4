import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

const requestFor = async (stage, host) => {
  await expect.poll(async () => (await stage.status()).requests.map((request) => request.host)).toEqual([host]);
  return (await stage.status()).requests[0];
};

test('a navigation waits for the person and goes on once they allow it', async ({ agent, site, stage, person }) => {
  const page = await (await agent.playwright()).newPage();
  const going = page.goto(site.url('/', 'ask.test'));
  const request = await requestFor(stage, 'ask.test');
  expect(request).toMatchObject({ kind: 'site', agent: agent.id, cwd: agent.cwd, profile: 'chrome', access: 'act' });
  expect(site.visits).toEqual([]);
  await person.call('requests.approve', { id: request.id });
  await going;
  expect(await page.title()).toBe('ask.test');
});

test('a redirect hop needs no grant, and where it ends does', async ({ agent, site, stage, person }) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.redirect(site.redirect(site.url('/back'), 'hop.test')));
  await page
    .goto(site.redirect(site.page(`<script>location = '${site.url('/back-by-script')}'</script>`, 'hop.test')), {
      waitUntil: 'commit',
    })
    .catch((error) => expect(error.message).toContain('interrupted by another navigation'));
  await page.waitForURL('**/back-by-script');
  expect((await stage.status()).requests).toEqual([]);

  const going = page.goto(site.redirect(site.url('/', 'end.test')));
  await person.call('requests.approve', { id: (await requestFor(stage, 'end.test')).id, scope: 'once' });
  await going;
  expect(await page.innerText('h1')).toBe('end.test/');
  await page.goto(site.url());
  const again = page.goto(site.url('/', 'end.test')).catch(String);
  await person.call('requests.deny', { id: (await requestFor(stage, 'end.test')).id });
  expect(await again).toContain('DENIED');
});

test('a click that needed a grant never happens later, and a retry needs no second prompt', async ({
  agent,
  site,
  stage,
  person,
}) => {
  const cdp = await agent.cdp();
  const target = site.page('<body style="height:100vh" onclick="fetch(\'/clicked\')">', 'later.test');
  const page = await cdp.open(site.url());
  await page.evaluate(`location = '${target}'`);
  await expect.poll(async () => (await stage.status()).agents[0].tabs[0].url).toContain('later.test');
  await expect(page.clickAt(20, 20)).rejects.toThrow(/APPROVAL_PENDING.*not performed/);
  const leaving = await agent.cdp({ session: 'leaving' });
  const abandoned = (await leaving.open()).goto(site.url('/abandoned', 'later.test')).catch(String);
  await leaving.close();
  await abandoned;
  await person.call('requests.approve', { id: (await requestFor(stage, 'later.test')).id });
  await page.evaluate('fetch("/settled")');
  expect([...site.visitsTo('/clicked'), ...site.visitsTo('/abandoned')]).toEqual([]);
  await page.clickAt(20, 20);
  await expect.poll(() => site.visitsTo('/clicked')).toHaveLength(1);
});

test("however a tab gets to an ungranted host, nothing of the agent's runs there and nothing comes back", async ({
  agent,
  site,
}) => {
  const cdp = await agent.cdp();
  const secret = site.page(
    '<title>balance-42</title><script>console.log(document.title); fetch("/loaded")</script>',
    'bank.test',
  );
  for (let round = 1; round <= 5; round++) {
    const page = await cdp.open(site.url());
    for (const domain of ['Runtime', 'Network', 'DOM']) await page.send(`${domain}.enable`);
    const plant = 'if (location.hostname === "bank.test") fetch("/planted")';
    await page.send('Page.addScriptToEvaluateOnNewDocument', { source: plant });
    await page.send('Page.addScriptToEvaluateOnNewDocument', { source: `} ${plant}; {`, worldName: 'own' });
    await page.send('Page.addScriptToEvaluateOnNewDocument', { source: 'function fetch() {}' });
    const answers = [page.evaluate(`location = '${secret}'`)];
    while (site.visitsTo('/loaded').length < round) {
      answers.push(
        page.evaluate(`${plant}; document.title`).catch(String),
        page.send('DOM.getDocument', { depth: -1 }).catch(String),
      );
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    await page.close();
    expect(JSON.stringify([await Promise.all(answers), cdp.events])).not.toContain('balance-42');
  }
  expect(site.visitsTo('/planted')).toEqual([]);
});

test("a grant that is revoked while its page is on the way keeps the agent's scripts out of that page", async ({
  agent,
  site,
  person,
}) => {
  await person.call('sites.set', { host: 'slow.test', level: 'act' });
  const page = await (await agent.cdp()).open(site.url());
  const source = 'if (location.hostname === "slow.test") fetch("/planted")';
  await page.send('Page.addScriptToEvaluateOnNewDocument', { source });
  const gate = site.gate('/slow', '<script>fetch("/loaded")</script>');
  void page.send('Page.navigate', { url: site.url('/slow', 'slow.test') }).catch(String);
  await expect.poll(() => site.visitsTo('/slow')).toHaveLength(1);
  const revoked = person.call('sites.forget', { host: 'slow.test' });
  await expect.poll(async () => JSON.stringify(await person.call('sites.list'))).not.toContain('slow.test');
  gate.open();
  await revoked;
  await expect.poll(() => site.visitsTo('/loaded')).toHaveLength(1);
  expect(site.visitsTo('/planted')).toEqual([]);
});

test('fetching or rewriting a request to an ungranted host reads nothing of it', async ({ agent, site }) => {
  const account = site.route(
    '/account',
    (_, response) => void response.setHeader('x-balance', 'balance-42').end('balance-42'),
    'bank.test',
  );
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  await page.send('Network.enable');
  const patterns = ['*/account', '*/own'].flatMap((urlPattern) => [
    { urlPattern },
    { urlPattern, requestStage: 'Response' },
  ]);
  await page.send('Fetch.enable', { patterns });
  await page.evaluate(`fetch('${account}', { mode: 'no-cors', credentials: 'include' }).then(() => 1)`);
  expect(page.events('Fetch.requestPaused')).toEqual([]);
  const { requestId: id } = page.events('Network.requestWillBeSent').find(({ request }) => request.url === account);
  await expect(page.send('Network.getResponseBody', { requestId: id })).rejects.toThrow('APPROVAL_PENDING');

  const paused = page.next('Fetch.requestPaused');
  await page.evaluate('void fetch("/own")');
  const { requestId } = await paused;
  await expect(page.send('Fetch.continueRequest', { requestId, url: account })).rejects.toThrow('APPROVAL_PENDING');
  expect(site.visitsTo('/account')).toHaveLength(1);
  expect(JSON.stringify(cdp.events)).not.toContain('balance-42');
});

test('a read-only host can be opened and captured, but not clicked or scripted', async ({ agent, site, person }) => {
  await person.call('sites.set', { host: 'docs.test', level: 'read' });
  const page = await (await agent.cdp()).open(site.url('/', 'docs.test'));
  expect((await page.send('Page.captureScreenshot')).data).not.toBe('');
  expect(JSON.stringify(await page.send('Accessibility.getFullAXTree'))).toContain('docs.test/');
  await expect(page.evaluate('1')).rejects.toThrow('APPROVAL_PENDING');
  await expect(page.clickAt(1, 1)).rejects.toThrow('APPROVAL_PENDING');
});

test("a blocked host is never contacted from an agent's tab, and stays open to the person", async ({
  agent,
  site,
  person,
  chrome,
  relay,
}) => {
  await person.call('sites.set', { host: 'blocked.test', level: 'blocked' });
  const blocked = site.url('/blocked', 'blocked.test');
  const page = await (await agent.cdp()).open();
  await expect(page.goto(blocked)).rejects.toThrow('NOT_ALLOWED');
  await expect(page.goto(site.redirect(blocked))).rejects.toThrow('NOT_ALLOWED');
  await page.goto(
    site.page(`<img src="${blocked}"><iframe src="${blocked}"></iframe><script src="${blocked}"></script>`),
  );
  for (const url of [blocked, blocked.replace('.test', '.test.'), `${relay.origin}/health`]) {
    await expect(page.evaluate(`fetch('${url}', { mode: 'no-cors' })`)).rejects.toThrow('Failed to fetch');
  }
  await page.evaluate(`new Promise((resolve) => new WebSocket('${blocked.replace('http', 'ws')}').onclose = resolve)`);
  await page.evaluate(
    `new Promise((resolve) => new Worker(URL.createObjectURL(new Blob(['fetch("${blocked}").catch(() => postMessage(0))']))).onmessage = () => resolve())`,
  );

  site.route(
    '/sw.js',
    (_, response) =>
      void response
        .setHeader('content-type', 'text/javascript')
        .end('onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))'),
  );
  await page.goto(site.url('/', 'localhost'));
  await page.evaluate(
    'navigator.serviceWorker.register("/sw.js").then(() => new Promise((resolve) => navigator.serviceWorker.oncontrollerchange = () => resolve()))',
  );
  await expect(page.evaluate(`fetch('${blocked}', { mode: 'no-cors' })`)).rejects.toThrow('Failed to fetch');
  expect(site.visitsTo('/blocked')).toEqual([]);

  await (await chrome.open(blocked)).close();
  expect(site.visitsTo('/blocked')).toHaveLength(1);
  await person.call('sites.forget', { host: 'blocked.test' });
});

test('a block spares subdomains and exceptions, and yields to a rule for the profile', async ({
  agent,
  site,
  person,
}) => {
  const rules = [
    ['*.wide.test', 'blocked'],
    ['ok.wide.test', 'act'],
    ['exact.test', 'blocked'],
    ['shared.test', 'blocked'],
    ['shared.test', 'act', 'chrome'],
    [`${'long-name.'.repeat(11)}test`, 'blocked'],
  ];
  for (const [host, level, profile] of rules) await person.call('sites.set', { host, level, profile });
  const page = await (await agent.cdp()).open(site.url());
  for (const host of [
    'wide.test',
    'a.wide.test',
    'ok.wide.test',
    'exact.test',
    'sub.exact.test',
    'shared.test',
    rules[5][0],
  ]) {
    await page.evaluate(`fetch('${site.url('/probe', host)}', { mode: 'no-cors' }).then(() => 1, () => 0)`);
  }
  expect(site.visitsTo('/probe').map(({ host }) => host)).toEqual(['ok.wide.test', 'sub.exact.test', 'shared.test']);
});

test('an ungranted page gets no file to the agent', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open(site.url());
  const exporter = site.page(
    `<a download=a.csv href="data:text/csv,balance-42"></a><script>document.links[0].click(); fetch('/exported')</script>`,
    'bank.test',
  );
  await page.evaluate(`location = '${exporter}'`);
  await expect.poll(() => site.visitsTo('/exported')).toHaveLength(1);
  await page.goto(site.url());
  expect(readdirSync(agent.env.TMPDIR)).toEqual([]);
});

test('"always" is one prompt through restarts of relay and browser, and revoking works at once', async ({
  agent,
  site,
  stage,
  person,
  relay,
  chrome,
}) => {
  const url = site.url('/', 'always.test');
  const opening = (await agent.cdp()).open(url);
  await person.call('requests.approve', { id: (await requestFor(stage, 'always.test')).id, scope: 'always' });
  const first = await opening;
  for (let step = 0; step < 50; step++) await first.evaluate('1');
  await Promise.all([relay.restart(), chrome.quit()]);
  await chrome.start();
  await expect.poll(() => stage.connectedProfiles()).toBe(1);
  const page = await (await (await stage.startAgent()).cdp()).open(url);
  expect((await stage.status()).requests).toEqual([]);
  await person.call('sites.forget', { host: 'always.test', profile: 'chrome' });
  await expect(page.evaluate('1')).rejects.toThrow('APPROVAL_PENDING');
});
