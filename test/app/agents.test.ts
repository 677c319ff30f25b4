import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DIST } from '../../build/sources.ts';
import { eventually } from '../support/processes.ts';
import { AGENT_BROWSER } from '../support/stage.ts';
import { ELECTRON, ELECTRON_FLAGS } from './support/app.ts';
import { PROFILE } from './support/app-stage.ts';
import { button, sees, test } from './support/fixtures.ts';

test('a click on the icon in a real tray opens the popover, and so does opening the app again', async ({
  app,
  stage,
}) => {
  const { desktop } = stage;
  desktop.spawn('trayer', '--edge', 'bottom', '--align', 'right', '--widthtype', 'request', '--height', '24');
  await eventually(async () => {
    if (await app.isPopoverOpen()) return true;
    await desktop.run('xdotool', 'mousemove', '1268', '888', 'click', '1');
    return eventually(() => app.isPopoverOpen(), 2000);
  });
  await sees(app.popover.locator('body'), /Ready.*No agent is connected.*you@company.test Default · Connected/);
  await app.closePopover();

  const second = spawn(ELECTRON, [join(DIST, 'app'), ...ELECTRON_FLAGS], { env: stage.relay.env, stdio: 'ignore' });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect.poll(() => app.isPopoverOpen()).toBe(true);
});

test('an agent appears with a live thumbnail, pause stops its next command, and kill closes its tabs', async ({
  app,
  agent,
  stage,
}) => {
  const url = stage.site.page('<title>Orders</title><body style="background: #f00">');
  const page = await (await agent.cdp()).open(url);
  await expect.poll(() => app.tray()).toMatchObject({ icon: 'working', toolTip: 'Chrome Relay: 1 agent working' });
  const card = app.popover.getByRole('article', { name: 'Claude Code' });
  await sees(card, /Claude Code ~\/code\/shop you@company.test \w+, .* Orders app.test/);
  expect(await card.locator('img').count()).toBe(0);

  await app.openPopover();
  const brightestChannel = () =>
    card.locator('img').evaluate(async (image) => {
      const canvas = new OffscreenCanvas(1, 1).getContext('2d');
      await image.decode();
      canvas.drawImage(image, 0, 0, 1, 1);
      return 'rgb'[canvas.getImageData(0, 0, 1, 1).data.findIndex((value) => value > 200)];
    });
  await expect.poll(brightestChannel).toBe('r');
  await page.evaluate('document.body.style.background = "#00f"');
  await expect.poll(brightestChannel).toBe('b');

  await button(card, 'Pause Claude Code').click();
  await sees(card, 'Paused');
  await expect(page.evaluate('1')).rejects.toThrow('PAUSED');
  await button(card, 'Resume Claude Code').click();
  await expect.poll(() => page.evaluate('1 + 1')).toBe(2);

  await button(card, 'Kill Claude Code').click();
  await expect.poll(async () => (await stage.chrome.tabs()).map((tab) => tab.url)).not.toContain(url);
  await page.cdp.closed;
  await button(app.popover.getByRole('list', { name: 'Notices' }), 'Resume Claude Code').click();
  await expect.poll(async () => (await stage.status()).pausedAgents).toEqual([]);
});

test('the global shortcut pauses everything, and the menu alone resumes and kills', async ({ app, agent, stage }) => {
  const page = await (await agent.cdp()).open(stage.site.url());
  await stage.desktop.run('xdotool', 'key', 'ctrl+alt+shift+p');
  await expect.poll(() => app.tray()).toMatchObject({ icon: 'paused', menu: expect.arrayContaining(['Paused']) });
  await expect(page.evaluate('1')).rejects.toThrow('PAUSED');
  await app.choose('Resume All');
  await expect.poll(() => page.evaluate('1 + 1')).toBe(2);
  await app.choose('Kill All');
  await page.cdp.closed;
  await expect.poll(() => stage.chrome.groupedTabs()).toEqual([]);
});

test('Show tab brings the tab forward and shuts the agent out until it is handed back', async ({
  app,
  agent,
  stage,
}) => {
  const url = stage.site.page('<title>Checkout</title>');
  const page = await (await agent.cdp()).open(url);
  await button(await app.openPopover(), 'Show tab').click();
  await expect.poll(async () => (await stage.chrome.activeTab()).url).toBe(url);
  // The popover closes as Chrome takes the focus, and is told to close once more when the button's work is done.
  await app.popover.locator('button[aria-disabled=false]', { hasText: 'Hand back' }).waitFor({ state: 'attached' });
  await expect.poll(() => app.isPopoverOpen()).toBe(false);
  await expect(page.evaluate('1')).rejects.toThrow('SEALED');
  await button(await app.openPopover(), 'Hand back').click();
  await expect.poll(() => page.evaluate('document.title')).toBe('Checkout');
});

test('the host of a hidden frame is named, and can be granted', async ({ app, agent, person, stage }) => {
  await (await agent.cdp()).open(stage.site.page(`<iframe src="${stage.site.url('/', 'widget.test')}"></iframe>`));
  const popover = await app.openPopover();
  await popover.getByText('Frames of one site are hidden').click();
  await button(popover, 'Allow read only on widget.test').click();
  await expect
    .poll(async () => (await person.call('sites.list')).rules)
    .toContainEqual({ host: 'widget.test', level: 'read', profile: PROFILE });
});

test('what is copied from the popover and the menu works in agent-browser', async ({ app, agent, person, stage }) => {
  async function copied(copy: () => Promise<unknown>) {
    await stage.desktop.setClipboard('before');
    await copy();
    return eventually(async () => (await stage.desktop.clipboard()).match(/.*ws:.*/)?.[0]);
  }
  const popover = await app.openPopover();
  const url = await copied(() => button(popover, `Copy Agent URL for ${PROFILE}`).click());
  const line = await copied(() => button(popover, `Copy agent-browser line for ${PROFILE}`).click());
  const mine = await copied(() => app.choose(PROFILE, 'Copy URL for My Terminal'));
  expect(mine).toBe((await person.call('credentials')).url);

  const env = { ...agent.env, AGENT_BROWSER_NO_VERSION_CHECK: '1', AGENT_BROWSER_SOCKET_DIR: stage.relay.folder('ab') };
  const prefixes = [`agent-browser --session plain --cdp '${url}'`, line.replace(/ open \S+$/, '')];
  for (const [index, prefix] of prefixes.entries()) {
    const command = prefix.replace('agent-browser', `'${process.execPath}' '${AGENT_BROWSER}'`);
    const address = stage.site.page(`<title>Copied ${index}</title>`);
    const { stdout, stderr } = await agent.run('/bin/sh', ['-c', `${command} open ${address}; ${command} close`], {
      env,
    });
    expect(stdout + stderr).toContain(`Copied ${index}`);
  }
});

test('a killed relay shows as down and comes back, and a stopped one stays down', async ({ app, stage }) => {
  const { pid } = await stage.status();
  await stage.relay.kill();
  await expect.poll(async () => (await app.tray()).icon).toBe('down');
  await sees(app.popover.locator('h1'), 'The relay is down');
  await sees(app.popover.locator('body'), /Ready.*Connected/);
  expect((await stage.status()).pid).not.toBe(pid);

  await app.choose('Stop the Relay');
  await sees(app.popover.locator('h1'), 'The relay is stopped');
  expect((await stage.person.cli('url')).stderr).toContain('The relay was stopped');
  await button(await app.openPopover(), 'Start the relay').click();
  await sees(app.popover.locator('body'), /Ready.*Connected/);
});

test('a relay that cannot come back is announced with the cause, and returns when that is gone', async ({
  app,
  stage,
}) => {
  const squatter = createServer((_, response) => response.end());
  const closed = once(stage.person, 'close');
  await stage.person.call('watch');
  process.kill((await stage.status()).pid, 'SIGKILL');
  await closed;
  await eventually(() => once(squatter.listen(stage.relay.port, '127.0.0.1'), 'listening'));
  expect((await stage.dunst.take())[0]).toMatch(new RegExp(`^The relay is down\\|.*${stage.relay.port}`));
  await sees(app.popover.locator('main'), String(stage.relay.port));
  squatter.close();
  await sees(app.popover.locator('body'), /Ready.*Connected/);
});

test('quitting the app leaves the relay running', async ({ stage }) => {
  const { pid } = await stage.status();
  const exited = once(stage.app.electron.process(), 'exit');
  await stage.app.popover.getByLabel(/^Quit/).evaluate((quit) => void setTimeout(() => quit.click()));
  expect(await exited).toEqual([0, null]);
  expect((await stage.status()).pid).toBe(pid);
});
