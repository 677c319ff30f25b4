import { expect } from 'vitest';
import { test } from '../support/world.ts';

test("an agent sees neither the person's tabs nor another agent's", async ({ agent, other, chrome, site }) => {
  const persons = await chrome.open(site.url('/person'));
  const others = await (await other.cdp()).open(site.url('/other'));
  const cdp = await agent.cdp();
  await cdp.send('Target.setDiscoverTargets', { discover: true });
  const own = await cdp.open(site.url('/own'));
  expect((await cdp.pages()).map(({ targetId }) => targetId)).toEqual([own.targetId]);
  for (const { targetId } of [persons, others]) {
    for (const method of ['attachToTarget', 'closeTarget', 'getTargetInfo']) {
      await expect(cdp.send(`Target.${method}`, { targetId, flatten: true })).rejects.toThrow('TAB_GONE');
    }
    expect(JSON.stringify(cdp.events)).not.toContain(targetId);
  }
  await expect(cdp.send('Runtime.evaluate', { expression: '1' }, others.sessionId)).rejects.toThrow('TAB_GONE');
  expect(JSON.stringify(await agent.call('status'))).not.toContain('/other');
  await persons.close();
});

test('a tab that the person drags into the group stays theirs, and the group still goes', async ({
  agent,
  chrome,
  site,
}) => {
  const cdp = await agent.cdp();
  await cdp.open(site.url('/own'));
  const [{ id: groupId }] = await chrome.groups();
  const dragged = await chrome.inExtension(
    async (url, groupId) => {
      const { id } = await chrome.tabs.create({ url, active: false });
      await chrome.tabs.group({ tabIds: id, groupId });
      return id;
    },
    site.url('/dragged'),
    groupId,
  );
  expect((await cdp.pages()).map(({ url }) => url)).toEqual([site.url('/own')]);
  await cdp.close();
  await expect.poll(() => chrome.groups()).toEqual([]);
  expect((await chrome.tabs()).map(({ id }) => id)).toContain(dragged);
  await chrome.inExtension((id) => chrome.tabs.remove(id), dragged);
});

test('a tab that the person is watching is not collapsed, switched away or closed', async ({ agent, chrome, site }) => {
  const cdp = await agent.cdp();
  await cdp.open(site.url('/watched'));
  const { id } = (await chrome.tabs()).find(({ url }) => url.endsWith('/watched'));
  await chrome.inExtension((id) => chrome.tabs.update(id, { active: true }), id);
  const fronted = await chrome.watchTabs();
  const second = await cdp.open(site.url('/second'));
  await second.send('Page.bringToFront');
  await cdp.send('Target.activateTarget', { targetId: second.targetId });
  expect(await chrome.groups()).toMatchObject([{ collapsed: false }]);
  await cdp.close();
  await expect.poll(() => chrome.groups()).toEqual([]);
  expect(await fronted()).toEqual([]);
  expect(await chrome.activeTab()).toMatchObject({ id, mutedInfo: { muted: false } });
  await chrome.inExtension((id) => chrome.tabs.remove(id), id);
});

test('clicks in a tab that the person has left in front do not raise its window', async ({
  agent,
  chrome,
  site,
  desktop,
}) => {
  const page = await (await agent.cdp()).open(site.page('<button onclick="document.title += 1">Go</button>'));
  const { id } = (await chrome.tabs()).find(({ url }) => url.includes('/page-'));
  await chrome.inExtension((id) => chrome.tabs.update(id, { active: true }), id);
  const editor = await desktop.openEditor();
  await expect.poll(() => chrome.inExtension(async () => (await chrome.windows.getAll())[0].focused)).toBe(false);
  const focus = await desktop.watchFocus();
  for (let click = 0; click < 3; click++) await page.click('button');
  expect(await page.evaluate('document.title')).toBe('111');
  expect([focus.changes, await desktop.activeWindow(), (await chrome.activeTab()).id]).toEqual([[], editor.id, id]);
  await editor.close();
  await chrome.inExtension((id) => chrome.tabs.remove(id), id);
});

test('fifty tabs opened at once keep their commands in order, share one group and leave nothing', async ({
  agent,
  chrome,
  undisturbed: _,
}) => {
  const before = (await chrome.tabs()).length;
  const cdp = await agent.cdp();
  const orders = await Promise.all(
    Array.from({ length: 50 }, async () => {
      const page = await cdp.open();
      const sent = [1, 2, 3, 4, 5].map((step) =>
        page.evaluate(`(globalThis.steps ??= []).push(${step}), steps.join()`),
      );
      return (await Promise.all(sent)).at(-1);
    }),
  );
  expect(new Set(orders)).toEqual(new Set(['1,2,3,4,5']));
  expect(await chrome.groups()).toHaveLength(1);
  const more = await Promise.allSettled(
    Array.from({ length: 16 }, () => cdp.send('Target.createTarget', { url: 'about:blank' })),
  );
  expect(more.filter(({ reason }) => reason?.message.startsWith('TOO_MANY'))).toHaveLength(2);
  await cdp.close();

  const leaving = await agent.cdp();
  const opening = Array.from({ length: 5 }, () => leaving.send('Target.createTarget', { url: 'about:blank' }));
  await Promise.race(opening);
  await Promise.allSettled([...opening, leaving.close()]);
  await expect.poll(() => chrome.tabs()).toHaveLength(before);
  expect(await chrome.groups()).toEqual([]);
});

test('two named sessions of one agent have separate tabs, and each gets its own back', async ({ agent, site }) => {
  for (const session of ['a', 'b']) {
    const cdp = await agent.cdp({ session });
    await cdp.open(site.url(`/${session}`));
    await cdp.close();
  }
  for (const session of ['a', 'b']) {
    expect((await (await agent.cdp({ session })).pages()).map(({ url }) => url)).toEqual([site.url(`/${session}`)]);
  }
});

test('eight agents across two profiles each read their own marker a hundred times', async ({
  stage,
  site,
  chrome,
  person,
}) => {
  const second = await stage.startChrome({ name: 'second' });
  const profiles = (await stage.status()).profiles.map(({ name }) => name);
  expect(profiles).toEqual(['chrome', 'chrome-2']);
  for (const [index, browser] of [chrome, second].entries()) {
    await (await browser.open(site.url())).evaluate(`document.cookie = 'profile=${profiles[index]}'`);
  }
  const agents = await Promise.all(Array.from({ length: 8 }, () => stage.startAgent()));
  await Promise.all(
    agents.map(async (agent, index) => {
      const profile = profiles[index % 2];
      const cdp = await agent.cdp({ profile: profile.toUpperCase() });
      const page = await cdp.open(site.page(`<title>marker ${index}</title>`));
      for (let read = 0; read < 100; read++) {
        expect(await page.evaluate('document.title + " " + document.cookie')).toBe(
          `marker ${index} profile=${profile}`,
        );
      }
      expect(await cdp.pages()).toHaveLength(1);
    }),
  );
  await expect(agents[0].url({ profile: 'nobody@example.com' })).rejects.toThrow('chrome, chrome-2');
  await Promise.all(agents.map((agent) => agent.dispose()));

  // Their names hold when they come back in the other order, and an offline profile is never swapped for another.
  await person.call('settings.set', { name: 'startProfiles', value: false });
  await Promise.all([chrome.quit(), second.quit()]);
  await second.start();
  await expect
    .poll(async () => (await stage.status()).profiles.map(({ name, connected }) => [name, connected]))
    .toEqual([
      ['chrome', false],
      ['chrome-2', true],
    ]);
  await expect((await (await stage.startAgent()).cdp()).open()).rejects.toThrow('PROFILE_OFFLINE');
});
