import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

test('after 90 idle seconds the tab and its variable are the same, and the spare tab is gone', {
  timeout: 180_000,
}, async ({ agent, site, chrome }) => {
  const page = await (await agent.cdp()).open(site.page('<button onclick="kept++">Go</button>'));
  await page.evaluate('globalThis.kept = 7');
  await expect.poll(() => chrome.groupedTabs()).toHaveLength(2);
  // The idle time is what is being tested: Chrome stops a quiet worker after 30 s and throttles a hidden tab after 60.
  await sleep(90_000);
  expect(await chrome.groupedTabs()).toHaveLength(1);
  await page.click('button');
  expect(await page.evaluate('kept')).toBe(8);
  expect((await page.send('Page.captureScreenshot')).data).not.toBe('');
});
