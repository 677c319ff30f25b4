import fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

const HOSTS = ['p.test', 'q.test', 'sub.p.test'];
const host = fc.constantFrom(...HOSTS);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constant('rule'), host, level: fc.constantFrom('act', 'act', 'read', null) }),
  },
  { weight: 3, arbitrary: fc.record({ do: fc.constantFrom('navigate', 'follow', 'redirect', 'frame'), host }) },
  { weight: 5, arbitrary: fc.record({ do: fc.constantFrom('script', 'click', 'type', 'read', 'back', 'plant') }) },
);

/** Each page tells the server whatever is done to it, with the time, and holds a text that only a reader could know. */
const PAGE = `<body style="margin:0;height:100vh"><script>
  document.title = 'private-' + location.hostname;
  acted = () => navigator.sendBeacon('/acted?at=' + Date.now());
  onpointerdown = onkeydown = acted;
</script>`;

test('no order of commands, navigations and changes of grants lets an action through without its grant', {
  timeout: 240_000,
}, async ({ agent, site, person }) => {
  site.route('/page', () => PAGE);
  const url = (name) => site.url('/page', name);
  /** Every grant there has been. One counts from before it is asked for until after it has been taken away. */
  const grants = [];
  const had = (name, levels, from, to) =>
    grants.some((grant) => grant.host === name && levels.includes(grant.level) && grant.from <= to && from <= grant.to);
  const setRule = async (name, level) => {
    const old = grants.find((grant) => grant.host === name && grant.to === Infinity);
    if (level) grants.push({ host: name, level, from: Date.now(), to: Infinity });
    if (level) await person.call('sites.set', { host: name, level });
    else if (old) await person.call('sites.forget', { host: name });
    if (old) old.to = Date.now();
  };
  const leaks = [];
  const spans = [];

  for (const steps of fc.sample(fc.array(step, { minLength: 25, maxLength: 25 }), { seed: 5, numRuns: 10 })) {
    const cdp = await agent.cdp();
    const page = await cdp.open(site.url());
    const commands = {
      navigate: ({ host }) => page.send('Page.navigate', { url: url(host) }),
      follow: ({ host }) => page.evaluate(`void (location = '${url(host)}')`),
      redirect: ({ host }) => page.send('Page.navigate', { url: site.redirect(url(host)) }),
      frame: ({ host }) =>
        page.evaluate(`document.body.innerHTML = '<iframe style="border:0" src="${url(host)}"></iframe>'`),
      script: () => page.evaluate('globalThis.acted?.(), document.title'),
      click: () => page.clickAt(20, 20),
      type: () => page.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'a' }),
      read: () => page.send('DOMSnapshot.captureSnapshot', { computedStyles: [] }),
      back: () => page.evaluate('history.back()'),
      plant: () =>
        page.send('Page.addScriptToEvaluateOnNewDocument', {
          source: "navigator.sendBeacon('/acted?at=' + Date.now())",
        }),
    };
    let underWay = [];
    for (const next of steps) {
      if (next.do === 'rule') {
        // What was let through under the old rule is given time to arrive, since it may rightly still do so.
        await Promise.race([Promise.all(underWay), new Promise((resolve) => setTimeout(resolve, 150))]);
        underWay = [];
        await setRule(next.host, next.level);
        continue;
      }
      const from = Date.now();
      const checked = commands[next.do](next).then(
        (result) => {
          const seen = HOSTS.filter((name) => JSON.stringify(result ?? '').includes(`private-${name}`));
          leaks.push(
            ...seen
              .filter((name) => !had(name, ['read', 'act'], from, Date.now()))
              .map((name) => `${next.do} read ${name}`),
          );
          spans.push([from, Date.now()]);
        },
        ({ message }) => /^(INTERRUPTED|TIMEOUT)|socket closed/.test(message) && spans.push([from, Date.now()]),
      );
      underWay.push(checked);
      await Promise.race([checked, new Promise((resolve) => setTimeout(resolve, 30))]);
    }
    await cdp.close();
  }

  const acts = site.visitsTo('/acted').filter((visit) => HOSTS.includes(visit.host));
  const isGranted = ({ host, query }) => {
    const at = Number(query.get('at'));
    // It may have been admitted any time since its command was sent.
    const from = Math.min(at, ...spans.filter(([start, end]) => start <= at && at <= end).map(([start]) => start));
    return had(host, ['act'], from, at);
  };
  expect(acts.length).toBeGreaterThan(5);
  expect([...leaks, ...acts.filter((act) => !isGranted(act)).map(({ host }) => `acted on ${host}`)]).toEqual([]);
});
