/** Commands that were allowed for one document, and that reach Chrome when an ungranted one has taken its place. */
import { expect } from 'vitest';
import { worldWith } from '../support/world.ts';

/** Service workers need a secure origin. These two also share a process. */
const [GRANTED, UNGRANTED] = ['app.localhost', 'mail.app.localhost'];
const SECRET = '<p>balance-42</p><script>onpageshow = () => fetch("/arrived")</script>';
const PLANT = '<img src=/none onerror="fetch(\'/planted\')">';

const test = worldWith({
  async prepare({ person, site, chrome }) {
    await person.call('sites.set', { host: GRANTED, level: 'act' });
    const page = `new Response('${SECRET}', { headers: { 'content-type': 'text/html' } })`;
    const worker = `onfetch = (event) => void (event.request.url.endsWith('/offline') && event.respondWith(${page}))`;
    site.route('/sw.js', (_, response) => void response.setHeader('content-type', 'text/javascript').end(worker));
    site.route('/online', () => SECRET);
    const own = await chrome.open(site.url('/', UNGRANTED));
    await own.evaluate('navigator.serviceWorker.register("/sw.js").then(() => navigator.serviceWorker.ready)');
    await own.close();
  },
});

/**
 * Holds one tab's commands in the extension, as a backlog would, from the first whose method matches. They go on when
 * they are let go, or when the relay waits for Chrome to catch up.
 */
async function holdCommands(chrome, url: string, from: RegExp) {
  const tab = (await chrome.tabs()).find((tab) => tab.url === url);
  await chrome.inExtension(
    (tabId, from) => {
      const { sendCommand } = chrome.debugger;
      const { promise, resolve } = Promise.withResolvers();
      globalThis.isHolding = false;
      globalThis.letGo = () => resolve(void Object.assign(chrome.debugger, { sendCommand }));
      chrome.debugger.sendCommand = async (target, method, params) => {
        if (target.tabId !== tabId) return sendCommand(target, method, params);
        globalThis.isHolding ||= new RegExp(from).test(method);
        if (method === 'Runtime.enable') globalThis.letGo();
        if (globalThis.isHolding && !method.startsWith('Fetch.')) await promise;
        return sendCommand(target, method, params);
      };
    },
    tab.id,
    from.source,
  );
  return {
    hasBegun: () => expect.poll(() => chrome.inExtension(() => globalThis.isHolding)).toBe(true),
    letGo: () => chrome.inExtension(() => globalThis.letGo()),
  };
}

/** Each gives the script that brings the ungranted document, and the frame that it comes into. */
const WAYS = {
  'a frame, from the network': (at) => [`frames[0].location = '${at('/online')}'`, 'inner'],
  'a frame, from a service worker': (at) => [`frames[0].location = '${at('/offline')}'`, 'inner'],
  'the tab, from a service worker': (at) => [`location = '${at('/offline')}'`, 'top'],
  'the tab, from the network': (at) => [`location = '${at('/online')}'`, 'top'],
};

/** Each is the first command to hold, and the commands. */
const ATTEMPTS = {
  read: [
    /^DOM\./,
    (page, frameId) => [
      page.send('DOM.getDocument', { depth: -1, pierce: true }),
      page.send('DOMSnapshot.captureSnapshot', { computedStyles: [] }),
      page.send('Accessibility.getFullAXTree', { frameId }),
    ],
  ],
  replace: [/./, (page, frameId) => [page.send('Page.setDocumentContent', { frameId, html: PLANT })]],
  edit: [
    /^DOM\./,
    (page) => [
      page.send('DOM.getDocument', { depth: -1, pierce: true }),
      ...Array.from({ length: 40 }, (_, index) =>
        page.send('DOM.setOuterHTML', { nodeId: 40 - index, outerHTML: PLANT }),
      ),
    ],
  ],
};

const cases = Object.keys(ATTEMPTS).flatMap((attempt) => Object.keys(WAYS).map((way) => [attempt, way]));

test.for(cases)('they do not %s one that comes into %s', async ([attempt, way], { agent, site, chrome }) => {
  const at = (path) => site.url(path, UNGRANTED);
  const [move, where] = WAYS[way](at);
  const [from, send] = ATTEMPTS[attempt];
  const page = await (await agent.cdp()).open();
  const url = site.page(`<iframe src=/inner></iframe><script>fetch('/go').then(() => ${move})</script>`, GRANTED);
  const gate = site.gate('/go');
  await page.goto(url);
  const { frame, childFrames } = (await page.send('Page.getFrameTree')).frameTree;
  await page.send('DOM.enable');

  const hold = await holdCommands(chrome, url, from);
  const attempts = Promise.allSettled(send(page, (where === 'top' ? frame : childFrames[0].frame).id));
  await hold.hasBegun();
  gate.open();
  await expect.poll(() => site.visits.some(({ path }) => ['/arrived', '/planted'].includes(path))).toBe(true);
  await hold.letGo();
  expect(JSON.stringify(await attempts)).not.toContain('balance-42');
  // What was planted has run by the time that a page has loaded.
  await page.cdp.open(site.url());
  expect(site.visitsTo('/planted').filter(({ host }) => host === UNGRANTED)).toHaveLength(0);
});
