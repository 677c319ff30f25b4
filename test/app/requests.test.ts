import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/processes.ts';
import { PROFILE } from './support/app-stage.ts';
import { button, sees, test } from './support/fixtures.ts';

const cardFor = (app, text: string) =>
  app.popover.getByRole('region', { name: 'Requests' }).locator('article', { hasText: text });
const rulesFor = async (person, host: string) =>
  (await person.call('sites.list')).rules.filter((rule) => rule.host === host);

test('a request reaches icon, notification and popover, and its notification goes when it is answered', async ({
  app,
  agent,
  stage,
}) => {
  const { loaded } = await stage.askFor(agent, 'bank.test');
  await expect.poll(() => app.tray()).toMatchObject({ icon: 'needs-you', toolTip: 'Chrome Relay: 1 request for you' });
  await stage.dunst.click();
  await expect.poll(() => app.isPopoverOpen()).toBe(true);
  const card = cardFor(app, 'bank.test');
  await sees(card, /Claude Code wants to read and act on \d:\d\d bank.test as you@company.test from ~\/code\/shop/);
  await button(card, 'Allow once').click();
  expect(await loaded).toBe('loaded');

  await app.closePopover();
  const { request } = await stage.askFor(agent, 'mail.test');
  await expect.poll(() => stage.dunst.count()).toBe(1);
  await stage.person.call('requests.deny', { id: request.id });
  await expect.poll(() => stage.dunst.count()).toBe(0);
});

test('each button grants what it says, by keyboard too', async ({ app, agent, person, stage }) => {
  await app.openPopover();
  async function answer(host: string, name: string) {
    const { loaded, request } = await stage.askFor(agent, host);
    await button(cardFor(app, host), name).press('Enter');
    const { outcome } = await person.call('requests.wait', { id: request.id });
    return { outcome, loaded, rules: await rulesFor(person, host) };
  }
  expect((await answer('a.test', 'Allow always')).rules).toEqual([{ host: 'a.test', level: 'act', profile: PROFILE }]);
  expect((await answer('b.test', 'Allow this agent')).rules).toMatchObject([{ level: 'act', agent: agent.id }]);
  expect((await answer('c.test', 'Allow read only')).rules).toMatchObject([{ level: 'read', agent: agent.id }]);
  const denied = await answer('d.test', 'Deny');
  expect(denied).toMatchObject({ outcome: 'denied', rules: [] });
  expect(await denied.loaded).toContain('DENIED');
});

test('no request slides under the pointer, and one that has just appeared takes no click', async ({
  app,
  agent,
  person,
  stage,
}) => {
  const popover = await app.openPopover();
  const first = await stage.askFor(agent, 'first.test');
  await stage.askFor(agent, 'second.test');
  const always = button(cardFor(app, 'first.test'), 'Allow always');
  await always.hover();
  const { x, y } = await always.boundingBox();
  const secondPlace = await cardFor(app, 'second.test').boundingBox();

  await person.call('requests.deny', { id: first.request.id });
  await sees(cardFor(app, 'first.test'), 'No longer waiting');
  await popover.mouse.click(x + 5, y + 5);
  expect(await cardFor(app, 'second.test').boundingBox()).toEqual(secondPlace);

  const takesClickOnArrival = popover.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          const card = [...document.querySelectorAll('article')].find((each) =>
            each.textContent.includes('third.test'),
          );
          if (!card) return;
          observer.disconnect();
          const allow = card.querySelector('[aria-label="Allow always"]');
          const { left, top } = allow.getBoundingClientRect();
          resolve({ inView: top < innerHeight, hit: document.elementFromPoint(left + 5, top + 5) === allow });
        }).observe(document.body, { childList: true, subtree: true });
      }),
  );
  await stage.askFor(agent, 'third.test');
  expect(await takesClickOnArrival).toEqual({ inView: true, hit: false });
  expect((await stage.status()).requests.map(({ host }) => host)).toEqual(['second.test', 'third.test']);
});

test('a look-alike shows as what it is, and the end of a long host is never cut', async ({ app, agent, stage }) => {
  const host = `accounts.bank.test.${'x'.repeat(60)}.${'y'.repeat(60)}.xn--pple-43d.test`;
  await stage.askFor(agent, host);
  expect((await stage.dunst.take())[0]).toMatch(/\|…y+\.xn--pple-43d\.test\n/);
  await app.openPopover();
  const card = cardFor(app, 'xn--pple-43d.test');
  await sees(card, host);
  await sees(card, /may imitate another site.*аpple\.test/);
  const [owner, frame] = [await card.locator('.host b').boundingBox(), await card.boundingBox()];
  expect(await card.locator('.host b').innerText()).toBe('xn--pple-43d.test');
  expect(owner.x + owner.width).toBeLessThan(frame.x + frame.width);
});

test('markup in a title or a folder name stays text in the popover, the log and a notification', async ({
  app,
  stage,
}) => {
  const markup = '<img src=x onerror=alert(1)><b>&amp;';
  const agent = await stage.startAgentIn(`${markup}\u001b[31m\u202e`);
  const page = await (await agent.cdp()).open(stage.site.url());
  await page.evaluate(`document.title = ${JSON.stringify(`${markup} title`)}`);
  await stage.askFor(agent, 'markup.test');

  const [shown] = await stage.dunst.take();
  expect(shown).toBe(
    `Claude Code wants to read and act on|markup.test\nas ${PROFILE}, from &lt;img src=x onerror=alert(1)&gt;&lt;b&gt;&amp;amp; [31m`,
  );
  await sees(cardFor(app, 'markup.test'), `from ~/code/${markup} [31m`);
  await sees(app.popover.getByRole('article', { name: 'Claude Code' }), `${markup} title`);
  const window = await app.openPage('Activity');
  await sees(window.getByRole('listbox'), `Claude Code · ${markup} [31m`);
  for (const view of [app.popover, window]) expect(await view.locator('img[src=x]').count()).toBe(0);
});

test('a file outside the project is named in full, and can be allowed', async ({ app, agent, person, stage }) => {
  const path = join(stage.relay.folder('home/Documents'), 'contract.pdf');
  writeFileSync(path, 'signed');
  const page = await (await agent.cdp()).open(stage.site.page('<input type=file>'));
  const { result } = await page.send('Runtime.evaluate', { expression: 'document.querySelector("input")' });
  const upload = () => page.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
  await expect(upload()).rejects.toThrow('APPROVAL_PENDING');
  const [{ id }] = (await stage.status()).requests;
  await app.openPopover();
  await button(cardFor(app, '~/Documents/contract.pdf'), 'Allow once').click();
  await person.call('requests.wait', { id });
  await upload();
  expect(await page.evaluate('document.querySelector("input").files[0].text()')).toBe('signed');
});

test('a question is answered in the popover, and a code goes into the page alone', async ({ app, agent, stage }) => {
  const tool = (name: string, input: object) => agent.call('tools.call', { name, input });
  await app.openPopover();
  const asked = tool('ask_user', { question: 'Which <b>plan</b>?' });
  const answer = cardFor(app, 'Which <b>plan</b>?').getByLabel('Your answer');
  await answer.fill('The yearly one');
  await answer.press('Enter');
  expect((await asked).text).toContain('The yearly one');

  await tool('navigate', { url: stage.site.page('<input aria-label=Code oninput="fetch(`/typed?` + value)">') });
  const entered = tool('ask_user', { question: 'What did the message say?', target: 'Code' });
  const code = cardFor(app, 'asks for a code to enter on').getByLabel('Code', { exact: true });
  await code.fill('493817');
  await code.press('Enter');
  expect((await entered).text).not.toContain('493817');
  await expect.poll(() => stage.site.visitsTo('/typed').some(({ query }) => query.has('493817'))).toBe(true);
});

test("a sign-in's notification brings its tab forward, and Done hands it back", async ({ app, agent, stage }) => {
  const { site, chrome, dunst } = stage;
  const login = site.page('<form method=post><input name=user><input type=password><button>Sign in</button></form>');
  const page = await (await agent.cdp()).open();
  let isSignedIn = false;
  const url = site.route('/account', (_, response) =>
    isSignedIn ? '<title>Account</title>' : void response.writeHead(302, { location: login }).end(),
  );
  const navigated = page.send('Page.navigate', { url }).catch((error) => error.message);
  await sees(cardFor(app, 'app.test'), /Claude Code needs you to sign in to .*app.test as you@company.test/);
  await dunst.click();
  await expect.poll(async () => (await chrome.activeTab()).url).toBe(login);
  await sees(cardFor(app, 'app.test'), 'The agent cannot see the tab');
  // Chrome raises its window last, which would close the popover.
  await expect.poll(async () => JSON.stringify(await stage.person.call('audit.query', {}))).toContain('hand-over');

  isSignedIn = true;
  await button(await app.openPopover(), 'Done').click();
  await expect.poll(async () => (await chrome.activeTab()).url).toBe('about:blank');
  await navigated;
  await expect.poll(() => page.evaluate('document.title')).toBe('Account');
  expect((await stage.status()).requests).toEqual([]);
});

test('a refused app is announced with its fix, and one click makes that fix', async ({ app, person, stage }) => {
  const codex = await stage.startAgentIn('billing', 'codex');
  const url = await codex.url();
  await person.call('settings.set', { name: 'allowedApps', value: ['claude'] });
  await expect(codex.cdp()).rejects.toThrow();
  expect((await stage.dunst.take())[0]).toMatch(/^Refused .*Codex.*\|It is not among the allowed apps/);
  await button(await app.openPopover(), 'Allow Codex').click();
  await eventually(async () => (await person.call('settings.get')).allowedApps.includes('codex'));
  expect(await codex.url()).toBe(url);
});

test('Cancel on the debugging bar is announced, and a click leads to Resume', async ({ app, agent, stage }) => {
  await (await agent.cdp()).open(stage.site.url());
  await stage.chrome.cancelDebugging(async () => (await stage.status()).paused);
  await stage.dunst.click();
  await button(app.popover, 'Resume all').click();
  await expect.poll(async () => (await stage.status()).paused).toBe(false);
});

test('Settings says so when the system refuses a notification', async ({ app, agent, stage }) => {
  await app.electron.evaluate(({ Notification }) => {
    const { show } = Notification.prototype;
    Notification.prototype.show = function () {
      Notification.prototype.show = show;
      setImmediate(() => this.emit('failed', {}, 'Notifications are not allowed for this application'));
    };
  });
  await stage.askFor(agent, 'unseen.test');
  const window = await app.openPage('Settings');
  await sees(window.locator('.failed'), 'macOS refused the last one');
  await stage.askFor(agent, 'seen.test');
  await expect.poll(() => window.locator('.failed').count()).toBe(0);
});

// It ends the file's Chrome, so it comes last.
test('a profile that drops while an agent needs it is announced', async ({ app, agent, stage }) => {
  await (await agent.cdp()).open(stage.site.url());
  await stage.chrome.dispose();
  expect((await stage.dunst.take())[0]).toBe(
    `A Chrome profile went offline|An agent needs ${PROFILE}. Open that profile in Chrome.`,
  );
  await sees(app.popover.getByRole('region', { name: 'Profiles' }), 'Offline');
});
