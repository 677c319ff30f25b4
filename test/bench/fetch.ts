import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';
import { kindsOfPage, pagesOfEveryKind, serve } from '../tools/pages/kinds.ts';
import { type Figure, medians, sum, timed } from './side-by-side.ts';

/** Playwright never sees a polling page's network go idle. */
const IDLE_TIMEOUT_MS = 3000;

export async function measureFetch({ stage: { site }, plain, ours, rounds }): Promise<Figure[]> {
  const otherSite = site.url('', 'two.test');
  serve(site, pagesOfEveryKind(otherSite));
  const browser = await chromium.connectOverCDP(plain.endpoint);
  const page = await browser.contexts()[0].newPage();
  const kinds = [];
  for (const [name, { expected }] of Object.entries(kindsOfPage(otherSite))) {
    const url = site.url(`/kinds/${name}`);
    const texts = { ours: '', theirs: '' };
    let goesIdle = true;
    const own = async () => {
      texts.ours = await ours.use('fetch', { url, limit: 1_000_000 });
    };
    const peer = async () => {
      await page.goto(url, { waitUntil: 'networkidle', timeout: IDLE_TIMEOUT_MS }).catch((error) => {
        assert.equal(error.name, 'TimeoutError');
        goesIdle = false;
      });
      texts.theirs = await page.innerText('body');
    };
    const afterPeer = async () => {
      const time = await timed(peer);
      await page.goto('about:blank');
      return time;
    };
    const times = await medians(Math.ceil(rounds / 2), () => timed(own), afterPeer);
    const isWhole = (text: string) => Number(expected.every((part) => text.includes(part)));
    kinds.push({ name, ...times, goesIdle, whole: { ours: isWhole(texts.ours), theirs: isWhole(texts.theirs) } });
  }
  const inARow = (read: (url: string) => Promise<unknown>) => () =>
    timed(async () => {
      for (let count = 0; count < 5; count++) await read(site.url(`/kinds/api?${count}`));
    });
  const series = await medians(
    1,
    inARow((url) => ours.use('fetch', { url })),
    inARow((url) => page.goto(url, { waitUntil: 'networkidle' }).then(() => page.innerText('body'))),
  );
  await browser.close();
  const totals = (list) => ({ ours: sum(list.map(({ ours }) => ours)), theirs: sum(list.map(({ theirs }) => theirs)) });
  const idle = kinds.filter(({ goesIdle }) => goesIdle);
  const both = idle.filter(({ whole }) => whole.ours && whole.theirs);
  return [
    ...kinds.map(({ name, ours, theirs, goesIdle }) => ({
      name: `fetch: ${name}${goesIdle ? '' : ' (never idle)'}`,
      unit: 'ms',
      ours,
      theirs,
    })),
    { name: `fetch: all ${kinds.length} kinds`, unit: 'ms', ...totals(kinds), goal: 1 / 3 },
    {
      name: `fetch: the ${both.length} kinds that go idle and both read in full`,
      unit: 'ms',
      ...totals(both),
      goal: 1 / 3,
    },
    { name: 'fetch: five with no pause between them', ...series },
    { name: 'fetch: kinds read in full', unit: 'pages', ...totals(kinds.map(({ whole }) => whole)) },
  ];
}
