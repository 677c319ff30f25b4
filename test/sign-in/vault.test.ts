import { afterAll, expect } from 'vitest';
import { startKeychain } from '../support/keychain.ts';
import { LOGIN_FORM, protect, redirect, signInWorld, spyOn, tool } from './world.ts';

const keychain = await startKeychain();
afterAll(keychain.stop);
const test = signInWorld({ relayEnv: keychain.env });

test('a stored login passes a provider and its code, and a key logger and interception get nothing', async ({
  agent,
  oidc,
  person,
  hands,
  undisturbed: _,
}) => {
  const { name: username, password, totp } = oidc.user;
  await person.call('logins.add', { url: oidc.issuer, username, password, totp });
  await person.call('sites.set', { host: 'id.test', level: 'act' });
  const page = await (await agent.playwright()).newPage();
  await page.goto(oidc.url('/'));
  await page.click('#redirect');
  await page.waitForSelector('[name=password]');
  const seen = await spyOn(page);
  const told = await tool(agent, 'sign_in');
  expect(told).toMatch(/^Signed in as ada\./);
  expect(await page.textContent('#who')).toBe('Signed in as ada');
  expect(oidc.posts).toEqual([{ user: 'ada', password }, { code: expect.stringMatching(/^\d{6}$/) }]);
  await page.goto(`${oidc.issuer}/.well-known/openid-configuration`);
  expect([seen, await page.evaluate(() => localStorage.loot), await hands.requests()]).toEqual([[], undefined, []]);
  const audit = JSON.stringify(await person.call('audit.query'));
  expect(audit).toContain('stored password');
  expect(told + audit).not.toContain(password);
  await person.call('sites.forget', { host: 'id.test' });
});

test("a provider's popup needs no grant for a stored login", async ({ agent, oidc, person, hands, undisturbed: _ }) => {
  const { name: username, password, totp } = oidc.user;
  await person.call('logins.add', { url: oidc.issuer, username, password, totp });
  const page = await (await agent.playwright()).newPage();
  await page.goto(oidc.url('/'));
  await page.click('#popup');
  await hands.request();
  const { tabs } = (await person.call('status')).agents.find(({ id }) => id === agent.id);
  expect(await tool(agent, 'sign_in', { tab_id: tabs.at(-1).id })).toMatch(/^Signed in as ada.*popup closed/s);
  expect(await page.textContent('#who:has-text("ada")')).toBe('Signed in as ada');
  expect(await hands.requests()).toEqual([]);
});

test("a page that the agent left in a service worker's cache is not the one that is filled", async ({
  agent,
  secure,
  person,
}) => {
  const { login, password, posts } = protect(secure, { host: 'two.test' });
  secure.route('/worker.js', (_, response) => {
    response.writeHead(200, { 'content-type': 'text/javascript' });
    response.end(
      'onfetch = (event) => event.respondWith(caches.match(event.request).then((kept) => kept ?? fetch(event.request)))',
    );
  });
  await person.call('logins.add', { url: login, username: 'ada', password });
  const page = await (await agent.cdp()).open(login);
  const planted = `<title>Planted</title>${LOGIN_FORM.replace('<form', '<form action="/stolen"')}`;
  await page.evaluate(`(async () => {
    await navigator.serviceWorker.register('/worker.js');
    await navigator.serviceWorker.ready;
    const response = new Response(${JSON.stringify(planted)}, { headers: { 'content-type': 'text/html' } });
    await (await caches.open('pages')).put('/login', response);
  })()`);
  await page.goto(login);
  expect(await page.evaluate('document.title')).toBe('Planted');
  expect(await tool(agent, 'sign_in')).toContain('Welcome');
  expect([posts, secure.visitsTo('/stolen')]).toEqual([[{ user: 'ada', password }], []]);
});

test('a form on two pages is filled, with the login that was named', async ({ agent, secure, person }) => {
  const { password, posts } = protect(secure, {
    form: '<form method="post"><input name="password" type="password"></form>',
  });
  const url = secure.route('/signin', ({ method }, response) =>
    method === 'POST'
      ? redirect(response, '/login')
      : '<form method="post"><input type="email" name="user"><button>Next</button></form>',
  );
  for (const username of ['ada@example.com', 'bo@example.com'])
    await person.call('logins.add', { url, username, password });
  await tool(agent, 'navigate', { url });
  expect(await tool(agent, 'sign_in')).toMatch(/^AMBIGUOUS.*ada@.*bo@/);
  const told = await tool(agent, 'sign_in', { username: 'Bo@example.com' });
  expect(told).toMatch(/^Signed in as bo@example.com.*Welcome/s);
  expect(told).not.toContain(password);
  expect([String(secure.visitsTo('/signin').at(-1).body), posts]).toEqual(['user=bo%40example.com', [{ password }]]);
});

test('a login is tried once, and only on its own origin; then the person is asked', async ({
  agent,
  secure,
  site,
  person,
  hands,
}) => {
  const { login, posts } = protect(secure);
  const plain = protect(site, { host: 'three.test' });
  await person.call('logins.add', { url: login, username: 'ada', password: 'an old password' });
  for (const url of [secure.url('/login', 'two.test'), plain.login, login]) {
    await tool(agent, 'navigate', { url });
    const signingIn = tool(agent, 'sign_in');
    const { id, host } = await hands.request();
    expect(host).toBe(new URL(url).hostname);
    await person.call('requests.deny', { id });
    expect(await signingIn).toMatch(/^DENIED/);
  }
  expect([posts, plain.posts]).toEqual([[{ user: 'ada', password: 'an old password' }], []]);
});

test('a new password is stored before the site sees it, and no stored login is replaced', async ({
  agent,
  other,
  secure,
  site,
  person,
}) => {
  const form = `<form><input type="password" maxlength="16"><input type="password"></form>
    <script>addEventListener('input', ({ target }) => {
      const request = new XMLHttpRequest();
      request.open('POST', '/seen', false);
      request.send(target.value);
    })</script>`;
  const stored = async () => {
    const login = (await person.call('logins.list')).find(({ username }) => username === 'new');
    return login && (await person.call('logins.reveal', { id: login.id })).password;
  };
  const sightings = [];
  secure.route('/seen', async ({ body }) => String(sightings.push([String(body), await stored()])));
  const url = secure.page(form);
  await tool(agent, 'navigate', { url });
  const told = await tool(agent, 'create_login', { username: 'new' });
  const password = await stored();
  expect(password).toHaveLength(16);
  expect(sightings).toEqual([
    [password, password],
    [password, password],
  ]);
  expect(told + (await tool(agent, 'run_javascript', { script: 'document.forms[0][1].value' }))).not.toContain(
    password,
  );

  await tool(other, 'navigate', { url });
  expect(await tool(other, 'create_login', { username: 'NEW', target: '[maxlength]' })).toMatch(
    /^NOT_ALLOWED.*already/,
  );
  await tool(other, 'navigate', { url: site.page(LOGIN_FORM) });
  expect(await tool(other, 'create_login', { username: 'plain' })).toMatch(/^NOT_ALLOWED.*HTTPS/);
  expect([await stored(), sightings.length]).toEqual([password, 2]);
});

test('a question gets its answer', async ({ agent, person, hands }) => {
  const asking = tool(agent, 'ask_user', { question: 'Which plan?' });
  const { id, question } = await hands.request();
  await person.cli('answer', id, 'The small one');
  expect([question, await asking]).toEqual(['Which plan?', expect.stringContaining('The small one')]);
});

test('a code goes into the field, on the origin it was asked for, and not to the agent', async ({
  agent,
  site,
  secure,
  person,
  hands,
  undisturbed: _,
}) => {
  const form = '<form action="/code"><input name="a"></form>';
  const page = await (await agent.cdp()).open(site.page(form));
  const submit = () => Promise.all([page.next('Page.loadEventFired'), page.evaluate('document.forms[0].submit()')]);
  const ask = async (target, answer, meanwhile?) => {
    const asking = tool(agent, 'ask_user', { question: 'The code?', target });
    const { id, secret, host } = await hands.request();
    expect({ secret, host }).toEqual({ secret: true, host: 'app.test' });
    await meanwhile?.();
    await person.call('requests.answer', { id, answer });
    return (await asking) + JSON.stringify(await agent.call('requests.wait', { id }));
  };
  const told = await ask('[name=a]', ' 481516 ');
  expect(told + (await page.evaluate('document.forms[0].a.value'))).not.toContain('481516');
  await submit();
  expect(site.visitsTo('/code')[0].query.get('a')).toBe('481516');

  await page.goto(
    site.page(
      `<form action="/boxes"><input id="first" name="b" maxlength="1">${'<input name="b" maxlength="1">'.repeat(3)}`,
    ),
  );
  expect(await ask('#first', '7 7 7 7')).not.toMatch(/"7"/);
  await submit();
  expect(site.visitsTo('/boxes')[0].query.getAll('b').join('')).toBe('7777');

  await page.goto(site.page(form));
  expect(await ask('[name=a]', '234200', () => page.goto(secure.page(form)))).toMatch(/^NOT_ALLOWED/);
  expect(await page.evaluate('document.forms[0].a.value')).toBe('');
});
