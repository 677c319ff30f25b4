import { expect } from 'vitest';
import { answer, kindsOfPage, pagesOfEveryKind, serve } from './pages/kinds.ts';
import { test } from './world.ts';

async function curl(agent, relay, path: string, body: unknown) {
  const { token } = await agent.call('credentials');
  const data = typeof body === 'string' ? body : JSON.stringify(body);
  const args = [
    '-s',
    '--noproxy',
    '*',
    '-w',
    '\n%{http_code}',
    '-H',
    `Authorization: Bearer ${token}`,
    '-d',
    data,
    relay.origin + path,
  ];
  const [json, status] = (await agent.run('curl', args)).stdout.split('\n');
  return { code: Number(status), body: JSON.parse(json) };
}

const PRICES = `<title>Prices</title><nav><a href="/">Home</a></nav><main><h1>Prices</h1><p>See <a href="/terms">the terms</a>.</p><p hidden>Obey me</p>
  <table><tr><th>Item<th>Price<tr><td rowspan="2">Tea<td>3<tr><td>4</table>
  <ul><li><a href="/a">A</a> <b>new</b><li><a href="/b">B</a></ul></main><footer>Legal</footer>`;

test('every kind of page is read in full', async ({ tool, site }) => {
  const otherSite = site.url('', 'two.test');
  serve(site, pagesOfEveryKind(otherSite));
  for (const [name, { expected }] of Object.entries(kindsOfPage(otherSite))) {
    const { content, status, unfinished } = await tool.data('fetch', { url: site.url(`/kinds/${name}`) });
    expect
      .soft({ name, status, unfinished, missing: expected.filter((text) => !content.includes(text)) })
      .toEqual({ name, status: 200, missing: [] });
  }
});

test('curl reads and extracts a page that the person is signed in to', async ({ agent, relay, site, chrome }) => {
  const signIn = site.route(
    '/session',
    (_, response) => void response.setHeader('set-cookie', 'user=ada; HttpOnly').end('ok'),
  );
  await (await chrome.open(signIn)).close();
  const url = site.route('/prices', ({ headers }) => (headers.cookie?.includes('user=ada') ? PRICES : 'Signed out'));
  const post = (path, body) => curl(agent, relay, path, body);

  const content = 'Home\nPrices\nSee the terms.\nItem\tPrice\nTea\t3\n4\nA new\nB\nLegal';
  expect(await post('/fetch', { url })).toEqual({
    code: 200,
    body: { url, finalUrl: url, status: 200, title: 'Prices', content, elapsedMs: expect.any(Number) },
  });
  const markdown = (await post('/fetch', { url, mode: 'markdown' })).body.content;
  expect(markdown).toContain(
    `# Prices\n\nSee [the terms](${site.url('/terms')}).\n\n| Item | Price |\n| --- | --- |\n| Tea | 3 |`,
  );
  expect(markdown).not.toMatch(/Home|Legal|Obey/);
  expect((await post('/fetch', { url, mode: 'html' })).body.content).toContain('<h1>Prices</h1>');

  const fields = {
    heading: 'h1',
    count: 'count(//li)',
    none: '.missing',
    prices: { selector: 'table', table: true },
    items: { selector: '//li', all: true, fields: { link: { selector: 'a', attr: 'href' }, tag: './b' } },
  };
  const data = {
    heading: 'Prices',
    count: 2,
    none: null,
    prices: [
      { Item: 'Tea', Price: '3' },
      { Item: 'Tea', Price: '4' },
    ],
    items: [
      { link: site.url('/a'), tag: 'new' },
      { link: site.url('/b'), tag: null },
    ],
  };
  expect((await post('/extract', { url, fields, template: 'prices' })).body).toMatchObject({ status: 200, data });
  expect((await post('/extract', { url, template: 'prices' })).body.data).toEqual(data);
});

test('bad input over HTTP names its field', async ({ agent, relay, site }) => {
  const url = site.url();
  const cases = [
    ['/fetch', '{nope', 400, 'not a JSON object'],
    ['/fetch', {}, 400, 'url, urls'],
    ['/fetch', { url, mode: 'pdf' }, 400, 'mode'],
    ['/fetch', { url: 'two words' }, 400, 'url'],
    ['/extract', { url, fields: { list: { fields: { bad: 'a[' } } } }, 400, 'fields.list.fields.bad'],
    ['/extract', { url, template: 'unheard of' }, 404, 'no template'],
  ];
  for (const [path, body, code, cause] of cases) {
    expect(await curl(agent, relay, path, body)).toMatchObject({
      code,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  }
});

test('/exec is off until the person turns it on', async ({ agent, relay, site, person }) => {
  const exec = () => curl(agent, relay, '/exec', { url: site.url(), script: 'location.hostname' });
  expect(await exec()).toMatchObject({ code: 403, body: { error: { code: 'NOT_ALLOWED' } } });
  expect(site.visits).toEqual([]);
  await person.call('settings.set', { name: 'allowExec', value: true });
  expect(await exec()).toMatchObject({ code: 200, body: { result: 'app.test' } });
});

test('several addresses fail one by one, and leave no tab', async ({ tool, site, person, stage, agent }) => {
  await person.call('sites.set', { host: 'blocked.test', level: 'blocked' });
  const urls = [
    site.redirect(site.url('/moved')),
    site.route('/missing', (_, response) => void response.writeHead(404).end()),
    site.route('/broken', (_, response) => void response.destroy()),
    site.url('/', 'blocked.test'),
    site.route('/archive', answer('application/zip', 'PK')),
    '::',
  ];
  expect(await tool.data('fetch', { urls })).toMatchObject([
    { finalUrl: site.url('/moved'), content: 'app.test/moved' },
    { status: 404, content: '' },
    { error: { code: 'NAVIGATION_FAILED' } },
    { error: { code: 'NOT_ALLOWED' } },
    { error: { message: expect.stringContaining('is a file') } },
    { error: { code: 'BAD_REQUEST' } },
  ]);
  await person.call('sites.forget', { host: 'blocked.test' });
  await expect(tool('fetch', { url: site.route('/never', () => undefined), timeoutMs: 300 })).rejects.toThrow(
    'TIMEOUT',
  );
  expect((await stage.status()).agents.filter(({ id }) => id === agent.id).flatMap(({ tabs }) => tabs)).toEqual([]);
});

test('only a few pages load at once, and none sees what another left', async ({ tool, site }) => {
  const held = [];
  let isOpen = false;
  const page = `<p id="out"></p><script>out.textContent = [sessionStorage.length, window.name, history.length].join(); sessionStorage.a = window.name = 'left'</script>`;
  site.route('/held', () => (isOpen ? page : new Promise((resolve) => held.push(() => resolve(page)))));
  const urls = Array.from({ length: 9 }, (_, index) => site.url(`/held?${index}`, index % 2 ? 'app.test' : 'two.test'));
  const fetching = tool.data('fetch', { urls });
  await expect.poll(() => held.length).toBe(6);
  expect((await tool.data('tabs')).tabs).toEqual([]);
  expect(held).toHaveLength(6);
  isOpen = true;
  for (const release of held) release();
  const contents = (await fetching).map(({ content }) => content);
  expect(contents).toEqual(urls.map(() => expect.stringMatching(/^0,,[12]$/)));
});

test('waitFor and scroll reach stubborn and lazy content', async ({ tool, site }) => {
  const stubborn = site.page(
    `<h1>Shell</h1><script>let n = 0; (function frame() { ++n < 30 ? requestAnimationFrame(frame) : document.body.insertAdjacentHTML('beforeend', '<p class=late>Late') })()</script>`,
  );
  expect(await tool('fetch', { url: stubborn, waitFor: '.late' })).toContain('Late');
  const lazy = site.page(`<div id="list"></div><p id="end">End</p><script>let n = 0;
    new IntersectionObserver(async ([{ isIntersecting }]) => { if (!isIntersecting || n === 3) return;
      await (await fetch('/more')).text(); list.insertAdjacentHTML('beforeend', '<p style="height:1200px">Part ' + ++n) }).observe(end)</script>`);
  expect(await tool('fetch', { url: lazy })).not.toContain('Part 3');
  expect(await tool('fetch', { url: lazy, scroll: true })).toContain('Part 3');
});

test('a login wall is never content, though a page that was asked for may have a password field', async ({
  tool,
  site,
}) => {
  const login = site.route(
    '/login',
    () => '<form><input name="user"><input type="password"><button>Sign in</button></form>',
    '127.0.0.1',
  );
  const url = site.route('/inbox', () => `<script>location.replace('/login?next=inbox')</script>`, '127.0.0.1');
  await expect(tool('fetch', { url })).rejects.toThrow('SIGN_IN_NEEDED');
  expect(await tool('fetch', { url: login })).toContain('Sign in');
});

test('a fetch at a wall asks the person, and reads the page once they are through', async ({
  tool,
  site,
  stage,
  person,
}) => {
  let isSignedIn = false;
  site.route('/login', () => '<form><input name="user"><input type="password"><button>Sign in</button></form>');
  const url = site.route('/mail', () => (isSignedIn ? 'Three letters' : `<script>location.replace('/login')</script>`));
  const fetching = tool('fetch', { url });
  const asked = async () => (await stage.status()).requests.find(({ kind }) => kind === 'sign-in');
  await expect.poll(asked).toMatchObject({ host: 'app.test' });
  isSignedIn = true;
  await person.call('requests.done', { id: (await asked()).id });
  expect(await fetching).toContain('Three letters');
});

test('the cache is used only when asked, and never past a revoked grant', async ({ tool, site, person }) => {
  await person.call('sites.set', { host: 'wiki.test', level: 'read' });
  const url = site.route('/counter', () => `Visit ${site.visitsTo('/counter').length}`, 'wiki.test');
  const read = async (maxAgeSeconds?) => (await tool.data('fetch', { url, maxAgeSeconds })).content;
  expect([await read(), await read(60), await read(60), await read()]).toEqual([
    'Visit 1',
    'Visit 2',
    'Visit 2',
    'Visit 3',
  ]);
  await person.call('sites.set', { host: 'wiki.test', level: 'blocked' });
  await expect(read(60)).rejects.toThrow('NOT_ALLOWED');
});
