import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { within } from '../../relay/protocol/within.ts';
import { eventually } from '../support/processes.ts';
import { test } from '../support/world.ts';
import { Churn, pageStep } from './churn.ts';

test("Playwright's frames are the granted ones of Chrome's, whatever happens in between", async ({
  agent,
  site,
  chrome,
  person,
}) => {
  const churn = new Churn(site, chrome);
  const page = await (await agent.playwright()).newPage();
  await page.goto(churn.url);
  const granted = new Set(['app.test', 'two.test', 'three.test']);
  const switches = {
    pause: [() => person.call('pause'), () => person.call('resume')],
    revoke: [
      () => granted.delete('three.test') && person.call('sites.forget', { host: 'three.test' }),
      () => undefined,
    ],
    grant: [
      () => granted.add('three.test') && person.call('sites.set', { host: 'three.test', level: 'act' }),
      () => undefined,
    ],
  };
  /** A frame's address, if it answers in the page's world and in Playwright's own. */
  const addressOf = async (frame) => {
    const answers = Promise.all([frame.evaluate('location.href'), frame.locator('body').count()]);
    const [address] = (await within(2000, answers)) ?? [];
    return address === frame.url() ? address : `${frame.url()} says ${address}`;
  };
  const round = fc.record({
    steps: fc.array(fc.tuple(pageStep, fc.nat(80)), { minLength: 8, maxLength: 8 }),
    disturbance: fc.constantFrom(...Object.keys(switches)),
    at: fc.nat(4),
  });

  for (const { steps, disturbance, at } of fc.sample(round, { seed: 3, numRuns: 12 })) {
    const [begin, end] = switches[disturbance];
    for (const [index, [step, pauseMs]] of steps.entries()) {
      churn.perform(step);
      if (index === at) await begin();
      await sleep(pauseMs);
    }
    await end();
    await eventually(async () => {
      const seen = await Promise.all(page.frames().map(addressOf));
      expect(seen.sort()).toEqual(await churn.addresses([...granted]));
      return true;
    });
  }
  await switches.grant[0]();
});

test('a frame whose move to another site is called off stays as it was', async ({ agent, site }) => {
  const page = await (await agent.cdp()).open();
  await page.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  await page.goto(site.page('<iframe src=/inner></iframe>'));
  const offered = page.next('Target.attachedToTarget');
  await page.evaluate(`void (frames[0].location = '${site.url('/', 'two.test')}')`);
  await offered;
  await Promise.all([page.next('Target.detachedFromTarget'), page.evaluate('frames[0].stop()')]);
  const { childFrames } = (await page.send('Page.getFrameTree')).frameTree;
  expect(childFrames).toMatchObject([{ frame: { url: site.url('/inner') } }]);
  expect(page.events('Page.frameDetached')).toEqual([]);
});
