import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PROFILE } from './support/app-stage.ts';
import { writeAuditDay } from './support/audit-log.ts';
import { button, sees, test } from './support/fixtures.ts';

test('Activity follows the agents, filters, and reaches the last of 100,000 entries with few rows', async ({
  app,
  agent,
  stage,
}) => {
  const window = await app.openPage('Activity');
  await sees(window.locator('main'), 'Nothing has happened yet');
  writeAuditDay(stage.relay.home.dir, 100_000);
  await (await agent.cdp()).open(stage.site.url());
  const list = window.getByRole('listbox');
  await sees(list, /Claude Code · shop navigate app.test/);

  await list.press('End');
  await sees(window.locator('.toolbar'), /100,0\d\d entries/);
  await list.press('End');
  await sees(window.getByRole('region', { name: 'Selected entry' }), /\/orders\/0\b/);
  expect(await list.getByRole('option').count()).toBeLessThan(60);

  await window.getByLabel('Search the activity').fill('orders/4242');
  await sees(window.locator('.toolbar'), /\b11 entries/);
  await window.getByLabel('Agent', { exact: true }).selectOption('codex:earlier');
  await sees(window.locator('.toolbar'), /\b2 entries/);
  await window.getByLabel('Search the activity').fill('no such words');
  await sees(window.locator('main'), 'No entry matches');
});

test('Sites adds, changes and revokes rules, and keeps what was typed when it is refused', async ({ app, person }) => {
  const window = await app.openPage('Sites');
  const rule = async () => (await person.call('sites.list')).rules.find(({ host }) => host === 'xn--bcher-kva.test');
  const site = window.getByLabel('Site', { exact: true });
  await site.fill('not a host');
  await site.press('Enter');
  await sees(window.getByRole('alert'), 'not a host');
  expect(await site.inputValue()).toBe('not a host');

  await site.fill('HTTPS://Bücher.test:8443/shelf');
  await window.getByLabel('Profile', { exact: true }).selectOption(PROFILE);
  await site.press('Enter');
  await expect.poll(rule).toMatchObject({ level: 'act', profile: PROFILE });
  await button(window, 'Account for xn--bcher-kva.test').click();
  const account = window.getByLabel('Google account for xn--bcher-kva.test');
  await account.fill('other@company.test');
  await account.press('Enter');
  await expect.poll(rule).toMatchObject({ account: 'other@company.test' });
  await account.fill('');
  await account.press('Enter');
  await expect.poll(rule).not.toHaveProperty('account');
  await window.getByLabel('Access to xn--bcher-kva.test').selectOption('blocked');
  await expect.poll(rule).toMatchObject({ level: 'blocked' });
  await button(window, 'Unblock xn--bcher-kva.test').click();
  await expect.poll(rule).toBeUndefined();
});

test('a timed allowance lets one agent through until it is ended', async ({ app, agent, person, stage }) => {
  const { loaded } = await stage.askFor(agent, 'anywhere.test');
  const window = await app.openPage('Sites');
  await button(window.getByRole('form', { name: 'Timed allowance' }), 'Allow').click();
  expect(await loaded).toBe('loaded');
  await button(window, 'End now').click();
  await expect.poll(async () => (await person.call('sites.list')).allowances).toEqual([]);
});

test('Logins adds, imports, reveals, exports and removes', async ({ app, person, stage }) => {
  const window = await app.openPage('Logins');
  await sees(window.locator('main'), 'No saved logins');
  await window.getByLabel('Site', { exact: true }).fill('shop.test');
  await window.getByLabel('User name').fill('ada');
  await window.getByLabel('Password').fill('<i>open sesame');
  await window.getByLabel('Password').press('Enter');
  await button(window, 'Reveal ada at shop.test').waitFor();
  expect(await window.content()).not.toContain('sesame');
  await button(window, 'Reveal ada at shop.test').click();
  await sees(window.locator('main'), '<i>open sesame');

  const csv = join(stage.relay.dir, 'logins.csv');
  writeFileSync(
    csv,
    '\ufeffname,url,username,password\r\nMail,https://mail.test/,grace,second secret\r\nNone,,x,y\r\n',
  );
  await app.pickFile(csv);
  await button(window, 'Import CSV…').click();
  await sees(window.locator('main'), /1 added, 0 updated, 1 skipped.*Row 3: .*mail.test grace/);

  const exported = join(stage.relay.dir, 'exported.csv');
  await app.pickFile(exported);
  await button(window, 'Export…').click();
  await sees(window.getByRole('status'), 'Saved to');
  expect(readFileSync(exported, 'utf8')).toMatch(/(?=.*open sesame)(?=.*second secret)/s);
  expect(statSync(exported).mode & 0o777).toBe(0o600);

  await button(window, 'Remove ada at shop.test').click();
  expect(await person.call('logins.list')).toHaveLength(2);
  await button(window, 'Confirm: Remove ada at shop.test').click();
  await expect.poll(() => person.call('logins.list')).toMatchObject([{ username: 'grace' }]);
});

test("Settings changes the relay's settings, its keys and an agent app's configuration", async ({
  app,
  person,
  stage,
}) => {
  const { HOME } = stage.relay.env;
  mkdirSync(join(HOME, '.cursor'));
  const window = await app.openPage('Settings');
  await button(window, 'Add skill and MCP entry to Cursor').click();
  await sees(window.locator('main'), 'Cursor Skill and MCP entry added');
  expect(readFileSync(join(HOME, '.cursor/mcp.json'), 'utf8')).toContain('chrome-relay');

  await window.getByRole('switch', { name: 'Allow Gemini CLI' }).press('Space');
  await expect.poll(async () => (await person.call('settings.get')).allowedApps).not.toContain('gemini');
  const days = window.getByLabel('Days that activity is kept');
  await days.fill('0');
  await days.press('Enter');
  await sees(window.getByRole('alert'), /\w/);
  expect(await days.inputValue()).toBe('90');
  await days.fill('30');
  await days.press('Enter');
  await expect.poll(() => person.call('settings.get')).toMatchObject({ auditDays: 30 });

  await window.getByLabel('Name of a new key').fill('ci');
  await window.getByLabel('Name of a new key').press('Enter');
  await button(window, 'Copy the token').click();
  await expect.poll(() => stage.desktop.clipboard()).toMatch(/^key\./);
  await button(window, 'Revoke ci').click();
  await button(window, 'Confirm: Revoke ci').click();
  await expect.poll(() => person.call('keys.list')).toEqual([]);
});

test("the app's own preferences take effect and are stored", async ({ app, stage }) => {
  const window = await app.openPage('Settings');
  const autostart = join(stage.relay.env.HOME, '.config/autostart/chrome-relay.desktop');
  await window.getByRole('switch', { name: 'Open at login' }).click();
  await expect.poll(() => existsSync(autostart)).toBe(true);
  await window.getByRole('switch', { name: 'Open at login', checked: true }).click();
  await expect.poll(() => existsSync(autostart)).toBe(false);

  await button(window, /^Pause shortcut/).click();
  await button(window, 'Pause shortcut: Press keys…').press('Control+Alt+K');
  await button(window, 'Pause shortcut: Ctrl+Alt+K').waitFor();
  await stage.desktop.run('xdotool', 'key', 'ctrl+alt+k');
  await expect.poll(async () => (await stage.status()).paused).toBe(true);
  const stored = JSON.parse(readFileSync(join(stage.relay.home.dir, 'app/preferences.json'), 'utf8'));
  expect(stored.pauseShortcut).toBe('Control+Alt+K');
});

test('Health names a fault, and its button repairs it', async ({ app, stage }) => {
  const manifest = join(stage.relay.home.extensionDir, 'manifest.json');
  rmSync(stage.relay.home.extensionDir, { recursive: true });
  const window = await app.openPage('Health');
  await button(window, /^Fix: Extension/).click();
  await expect.poll(() => button(window, /^Fix: Extension/).count()).toBe(0);
  expect(existsSync(manifest)).toBe(true);
});

test('a view has no Node, cannot leave its page, and gets only the listed actions', async ({ app, stage }) => {
  const { popover } = app;
  const ask = (action, params) =>
    popover.evaluate(([a, p]) => window.bridge.ask(a, p).then(JSON.parse), [action, params]);
  const globals = await popover.evaluate(() => [typeof require, typeof process, Object.keys(window.bridge)]);
  expect(globals).toEqual(['undefined', 'undefined', ['ask', 'onState']]);
  for (const action of ['logins.export', 'tools.call', 'constructor']) {
    expect((await ask(action, {})).error.code).toBe('NOT_ALLOWED');
  }
  expect((await ask('showPage', { page: 'nowhere' })).error.code).toBe('BAD_REQUEST');
  expect((await ask('setPreferences', { pauseShortcut: 'Banana' })).error.code).toBe('BAD_REQUEST');

  const url = stage.site.url('/from-the-app', '127.0.0.1');
  expect(await popover.evaluate((to) => window.open(to), url)).toBeNull();
  await expect(popover.evaluate((to) => fetch(to), url)).rejects.toThrow('Failed to fetch');
  expect(app.errors.splice(0).join()).toContain('Content Security Policy');
  expect(stage.site.visitsTo('/from-the-app')).toEqual([]);
});
