import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DIST, ROOT } from '../../build/sources.ts';
import { Chrome } from '../support/chrome.ts';
import { Desktop } from '../support/desktop.ts';
import { eventually, run, stop } from '../support/processes.ts';
import { freePort, prepareRelay } from '../support/relay.ts';
import { Site } from '../support/site.ts';
import { Stage } from '../support/stage.ts';
import { ELECTRON, ELECTRON_FLAGS } from './support/app.ts';
import { button, sees } from './support/fixtures.ts';
import { inspect } from './support/inspect.ts';

describe.skipIf(!ELECTRON || process.platform !== 'linux')('the packaged Linux app', () => {
  const stage = new Stage();
  let unpacked: string;
  let app: Awaited<ReturnType<typeof openApp>>;
  let agent: Awaited<ReturnType<Stage['startAgent']>>;

  const command = () => join(stage.relay.env.HOME, '.local/bin/chrome-relay');
  const status = async () => JSON.parse((await agent.run(command(), ['status', '--json'])).stdout);

  async function openApp() {
    const port = await freePort();
    const args = [...ELECTRON_FLAGS, `--remote-debugging-port=${port}`];
    const child = spawn(join(unpacked, 'chrome-relay'), args, { env: stage.relay.env, stdio: 'ignore' });
    stage.own({ dispose: () => stop(child) });
    const browser = await eventually(() => chromium.connectOverCDP(`http://127.0.0.1:${port}`));
    const pages = () => browser.contexts().flatMap((context) => context.pages());
    const view = (hash: string) => eventually(() => pages().find((page) => page.url().endsWith(hash)));
    return { view, popover: await view('#popover'), quit: () => stop(child) };
  }

  beforeAll(async () => {
    stage.desktop = stage.own(await new Desktop().start());
    stage.site = stage.own(await new Site().start());
    const relay = stage.own(await prepareRelay({ DISPLAY: stage.desktop.display }));
    stage.relay = relay;
    relay.env.PATH = relay.folder('path-without-node');
    for (const name of readdirSync('/usr/bin').filter((each) => !/^(node|nodejs|npm|npx)$/.test(each))) {
      symlinkSync(join('/usr/bin', name), join(relay.env.PATH, name));
    }
    await run(join(ROOT, 'node_modules/.bin/tsx'), ['build/package.ts', '--out', relay.folder('release')], {
      cwd: ROOT,
      // Under vitest electron-builder makes hard links, through which the update below would change dist/.
      env: { ...process.env, VITEST: undefined },
    });
    unpacked = join(relay.dir, 'release', process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
    stage.own({ dispose: () => existsSync(command()) && run(command(), ['stop'], { env: relay.env }) });
  }, 300_000);

  afterAll(() => stage.dispose());

  test('goes from first run, in an empty home folder with no Node, to an agent driving a tab', async () => {
    const { relay, desktop, site } = stage;
    expect(readdirSync(relay.env.HOME)).toEqual([]);
    await expect(run('/bin/sh', ['-c', 'node -v'], { env: relay.env })).rejects.toThrow('not found');
    app = await openApp();
    const window = await app.view('#window');
    await sees(app.popover.locator('h1'), 'Not set up yet');
    await button(window, 'Install').waitFor();
    await inspect(window, 'welcome');
    await button(window, 'Install').click();

    await button(window, 'Copy the folder').click();
    const folder = await eventually(() => desktop.clipboard());
    stage.own(await new Chrome(desktop, relay, { extensions: [folder] }).start());
    await window.getByRole('img', { name: 'Connected', exact: true }).waitFor();
    await inspect(window, 'welcome-connected');

    agent = await stage.startAgent();
    const url = site.page('<button onclick="fetch(`/clicked`)">Order</button>', 'shop.test');
    const navigated = agent.run(command(), ['navigate', url]);
    await button(app.popover, 'Allow always').dispatchEvent('click');
    expect((await navigated).stdout).toContain('Order');
    expect(await agent.run(command(), ['click', 'Order'])).toMatchObject({ code: 0 });
    await expect.poll(() => site.visitsTo('/clicked')).toHaveLength(1);
    await window.getByRole('img', { name: 'Step 3: done' }).waitFor();
    expect(readFileSync(`/proc/${(await status()).pid}/cmdline`, 'utf8')).toContain(join(unpacked, 'chrome-relay'));
    expect(existsSync(join(relay.home.dir, 'program/node_modules/@napi-rs/keyring'))).toBe(true);
  });

  test('moves relay and extension to new code after an update, once no agent is working', async () => {
    await app.quit();
    const oldBuild = readFileSync(join(DIST, 'extension/build.txt'), 'utf8').trim();
    const newBuild = [...oldBuild].reverse().join('');
    const files = readdirSync(join(unpacked, 'resources/relay'), { recursive: true, encoding: 'utf8' });
    for (const name of files.filter((each) => /\.(c?js|txt)$/.test(each))) {
      const path = join(unpacked, 'resources/relay', name);
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll(oldBuild, newBuild));
    }

    expect(readFileSync(join(DIST, 'extension/build.txt'), 'utf8')).toContain(oldBuild);

    const page = await (await agent.cdp()).open(stage.site.url('/', 'shop.test'));
    let isWorking = true;
    const work = eventually(async () => !(await page.evaluate('1')) || !isWorking, 80_000);
    app = await openApp();
    await sees(app.popover.locator('main'), 'An update is waiting');
    expect((await status()).build).toBe(oldBuild);

    isWorking = false;
    await work;
    await expect.poll(async () => (await status()).build).toBe(newBuild);
    await expect.poll(status).toMatchObject({ profiles: [{ connected: true, outdated: true }] });
    await expect.poll(async () => (await status()).agents.flatMap(({ tabs }) => tabs)).not.toEqual([]);
    await agent.run(command(), ['kill']);
    await expect.poll(status).toMatchObject({ profiles: [{ connected: true, outdated: false }] });
  });
});
