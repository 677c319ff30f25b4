import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

test('a 5 MB script, a 30 MB result and a 20,000 px capture work, and more than the limit fails alone', async ({
  agent,
  other,
  site,
}) => {
  const cdp = await agent.cdp();
  const page = await cdp.open(site.page('<body style="margin:0;height:20000px;background:teal">'));
  const bystander = await (await other.cdp()).open(site.url('/', 'two.test'));
  expect(await page.evaluate(`"${'x'.repeat(5_000_000)}".length`)).toBe(5_000_000);
  expect(await page.evaluate('"x".repeat(30e6)')).toHaveLength(30_000_000);
  const clip = { x: 0, y: 0, width: 400, height: 20_000, scale: 1 };
  const { data } = await page.send('Page.captureScreenshot', { captureBeyondViewport: true, clip });
  expect(Buffer.from(data, 'base64').readUInt32BE(20)).toBe(20_000);
  await expect(page.evaluate('"x".repeat(70e6)')).rejects.toThrow('TOO_LARGE');
  expect(await page.evaluate('1')).toBe(1);

  await expect(page.evaluate(`"${'x'.repeat(70_000_000)}"`)).rejects.toThrow();
  expect((await cdp.closed).code).toBe(1009);
  expect(await bystander.evaluate('1')).toBe(1);
});

test('a client that stops reading while its page floods it is disconnected, and keeps its tab', async ({
  agent,
  other,
  site,
  relay,
}) => {
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  const bystander = await (await other.cdp()).open(site.url('/', 'two.test'));
  await page.send('Network.enable');
  await page.evaluate(
    `globalThis.flood = setInterval(() => { for (let i = 0; i < 10; i++) fetch('/flood?' + 'x'.repeat(15000)).catch(() => 1) }, 10)`,
  );
  cdp.socket.pause();
  const memory = () => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${relay.pid}/status`, 'utf8'))[1]) / 1024;
  const before = process.platform === 'linux' ? memory() : 0;
  await expect
    .poll(() => bystander.evaluate('1').then(() => relay.log()), { timeout: 60_000 })
    .toContain('left unread');
  if (process.platform === 'linux') expect(memory() - before).toBeLessThan(200);
  cdp.socket.resume();
  await cdp.closed;
  const again = await (await agent.cdp()).attach(page.targetId);
  expect(await again.evaluate('clearInterval(flood), typeof flood')).toBe('number');
});

test('a page that loops for ever gives a coded error in time, and other tabs go on', async ({ agent, site }) => {
  const cdp = await agent.cdp();
  const [stuck, patient] = [await cdp.open(site.url()), await cdp.open(site.url('/', 'two.test'))];
  const waiting = patient.evaluate('new Promise((resolve) => globalThis.finish = resolve)');
  await stuck.evaluate('void setTimeout(() => { fetch("/looping"); for (;;); })');
  await expect.poll(() => site.visitsTo('/looping')).toHaveLength(1);
  const outcomes = await Promise.allSettled([stuck.evaluate('1'), stuck.send('DOM.getDocument')]);
  expect(outcomes.map(({ reason }) => reason.message.split(':')[0])).toEqual(['TIMEOUT', 'TIMEOUT']);
  await stuck.close();
  // A promise on a page that still answers may take longer than any other command.
  await patient.evaluate('finish(7)');
  expect(await waiting).toBe(7);
});
