import { expect } from 'vitest';
import { eventually } from '../support/processes.ts';
import { LOGIN_FORM, protect, redirect, signInWorld, tool } from './world.ts';

const test = signInWorld();

const WALLS = [
  ['password', '/session', LOGIN_FORM],
  ['password', '/signin', '<form><input type="email"><button>Weiter</button></form>'],
  ['passkey', '/session', '<input autocomplete="username webauthn">'],
  ['code', '/session', '<input autocomplete="one-time-code">'],
  ['code', '/session', '<input maxlength="1">'.repeat(6)],
  ['sso', '/login', '<a href="/saml/start">会社のアカウント</a>'],
  ['sso', '/oauth/authorize', '<form method="post"><button>Autoriser</button></form>'],
  ['captcha', '/session', '<div class="cf-turnstile" style="height: 60px"></div>'],
  ['password', '/login', `<body><script>setTimeout(() => (document.body.innerHTML = \`${LOGIN_FORM}\`), 200)</script>`],
];

test('each kind of wall raises a request, and leaving withdraws it', async ({ agent, site, hands, undisturbed: _ }) => {
  const page = await (await agent.cdp()).open();
  for (const [wall, path, html] of WALLS) {
    const going = page.send('Page.navigate', { url: site.redirect(site.route(path, () => html)) });
    const { id, ...request } = await hands.request();
    expect(request).toMatchObject({ kind: 'sign-in', host: 'app.test', wall });
    await page.goto(site.url('/'));
    expect((await agent.call('requests.wait', { id })).outcome).toBe('withdrawn');
    await going;
  }
});

test('a page that merely has such a field, was asked for or is on loopback is no wall', async ({
  agent,
  site,
  hands,
}) => {
  const pages = [
    site.redirect(site.page(`<p>${'An article. '.repeat(100)}</p>${LOGIN_FORM}`)),
    site.redirect(site.page('<input type="password"><input type="password" autocomplete="new-password">')),
    site.redirect(site.page(`<div hidden>${LOGIN_FORM}</div><h1>Home</h1>`)),
    site.redirect(site.page('<input name="q">')),
    protect(site).login,
    `${site.route('/enter', (_, response) => redirect(response, '/enter/?lang=en'))}`,
    protect(site, { host: 'localhost' }).account,
  ];
  site.route('/enter/', () => LOGIN_FORM);
  for (const url of pages) expect(await tool(agent, 'navigate', { url })).not.toContain('SIGN_IN_NEEDED');
  expect(await hands.requests()).toEqual([]);
});

test('a navigation gives up with the request and the next steps, and typing withdraws it', async ({
  agent,
  other,
  site,
  hands,
  undisturbed: _,
}) => {
  const { account, password } = protect(site);
  const provider = site.redirect(site.url('/login', 'id.test'));
  const [own, foreign] = await Promise.all([
    agent.cdp().then((cdp) => cdp.open(account).catch(({ message }) => message)),
    tool(other, 'navigate', { url: provider }),
  ]);
  const requests = await hands.requests();
  const idOf = (host) => requests.find((request) => request.host === host).id;
  expect(requests.map(({ kind }) => kind)).toEqual(['sign-in', 'sign-in']);
  expect(own).toMatch(new RegExp(`^SIGN_IN_NEEDED: If you were given credentials.*wait ${idOf('app.test')}.*sign_in`));
  expect(foreign).toMatch(new RegExp(`^SIGN_IN_NEEDED.*wait ${idOf('id.test')}`));
  expect(await tool(other, 'type', { target: '[name=user]', text: 'x' })).toMatch(/^SIGN_IN_NEEDED/);

  expect(await tool(agent, 'read_page')).toContain('Sign in');
  await tool(agent, 'type', { target: '[name=user]', text: 'ada' });
  expect((await hands.requests()).map(({ host }) => host)).toEqual(['id.test']);
  expect(await tool(agent, 'type', { target: '[name=password]', text: password, submit: true })).toContain('Welcome');
});

test("an agent's own shell cannot approve, take, grant or resume", async ({ agent, site, hands, person }) => {
  const page = await (await agent.cdp()).open(site.page(`<a href="${protect(site).account}">Account</a>`));
  await page.click('a');
  const { id } = await hands.request();
  await person.call('pause', { agent: agent.id });
  for (const args of [
    ['approve', id],
    ['done', id],
    ['take', id],
    ['sites', 'allow', 'id.test'],
    ['resume', agent.id],
  ]) {
    expect(await agent.cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining('NOT_ALLOWED') });
  }
  expect(await hands.requests()).toEqual([expect.not.objectContaining({ taken: true })]);
  await eventually(async () => (await person.call('status')).pausedAgents.includes(agent.id));
});
