/** Times several agents at once, beside Chrome's own port. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from '../support/stage.ts';
import { orders } from './clients.ts';
import { DRIVERS } from './drivers.ts';
import { compared, sideBySide, table, time } from './measuring.ts';
import { chromeSide, eachSide, relaySide } from './sides.ts';

async function eightAgents(pages, url) {
  const work = async (page) => {
    await page.goto(url);
    for (let step = 0; step < 100; step++) await page.evaluate('document.links[7].textContent');
    await page.evaluate('document.body.innerText');
  };
  return time(() => Promise.all(pages.map(work)));
}

/** The longest that one client waits for a trivial command while another gets 20 MB. */
async function delayBehindLargeResult([large, small]) {
  let isDone = false;
  let longest = 0;
  const asking = (async () => {
    while (!isDone) longest = Math.max(longest, await time(() => small.evaluate('1')));
  })();
  await sleep(20);
  await large.evaluate('"lorem ipsum, ".repeat(20e6 / 13)');
  isDone = true;
  await asking;
  return longest;
}

export async function benchSeveral(stage: Stage) {
  const sides = { relay: await relaySide(stage), chrome: await chromeSide(stage) };
  const url = stage.site.page(orders(200));
  const rows = [];
  for (const [name, drive] of Object.entries(DRIVERS)) {
    const add = (work, times, goal) => rows.push([work, name, ...compared(times, goal)]);
    const teams = await eachSide(sides, async (urlFor) => {
      const team = [];
      for (let index = 0; index < 8; index++) {
        const client = await drive(await urlFor(`agent-${rows.length}-${index}`));
        team.push({ ...client, ...(await client.open(stage.site.url('/', index % 2 ? 'two.test' : 'app.test'))) });
      }
      return team;
    });
    add('A wait behind a 20 MB result', await sideBySide(teams, delayBehindLargeResult, { rounds: 5 }), 2);
    add('Eight busy agents', await sideBySide(teams, (pages) => eightAgents(pages, url), { pauseMs: 500 }), 1.5);
    for (const agent of Object.values(teams).flat()) await agent.close().then(agent.disconnect);
  }
  return table(['Work', 'Client', 'Chrome Relay', "Chrome's port", 'Ratio'], rows);
}
