import { expect } from 'vitest';
import { writeAuditDay } from './support/audit-log.ts';
import { button, sees, test } from './support/fixtures.ts';
import { inspect } from './support/inspect.ts';

const dashboard = (title: string, color: string) => `<title>${title}</title>
  <body style="margin: 0; display: grid; grid: 14vh 86vh / 20vw 1fr; font: 600 6vh sans-serif">
  <div style="grid-column: 1 / 3; background: ${color}; color: #fff; padding: 3vh">${title}</div>
  <div style="background: #eceef2"></div>
  <div style="margin: 6vh; background: repeating-linear-gradient(#d5d9e2 0 5vh, #fff 5vh 13vh)"></div>`;

/** Shows the views a state that takes minutes or a broken machine to reach. The next real change replaces it. */
async function pretend(app, change: (appState) => object) {
  const { result } = JSON.parse(await app.popover.evaluate(() => window.bridge.ask('state', {})));
  await app.electron.evaluate(
    ({ BrowserWindow }, json) =>
      BrowserWindow.getAllWindows().map(({ webContents }) => webContents.send('state', json)),
    JSON.stringify({ ...result, ...change(result) }),
  );
}

/** The window follows its content's height a moment later. */
async function inspectPopover(app, name: string, text: string | RegExp) {
  await sees(app.popover.locator('body'), text);
  const isFitted = () => {
    const gap = document.querySelector('main').offsetHeight - document.querySelector('.popover-content').offsetHeight;
    return Math.abs(gap) < 2 || (gap < 0 && innerHeight === 720);
  };
  await expect.poll(() => app.popover.evaluate(isFitted)).toBe(true);
  await inspect(app.popover, `popover-${name}`);
}

const LONG = 'Donaudampfschifffahrtsgesellschaftskapitän'.repeat(3);
const request = (id: string, fields: object) => ({
  id,
  agent: 'codex:1',
  app: 'codex',
  cwd: '/srv/billing',
  profile: 'you@company.test',
  host: 'accounts.shop.test',
  createdAt: new Date().toISOString(),
  expiresAt: new Date(Date.now() + 300_000).toISOString(),
  ...fields,
});
const longRequest = request('long', {
  kind: 'site',
  access: 'read',
  agent: `key:${LONG}`,
  cwd: `/srv/${LONG}/end`,
  profile: LONG,
  host: `accounts.bank.test.${'long-'.repeat(11)}x.xn--pple-43d.test`,
});
const withRelay = (fields: object) => (appState) => ({
  link: { status: 'up', relay: { ...appState.link.relay, ...fields } },
});

test('the popover is sound when empty, waiting, down and overfull', async ({ app }) => {
  await app.openPopover();
  await inspectPopover(app, 'empty', 'No agent is connected');

  const requests = [
    request('a', { kind: 'sign-in', wall: 'passkey' }),
    request('b', { kind: 'question', question: 'Which plan should I choose, monthly or yearly?' }),
    request('c', { kind: 'question', question: 'What is the code from the text message?', secret: true }),
    request('d', { kind: 'file', path: '/srv/contracts/2027/signed.pdf' }),
  ];
  await pretend(app, withRelay({ requests }));
  await inspectPopover(app, 'requests', '4 requests for you');

  const tab = {
    id: 1,
    url: `https://${longRequest.host}/`,
    title: LONG,
    sealed: true,
    hiddenHosts: [longRequest.host],
  };
  const agent = { ...longRequest, id: longRequest.agent, paused: true, lastAction: null, tabs: [tab] };
  await pretend(app, withRelay({ requests: [longRequest], agents: [agent] }));
  await app.popover.getByText('Frames of one site').click();
  await inspectPopover(app, 'long', 'Hand back');
  await app.popover.mouse.move(-10, -10);

  const refusal = { time: new Date().toISOString(), caller: 'Codex', reason: 'It is not allowed.', fix: 'Allow it.' };
  const notices = {
    paused: true,
    refusals: [{ ...refusal, app: 'codex' }],
    missed: requests,
    pausedAgents: ['cursor:1'],
  };
  await pretend(app, (appState) => ({ ...withRelay(notices)(appState), updateWaiting: true }));
  await inspectPopover(app, 'notices', 'An update is waiting');

  await pretend(app, withRelay({ profiles: [] }));
  await inspectPopover(app, 'no-profile', 'No Chrome profile');
  await pretend(app, () => ({
    link: { status: 'down', fault: 'Another program holds port 9333. Quit that program.' },
  }));
  await inspectPopover(app, 'down', 'not answering');
});

test('every page is sound when empty', async ({ app }) => {
  const textsByPage = { Activity: 'Nothing has happened', Logins: 'No saved logins', Health: 'Check again' };
  for (const [name, text] of Object.entries(textsByPage)) {
    const window = await app.openPage(name);
    await sees(window.locator('main'), text);
    await inspect(window, `${name.toLowerCase()}-plain`);
  }
});

test('popover and pages are sound with agents at work', async ({ app, agent, person, stage }) => {
  const codex = await stage.startAgentIn('billing', 'codex');
  for (const host of ['admin.shop.test', 'docs.company.test']) await person.call('sites.set', { host, level: 'act' });
  await (await agent.cdp()).open(stage.site.page(dashboard('Orders', '#0f766e'), 'admin.shop.test'));
  const docs = await (await codex.cdp()).open(
    stage.site.page(dashboard('Release checklist', '#7c3aed'), 'docs.company.test'),
  );
  void docs.send('Page.navigate', { url: stage.site.url('/', 'dashboard.payments.test') }).catch(() => 'never allowed');
  await sees(app.popover.locator('h1'), '1 request for you');
  await app.openPopover();
  await expect.poll(() => app.popover.locator('img').count()).toBeGreaterThan(1);
  await inspectPopover(app, 'working', 'Release checklist');

  writeAuditDay(stage.relay.home.dir, 300);
  const window = await app.openPage('Activity');
  await window
    .getByRole('option', { name: /querySelectorAll/ })
    .first()
    .click();
  await inspect(window, 'activity');

  await person.call('logins.add', { url: 'admin.shop.test', username: 'ada', password: 'correct horse battery' });
  await person.call('logins.add', { url: longRequest.host, username: LONG, password: LONG, totp: 'JBSWY3DPEHPK3PXP' });
  await button(await app.openPage('Logins'), /^Reveal ada/).click();
  await sees(window.locator('main'), 'correct horse');
  await inspect(window, 'logins');

  await sees((await app.openPage('Settings')).locator('main'), 'Not installed');
  await inspect(window, 'settings');
  await window.getByLabel('Name of a new key').fill('nightly');
  await window.getByLabel('Name of a new key').press('Enter');
  await button(window, 'Copy the token').waitFor();
  await button(window, 'Stop the relay').focus();
  await inspect(window, 'settings-end');

  await person.call('sites.set', { host: longRequest.host, level: 'blocked' });
  await person.call('sites.set', { host: '*.company.test', level: 'act', account: 'admin@company.test' });
  await person.call('sites.allowAll', { agent: agent.id, minutes: 60 });
  await button(await app.openPage('Sites'), 'End now').focus();
  await inspect(window, 'sites-end');
  await person.call('kill');
  await expect.poll(async () => (await stage.status()).agents).toEqual([]);
  await expect
    .poll(async () => {
      await pretend(app, withRelay({ missed: [request('m', { kind: 'site', access: 'act' }), longRequest] }));
      return window.locator('.missed').count();
    })
    .toBe(1);
  await window.locator('.page').evaluate((page) => page.scrollTo(0, 0));
  await inspect(window, 'sites');
});
