import { readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Cdp } from '../support/cdp.ts';
import { Desktop } from '../support/desktop.ts';
import { startPerson } from '../support/person.ts';
import { run } from '../support/processes.ts';
import { startRelay } from '../support/relay.ts';
import { Site } from '../support/site.ts';

const [desktop, site] = await Promise.all([new Desktop().start(), new Site().start()]);
const relay = await startRelay({ DISPLAY: desktop.display });
const person = await startPerson(relay);
afterAll(async () => {
  for (const part of [person, relay, site, desktop]) await part.dispose();
});

const signIn = site.route('/sign-in', ({ query }, response) => {
  response.setHeader('set-cookie', [`session=${query.get('as')}; HttpOnly`, `kept=${query.get('as')}; Max-Age=9999`]);
  return 'Signed in';
});
const dataDir = (name) => join(relay.home.dir, 'browsers', name, 'data');
const pidOf = (name) =>
  String(
    readlinkSync(join(dataDir(name), 'SingletonLock'))
      .split('-')
      .at(-1),
  );

/** Opens a page in a tab that stays, and returns the cookies that the site got. */
async function visit(profile, url = site.url('/account')) {
  const cdp = await Cdp.connect((await person.call('credentials', { profile, session: 'stays' })).url);
  const left = await cdp.pages();
  await cdp.open(url);
  await cdp.close();
  return { cookies: site.visits.at(-1)?.headers.cookie, left };
}

test('a browser is a connected profile once it has started, and opens no port or window', async () => {
  const starts = ['try', 'TRY'].map((name) => person.call('browsers.start', { name, headless: true }));
  expect(await Promise.all(starts)).toEqual(Array(2).fill({ name: 'try', headless: true, running: true }));
  expect((await person.call('status')).profiles).toMatchObject([{ name: 'try', connected: true, dedicated: true }]);
  await expect(run('lsof', ['-a', '-p', pidOf('try'), '-iTCP', '-sTCP:LISTEN'])).rejects.toMatchObject({
    code: 1,
    stdout: '',
  });
  expect(await desktop.windows()).toEqual([]);
});

test.each(['stop', 'kill'])('after a %s of the relay it is back with its logins, and without its tabs', async (end) => {
  await visit('try', `${signIn}?as=${end}`);
  await relay[end]();
  site.visits = [];
  await relay.start();
  await expect
    .poll(async () => (await person.call('status')).profiles, { timeout: 60_000 })
    .toMatchObject([{ connected: true }]);
  expect(await visit('try')).toEqual({ cookies: `session=${end}; kept=${end}`, left: [] });
  expect(site.visits.map(({ path }) => path)).toEqual(['/account']);
});

test('a headless browser reopens with a window, still signed in', async () => {
  await person.call('browsers.start', { name: 'try', headless: false });
  await expect.poll(() => desktop.windows()).toHaveLength(1);
  expect((await visit('try')).cookies).toBe('session=kill; kept=kill');
  await person.call('browsers.start', { name: 'try', headless: true });
  await expect.poll(() => desktop.windows()).toEqual([]);
});

test('a second browser has a window and logins of its own, which the key try does not reach', async () => {
  expect(await person.call('browsers.start', { name: 'shop' })).toMatchObject({ headless: false });
  await expect.poll(() => desktop.windows()).toHaveLength(1);
  expect((await visit('shop')).cookies).toBeUndefined();

  const { url } = await person.call('browsers.tryKey');
  expect(await person.call('browsers.tryKey')).toMatchObject({ url, profile: 'try' });
  await (await Cdp.connect(url)).close();
  await expect(Cdp.connect(`${url}&profile=shop`)).rejects.toThrow('403');
  await person.call('browsers.stop', { name: 'try' });
});

test('one that was closed comes back when it is needed, without taking the focus', async () => {
  await person.call('profiles.rename', { profile: 'shop', name: 'store' });
  process.kill(Number(pidOf('shop')));
  await expect
    .poll(async () => (await person.call('status')).browsers[0])
    .toMatchObject({ name: 'shop', running: false });
  await desktop.openEditor();
  const focus = await desktop.watchFocus();
  await visit('store', site.url('/again'));
  expect(site.visitsTo('/again')).toHaveLength(1);
  expect(focus.changes).toEqual([]);
});

test('one that was stopped stays stopped, and says how to start it', async () => {
  await person.call('browsers.stop', { name: 'shop' });
  await relay.restart();
  await expect(visit('store')).rejects.toThrow(/PROFILE_OFFLINE.*browser start shop/);
  expect((await person.call('status')).browsers.map(({ running }) => running)).toEqual([false, false]);
});

test('a browser that cannot be started says why, and is not kept', async () => {
  await expect(person.call('browsers.start', { name: '../up' })).rejects.toThrow('BAD_REQUEST');
  await expect(person.call('browsers.start', { name: 'Store' })).rejects.toThrow('Another profile');
  await expect(person.call('browsers.stop', { name: 'nobody' })).rejects.toThrow('NOT_FOUND');

  const broken = join(relay.dir, 'broken');
  const bare = await startRelay({ CHROME_RELAY_BROWSER: broken });
  const user = await startPerson(bare);
  onTestFinished(() => user.dispose().then(() => bare.dispose()));
  await expect(user.call('browsers.start', { name: 'a', headless: true })).rejects.toThrow(
    'Neither Chrome nor Chromium',
  );
  writeFileSync(broken, '#!/bin/sh\necho libnss3 is missing >&2\nexit 3\n', { mode: 0o755 });
  await expect(user.call('browsers.start', { name: 'a', headless: true })).rejects.toThrow(/exited with 3.*libnss3/);
  if (process.platform === 'linux') {
    await expect(user.call('browsers.start', { name: 'a', headless: false })).rejects.toThrow('no display');
  }
  expect((await user.call('status')).browsers).toEqual([]);
});
