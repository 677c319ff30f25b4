import { expect } from 'vitest';
import { test } from '../support/world.ts';

test('a pause stops the next command of that agent alone, and its page object works on afterwards', async ({
  agent,
  other,
  site,
  person,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  const session = await page.context().newCDPSession(page);
  const handle = await page.$('h1');
  const others = await (await other.cdp()).open(site.url());
  await person.call('pause', { agent: agent.id });
  await expect(session.send('Runtime.evaluate', { expression: 'fetch("/acted")' })).rejects.toThrow('PAUSED');
  await expect(page.goto(site.url('/acted'))).rejects.toThrow('PAUSED');
  expect(await others.evaluate('1 + 1')).toBe(2);

  const late = await agent.cdp();
  expect((await late.send('Browser.getVersion')).product).toMatch(/^Chrome\/\d+/);
  expect(await late.pages()).toEqual([]);
  await expect(agent.call('resume')).rejects.toThrow();
  await person.call('resume', { agent: agent.id });
  expect(await handle.textContent()).toBe('app.test/');
  expect(await late.pages()).toHaveLength(1);
  expect(site.visitsTo('/acted')).toEqual([]);
  const { entries } = await person.call('audit.query', { agent: agent.id });
  expect(entries).toContainEqual(
    expect.objectContaining({ action: 'navigate', decision: 'refused', outcome: 'PAUSED' }),
  );
});

test("while paused the page goes on without the agent's interception or scripts, and the client catches up", async ({
  agent,
  site,
  person,
}) => {
  const page = await (await agent.playwright()).newPage();
  const go = site.gate('/go');
  const frame = site.page('<script>fetch("/frame-ran")</script><p>in frame', 'two.test');
  const next = site.page(
    `<script>fetch('/next-ran?planted=' + globalThis.planted)</script><iframe src="${frame}"></iframe>`,
  );
  await page.addInitScript('globalThis.planted = true');
  await page.goto(site.page(`<script>fetch('/go').then(() => location = '${next}')</script>`));
  await page.route('**/*', () => undefined);
  await person.call('pause');
  go.open();
  await expect.poll(() => site.visitsTo('/frame-ran')).toHaveLength(1);
  expect(site.visitsTo('/next-ran')[0].query.get('planted')).toBe('undefined');

  await person.call('resume');
  await page.waitForURL(next);
  expect(await page.frameLocator('iframe').locator('p').innerText()).toBe('in frame');
  expect(await page.evaluate('planted')).toBe(true);
});

test('kill closes the tabs, disconnects, and stays in force through a restart', async ({
  agent,
  site,
  person,
  chrome,
  relay,
}) => {
  const cdp = await agent.cdp({ session: 'named' });
  const paying = (await cdp.open(site.url()))
    .evaluate('fetch("/paid").then(() => new Promise(() => {}))')
    .catch(String);
  await expect.poll(() => site.visitsTo('/paid')).toHaveLength(1);
  await person.call('kill', { agent: agent.id });
  expect(await paying).toContain('INTERRUPTED');
  expect((await cdp.closed).reason).toContain('PAUSED');
  await expect.poll(() => chrome.groupedTabs()).toEqual([]);
  await relay.restart();
  await expect((await agent.cdp()).open()).rejects.toThrow('PAUSED');
});

test("uninstalling's closing of all tabs leaves no group and nobody paused", async ({ agent, site, chrome, stage }) => {
  await (await agent.cdp({ session: 'named' })).open(site.url());
  await agent.call('tabs.closeAll');
  await expect.poll(() => chrome.groups()).toEqual([]);
  expect(await stage.status()).toMatchObject({ paused: false, pausedAgents: [] });
});

test('a kill just after a restart of the relay closes the tabs that it has yet to hear of', async ({
  agent,
  site,
  person,
  chrome,
  relay,
}) => {
  await (await agent.cdp({ session: 'named' })).open(site.url());
  await relay.restart();
  await person.call('kill');
  await expect.poll(() => chrome.groupedTabs()).toEqual([]);
});

test('a tab that the person takes is sealed until they hand it back', async ({
  agent,
  site,
  person,
  chrome,
  stage,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url('/taken'));
  const session = await page.context().newCDPSession(page);
  const own = await chrome.activeTab();
  const [{ profile, tabs }] = (await stage.status()).agents;
  const tab = { profile, tabId: tabs[0].id };
  await person.call('tabs.show', tab);
  expect(await chrome.activeTab()).toMatchObject({ id: tab.tabId, groupId: -1, mutedInfo: { muted: false } });
  await expect(session.send('Input.insertText', { text: 'x' })).rejects.toThrow('SEALED');
  expect(await person.call('tabs.thumbnail', tab)).toBeNull();
  await person.call('tabs.handBack', tab);
  expect((await chrome.activeTab()).id).toBe(own.id);
  expect(await chrome.groups()).toMatchObject([{ collapsed: true }]);
  expect(await page.innerText('h1')).toBe('app.test/taken');
});

test("Cancel on Chrome's debugging bar pauses everyone, and nothing attaches until the person resumes", async ({
  agent,
  site,
  person,
  chrome,

  stage,
}) => {
  const page = await (await agent.cdp()).open(site.url());
  await page.evaluate('globalThis.kept = 7');
  await person.call('watch');
  const notice = new Promise((resolve) => person.once('notice', resolve));
  await chrome.cancelDebugging(async () => (await stage.status()).paused);
  expect(await notice).toMatchObject({ kind: 'debugging-cancelled' });
  await expect(page.evaluate('kept')).rejects.toThrow('PAUSED');
  const attached = () =>
    chrome.inExtension(async () =>
      (await chrome.debugger.getTargets()).filter(({ attached, tabId }) => attached && tabId),
    );
  expect(await attached()).toEqual([]);
  await person.call('resume');
  expect(await page.evaluate('kept')).toBe(7);
});

test('a frame that a pause kept its client from setting up is offered again afterwards', async ({
  agent,
  site,
  person,
}) => {
  const cdp = await agent.cdp();
  const page = await cdp.open(site.page(`<iframe src="${site.page('<p>Inner', 'two.test')}"></iframe>`));
  await page.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  const [offer] = page.events('Target.attachedToTarget');
  await person.call('pause');
  await expect(cdp.send('Runtime.enable', {}, offer.sessionId)).rejects.toThrow('PAUSED');
  await person.call('resume');
  await expect.poll(() => page.events('Target.attachedToTarget')).toHaveLength(2);
  const [, { sessionId, targetInfo }] = page.events('Target.attachedToTarget');
  expect(page.events('Target.detachedFromTarget')).toMatchObject([{ sessionId: offer.sessionId }]);
  expect(targetInfo.targetId).toBe(offer.targetInfo.targetId);
  const { result } = await cdp.send('Runtime.evaluate', { expression: 'document.body.innerText' }, sessionId);
  expect(result.value).toBe('Inner');
});

test('Playwright goes on after a pause in which its navigation gave way to another', async ({
  agent,
  site,
  person,
}) => {
  const end = site.page('<button onclick="fetch(\'/clicked\')">Go</button><script>fetch("/there")</script>');
  const gate = site.gate('/slow', `<script>location = '${end}'</script>`);
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url());
  await Promise.all([page.waitForRequest('**/slow'), page.evaluate('void (location = "/slow")')]);
  await person.call('pause');
  gate.open();
  await expect.poll(() => site.visitsTo('/there')).toHaveLength(1);
  await person.call('resume');
  await page.click('button', { timeout: 10_000 });
  await expect.poll(() => site.visitsTo('/clicked')).toHaveLength(1);
});
