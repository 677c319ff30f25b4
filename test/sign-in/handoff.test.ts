import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/processes.ts';
import { LOGIN_FORM, protect, redirect, signInWorld, spyOn, tool } from './world.ts';

const test = signInWorld();

test('the person goes through a provider and a code, and the agent reads on', async ({
  agent,
  oidc,
  hands,
  isBack,
  person,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(oidc.url('/'));
  await page.click('#redirect', { noWaitAfter: true });
  expect(await hands.request()).toMatchObject({ kind: 'sign-in', host: 'id.test', agent: agent.id, wall: 'password' });
  expect(await tool(agent, 'run_javascript', { script: '1' })).toMatch(/^SIGN_IN_NEEDED.*wait.*sign_in/);
  const { id } = await hands.request();
  expect(await person.cli('take', id)).toMatchObject({ code: 0 });
  expect(await tool(agent, 'run_javascript', { script: '1' })).toMatch(new RegExp(`^SIGN_IN_NEEDED.*${id}`));
  await hands.type('user', `ada\t${oidc.user.password}\n`);
  await hands.type('code', `${oidc.code()}\n`);
  expect(await agent.cli('wait', id)).toMatchObject({ code: 0 });
  expect(await page.textContent('#who:has-text("ada")')).toBe('Signed in as ada');
  await isBack();
  expect(JSON.stringify(await person.call('sites.list'))).not.toContain('id.test');
});

test('a navigation waits for the person, and nothing that was planted or echoed gives the password away', async ({
  agent,
  site,
  hands,
  isBack,
  relay,
}) => {
  const reveal = `<script>document.forms[0].password.oninput = ({ target }) => { target.type = 'text'; console.log(target.value); }</script>`;
  const { account, password } = protect(site, { form: LOGIN_FORM + reveal });
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.url('/'));
  const seen = await spyOn(page);
  const going = page.goto(account);
  await hands.take();
  expect(await hands.inFront(() => history.length)).toBe(1);
  await hands.type('user', `ada\t${password}\n`);
  await going;
  expect(await page.textContent('h1')).toBe('Welcome');
  expect(await page.evaluate(() => localStorage.loot)).toBeUndefined();
  expect(seen).toEqual([]);
  const told = [await page.content(), await tool(agent, 'read_page'), await tool(agent, 'read_console')].join();
  expect(told).toContain('You gave');
  await isBack();
  const stored = readdirSync(join(relay.home.dir, 'audit')).map((day) =>
    readFileSync(join(relay.home.dir, 'audit', day)),
  );
  expect([told, relay.log(), ...stored].join()).not.toContain(password.slice(0, 12));
});

test('walls on one host are one request, and the other tabs wait and then retry', async ({
  agent,
  other,
  site,
  hands,
  isBack,
}) => {
  const { account, password } = protect(site);
  const beside = await (await agent.cdp()).open(site.url('/notes'));
  const first = tool(agent, 'navigate', { url: account });
  await hands.request();
  const second = tool(other, 'fetch', { url: account });
  await eventually(() => site.visitsTo('/login').length === 2);
  await hands.take();
  expect(await hands.requests()).toHaveLength(1);
  await expect(beside.evaluate('1')).rejects.toThrow('SIGN_IN_NEEDED');
  await hands.type('user', `ada\t${password}\n`);
  expect([await first, await second]).toEqual([expect.stringContaining('Welcome'), expect.stringContaining('Welcome')]);
  await isBack();
  expect(await beside.evaluate('location.pathname')).toBe('/notes');
});

for (const menu of ['never', 'focus']) {
  test(`a popup reaches its opener, with a password manager's menu on ${menu}`, async ({
    agent,
    oidc,
    hands,
    isBack,
    chrome,
  }) => {
    oidc.markup = `<p data-menu="${menu}">`;
    const page = await (await agent.playwright()).newPage();
    await page.goto(oidc.url('/'));
    await page.click('#popup');
    await hands.take();
    await hands.type('user', `ada\t${oidc.user.password}\n`);
    await hands.type('code', '');
    await hands.inFront(() =>
      dispatchEvent(new Event(document.querySelector('[data-menu=focus]') ? 'show-menu' : 'none')),
    );
    await hands.type('code', `${oidc.code()}\n`);
    expect(await page.textContent('#who:not(:has-text("out"))')).toBe('Signed in as ada');
    await isBack();
    expect((await chrome.tabs()).filter(({ url }) => url.includes('/callback'))).toEqual([]);
    expect(oidc.posts).toHaveLength(2);
    await page.evaluate(() => localStorage.clear());
  });
}

test('a step that a POST showed is not posted again, and a spent address is reached anew', async ({
  agent,
  site,
  hands,
  person,
  isBack,
}) => {
  let ticket = 0;
  const start = site.route('/start', (_, response) => redirect(response, `/sso?ticket=${++ticket}`));
  site.route('/sso', ({ query }, response) => {
    const isSpent = site.visitsTo('/sso').filter((visit) => `${visit.query}` === `${query}`).length > 1;
    return isSpent
      ? void response.writeHead(400).end('Spent')
      : '<form method="post" action="/sso/next"><input name="user"></form>';
  });
  site.route('/sso/next', () => LOGIN_FORM);
  const going = tool(agent, 'navigate', { url: start });
  const first = await hands.take();
  expect(await hands.inFront(() => location.search)).toBe('?ticket=2');
  await person.call('kill', { agent: agent.id });
  await going;
  expect((await person.call('requests.wait', { id: first.id })).outcome).toBe('withdrawn');
  expect(await hands.inFront(() => location.search), 'the person keeps the tab').toBe('?ticket=2');
  await hands.closeTab();
  await person.call('resume');

  await tool(agent, 'navigate', {
    url: site.page('<form method="post" action="/sso/next"><button>Go</button></form>'),
  });
  expect(await tool(agent, 'click', { target: 'Go' })).toContain('Clicked');
  const { id } = await hands.take();
  expect(site.visitsTo('/sso/next').map(({ method }) => method)).toEqual(['POST', 'GET']);
  expect(await person.cli('done', id)).toMatchObject({ code: 0 });
  await isBack();
});

test('a denial gives the tab back without what was typed, and is not asked again', async ({
  agent,
  site,
  hands,
  person,
  isBack,
}) => {
  const { account } = protect(site);
  const going = tool(agent, 'navigate', { url: account });
  const { id } = await hands.take();
  await hands.type('user', 'ada\thalf-a-password');
  await eventually(() => hands.inFront(() => document.forms[0].password.value === 'half-a-password'));
  await person.call('requests.deny', { id });
  expect(await going).toMatch(/^DENIED/);
  await isBack();
  expect(await tool(agent, 'run_javascript', { script: 'document.forms[0].password.value.length' })).toMatch(/\b0\b/);
  expect(await tool(agent, 'navigate', { url: account })).toMatch(/^DENIED/);
});

test("a page that asks for a passkey gets the browser's own answer once the person has it", async ({
  agent,
  secure,
  hands,
  isBack,
}) => {
  const asking = `<script>
    navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16), rpId: 'elsewhere.invalid' } })
      .catch(({ name }) => (document.title = name));
  </script>`;
  const going = tool(agent, 'navigate', { url: secure.redirect(secure.page(asking)) });
  expect(await hands.take()).toMatchObject({ wall: 'passkey' });
  await expect.poll(() => hands.inFront(() => document.title)).toMatch(/SecurityError/);
  await hands.inFront(() => location.assign('/home'));
  expect(await going).toContain('/home');
  await isBack();
});

test('closing the tab ends the request', async ({ agent, site, hands, isBack }) => {
  const going = tool(agent, 'navigate', { url: protect(site).account });
  await hands.take();
  await hands.closeTab();
  expect(await going).toMatch(/^TAB_GONE/);
  await isBack();
});

test('a sign-in goes on through a restart of the relay', async ({ agent, site, hands, isBack, relay }) => {
  const { account, password } = protect(site);
  const going = tool(agent, 'navigate', { url: account });
  await hands.take();
  await hands.type('user', 'ada\t');
  await relay.restart();
  await going;
  expect(await hands.request()).toMatchObject({ kind: 'sign-in', taken: true });
  await hands.type('password', `${password}\n`);
  await isBack();
  const text = await tool(agent, 'read_page');
  expect(text).toContain('Welcome');
  expect(text).not.toContain(password);
});

test('a headless browser gets a window for the sign-in', async ({ agent, site, hands, person, desktop }) => {
  const { account, password, posts } = protect(site);
  await person.call('browsers.start', { name: 'spare', headless: true });
  const windows = await desktop.windows();
  const going = tool(agent, 'navigate', { url: account, profile: 'spare' });
  const { id } = await hands.take();
  expect(await going).toMatch(new RegExp(`^SIGN_IN_NEEDED.*${id}`));
  const window = await eventually(async () => (await desktop.windows()).find((each) => !windows.includes(each)));
  await eventually(async () => Number(await desktop.activeWindow()) === Number(window));
  await desktop.run('xdotool', 'type', '--delay', '20', `ada\t${password}\n`);
  expect((await agent.call('requests.wait', { id })).outcome).toBe('approved');
  expect(posts).toEqual([{ user: 'ada', password }]);
  expect(await tool(agent, 'navigate', { url: account, profile: 'spare' })).toContain('Welcome');
  await person.call('browsers.stop', { name: 'spare' });
});
