import { readFileSync, readlinkSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { isAlive } from '../../relay/install/liveness.ts';
import { Actor } from '../support/actor.ts';
import { Cdp } from '../support/cdp.ts';
import { pairedExtension } from '../support/chrome.ts';
import { eventually, run } from '../support/processes.ts';
import { worldWith } from '../support/world.ts';
import { ask } from './sockets.ts';

const test = worldWith({
  chrome: {
    name: process.platform === 'darwin' ? 'home/Library/Application Support/Chromium' : 'home/.config/chromium',
    flags: ['--profile-directory=Profile 2'],
  },
});

test("an agent's URL is the same every time, and the person's is another", async ({ agent, other, person }) => {
  const { url, token } = await agent.call('credentials');
  expect(new URL(url).searchParams.get('token')).toBe(token);
  expect((await other.call('credentials')).url).toBe(url);
  expect((await person.call('credentials', { audience: 'agent' })).url).toBe(url);
  expect((await person.call('credentials')).url).not.toBe(url);
});

test('a named session is bound to the agent that asked for it', async ({ agent, other, person, site, stage }) => {
  const { url } = await agent.call('credentials', { session: 'main' });
  // A daemon that an earlier agent started.
  const daemon = await Cdp.connect(await other.through(url));
  await daemon.open(site.url());
  expect((await stage.status()).agents.filter(({ tabs }) => tabs.length)).toMatchObject([
    { id: agent.id, cwd: agent.cwd },
  ]);
  expect(await (await other.cdp({ session: 'main' })).pages()).toEqual([]);
  expect(JSON.stringify(await other.call('status'))).not.toContain('app.test');
  await expect(Cdp.connect(await person.through(url))).rejects.toThrow('403');
  await daemon.close();
});

test("/json/version leads a client with a token to Chrome's DevTools", async ({ person, relay, chrome }) => {
  const { token } = await person.call('credentials');
  expect(await ask(`${relay.origin}/json/version`)).toMatchObject({ status: 401 });
  expect((await ask(`${relay.origin}/health`)).body).toMatchObject({ browserConnected: true });
  const { product } = await chrome.cdp.send('Browser.getVersion');
  expect((await ask(`${relay.origin}/json/version?token=${token}`)).body).toMatchObject({ Browser: product });
  const browser = await chromium.connectOverCDP(relay.origin, { headers: { authorization: `Bearer ${token}` } });
  expect(product).toContain(browser.version());
  await browser.close();
});

test('revoking a key, or disallowing an app, ends its DevTools connection at once', async ({ person, agent }) => {
  const { allowedApps } = await person.call('settings.get');
  const keys = { script: await person.call('keys.add', { name: 'script' }), me: await person.call('credentials') };
  const ofAgent = await agent.cdp();
  for (const [name, { url }] of Object.entries(keys)) {
    const cdp = await Cdp.connect(url);
    await Promise.all([cdp.closed, person.call('keys.revoke', { name })]);
    await expect(Cdp.connect(url)).rejects.toThrow('401');
  }
  expect(ofAgent.socket.readyState).toBe(WebSocket.OPEN);
  await Promise.all([ofAgent.closed, person.call('settings.set', { name: 'allowedApps', value: [] })]);
  await person.call('settings.set', { name: 'allowedApps', value: allowedApps });
});

test("a host's thread is its agent's session", async ({ person, relay, site, stage }) => {
  const navigate = { name: 'navigate', input: { url: site.url() } };
  const host = stage.own(await new Actor().start(relay, { connect: { agentApp: 'codex' } }));
  await host.call('tools.call', { ...navigate, thread: 't1' });
  expect((await stage.status()).agents).toContainEqual(expect.objectContaining({ id: 'codex:t1', app: 'codex' }));
  await person.call('kill', { agent: 'codex:t1' });
  await expect(host.call('tools.call', { ...navigate, thread: 't1' })).rejects.toThrow('PAUSED');
  await host.call('tools.call', { ...navigate, thread: 't2' });
  await person.call('kill', { agent: 'codex:t2' });
});

test('a cancelled wait ends, and the request stays open', async ({ agent, person, site, stage }) => {
  const opening = (await agent.cdp()).open(site.url('/', 'new.test'));
  await expect.poll(async () => (await stage.status()).requests).toHaveLength(1);
  const [{ id }] = (await stage.status()).requests;
  const abort = new AbortController();
  const [cancelled, kept] = [agent.call('requests.wait', { id }, abort), agent.call('requests.wait', { id })];
  await agent.call('whoami');
  abort.abort();
  await expect(cancelled).rejects.toThrow('INTERRUPTED');
  await Promise.all([opening, person.call('requests.approve', { id })]);
  expect(await kept).toEqual({ outcome: 'approved' });
});

test('a profile whose Chrome has quit is started again out of sight, or the error says what to do', async ({
  agent,
  chrome,
  desktop,
  person,
  relay,
  site,
}) => {
  const [{ id }] = (await person.call('status')).profiles;
  await chrome.quit();
  // An extension that the person loaded stays installed. One named on the command line must be named again.
  const launcher = String(relay.env.CHROME_RELAY_BROWSER);
  writeFileSync(
    launcher,
    readFileSync(launcher, 'utf8').replace('"$@"', `--load-extension=${pairedExtension(relay)} "$@"`),
  );
  const open = async () => (await agent.cdp()).open(site.url('/back'));

  await person.call('settings.set', { name: 'startProfiles', value: false });
  await expect(open()).rejects.toThrow(/PROFILE_OFFLINE.*startProfiles/);
  await person.call('settings.set', { name: 'startProfiles', value: true });
  renameSync(chrome.dir, `${chrome.dir}-moved`);
  await expect(open()).rejects.toThrow(/PROFILE_OFFLINE.*not among the profiles.*open that Chrome profile/);
  renameSync(`${chrome.dir}-moved`, chrome.dir);

  await desktop.openEditor();
  const focus = await desktop.watchFocus();
  onTestFinished(async () => {
    const pid = Number(readlinkSync(join(chrome.dir, 'SingletonLock')).split('-').at(-1));
    // Its helpers outlive it by a moment, and write their caches.
    const group = (await run('pgrep', ['-g', String(pid)])).stdout.trim().split('\n').map(Number);
    process.kill(pid);
    await eventually(() => !group.some(isAlive));
  });
  await open();
  expect(site.visitsTo('/back')).toHaveLength(1);
  expect((await person.call('status')).profiles).toMatchObject([{ id, connected: true }]);
  expect(focus.changes).toEqual([]);
});
