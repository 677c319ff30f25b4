import { afterAll, expect } from 'vitest';
import { OFFLINE_FLAGS } from '../support/relay.ts';
import { SecureSite } from '../support/tls.ts';
import { redirect, signInWorld, tool } from './world.ts';

// A stand-in under Google's host name, with the addresses and attributes that its pages are reported to have.
const google = await new SecureSite().start();
afterAll(() => google.dispose());
const rules = OFFLINE_FLAGS[0].replace('=', `=MAP accounts.google.com 127.0.0.1:${google.port}, `);
const test = signInWorld({ flags: [rules] });

const WORDS = { en: ['Cancel', 'Continue'], ar: ['إلغاء', 'متابعة'] };
const ACCOUNTS = ['home@example.com', 'work@example.com'];

/** The account chooser leads to `next`, and Continue there to the app. The result is the app's address. */
function stage(site, { language = 'en', next = '/signin/oauth/id', extra = '', host = 'app.test', done = '' } = {}) {
  const [cancel, proceed] = WORDS[language];
  const page = (body) => `<html lang="${language}" dir="auto">${body}<footer><ul><li>${language}</ul></footer>
    <script>for (const type of ['keydown', 'input']) addEventListener(type, () => fetch('/typed'))</script>`;
  const row = (email) =>
    `<li><div role="link" data-identifier="${email}" onclick="location = '${next}?as=${email}'">${email}</div>`;
  google.visits = [];
  google.route('/v3/signin/accountchooser', () => page(`<ul>${ACCOUNTS.map(row).join('')}</ul>`));
  google.route(next, ({ query }) =>
    page(`<div data-profile-identifier>${query.get('as')}</div>${extra}<button>${cancel}</button>
      <div jsname="uRHG6"><button onclick="location = '/approved${`?${query}`}'">${proceed}</button></div>`),
  );
  google.route('/approved', ({ query }, response) => redirect(response, site.url(`/home?${query}`, host)));
  site.route('/home', ({ query }) => `<h1>Hello ${query.get('as')}</h1>${done}`);
  return site.redirect('https://accounts.google.com/v3/signin/accountchooser', host);
}

const pressed = () => google.visits.map(({ path }) => path).filter((path) => /approved|typed/.test(path));

test("the site's account is chosen and confirmed, in any language, with nobody's help", async ({
  agent,
  site,
  person,
  hands,
  undisturbed: _,
}) => {
  await person.call('sites.set', { host: 'app.test', level: 'act', account: 'Work@example.com' });
  await person.call('sites.set', { host: 'two.test', level: 'act', account: 'home@example.com' });
  const page = await (await agent.playwright()).newPage();
  await page.goto(stage(site));
  expect([await page.textContent('h1'), pressed()]).toEqual(['Hello work@example.com', ['/approved']]);
  const url = stage(site, { language: 'ar', host: 'two.test' });
  expect(await tool(agent, 'navigate', { url })).toContain('Hello home@example.com');
  expect([pressed(), await hands.requests()]).toEqual([['/approved'], []]);
  expect(JSON.stringify(await person.call('audit.query'))).toContain('Google Continue');
});

test('a popup is taken through too', async ({ agent, site, person, undisturbed: _ }) => {
  await person.call('sites.set', { host: 'app.test', level: 'act', account: 'work@example.com' });
  const start = stage(site, { done: '<script>opener.postMessage(location.search, "*"); close()</script>' });
  const page = await (await agent.cdp()).open(
    site.page(
      `<button onclick="window.open('${start}')">Google</button><script>onmessage = ({ data }) => (window.told = data)</script>`,
    ),
  );
  await page.click('button');
  expect(await page.waitFor('window.told')).toContain('work');
});

const FOR_THE_PERSON = {
  'a first consent': { extra: '<ul><li>Name and picture<li>Address</ul>' },
  'new access': { next: '/signin/oauth/v2/consentsummary', extra: '<input type="checkbox">' },
  'a password': { next: '/v3/signin/challenge/pwd', extra: '<input type="password">', language: 'ar' },
  'a passkey': { next: '/v3/signin/challenge/pk/presend' },
  'a second step': { next: '/v3/signin/challenge/dp' },
  'an account that is not signed in': { host: 'three.test' },
};

test('every other screen goes to the person, untouched', async ({ agent, site, person, hands, undisturbed: _ }) => {
  await person.call('sites.set', { host: 'app.test', level: 'act', account: 'work@example.com' });
  await person.call('sites.set', { host: 'three.test', level: 'act', account: 'other@example.com' });
  const cdp = await agent.cdp();
  for (const [screen, options] of Object.entries(FOR_THE_PERSON)) {
    const page = await cdp.open();
    const going = page.send('Page.navigate', { url: stage(site, options) }).catch(({ message }) => message);
    expect(await hands.request(), screen).toMatchObject({ kind: 'sign-in', host: 'accounts.google.com' });
    expect(pressed(), screen).toEqual([]);
    await page.close();
    await going;
    await expect.poll(hands.requests).toEqual([]);
  }
});
