import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect } from 'vitest';
import { routesByMethod } from '../../relay/cdp/methods/table.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({ causesFaults: /^Fault in a message from the extension/ });

const SEED = 20270102;
const require = createRequire(import.meta.url);
const domains = ['browser', 'js'].flatMap((part) => require(`devtools-protocol/json/${part}_protocol.json`).domains);
const parameterNames = new Map(
  domains.flatMap(({ domain, commands }) =>
    commands.map(({ name, parameters = [] }) => [`${domain}.${name}`, parameters.map(({ name }) => name)]),
  ),
);

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(null, [null], [{}], {}, '', -1, 1e99, 'about:blank', '__proto__'),
);
const isHealthy = async (relay) => (await fetch(`${relay.origin}/health`)).ok;

test('every method in the table is one that Chrome has', () => {
  expect([...routesByMethod.keys()].filter((method) => !parameterNames.has(method))).toEqual([]);
  expect(routesByMethod.size).toBeGreaterThan(250);
});

test('malformed messages get a coded error and harm no other agent', async ({ agent, other, site, relay }) => {
  const bystander = await (await other.cdp()).open(site.url('/', 'two.test'));
  const cdp = await agent.cdp();
  const texts = fc.sample(
    fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.record({ id: junk, method: junk, params: junk, sessionId: junk }).map(JSON.stringify),
    ),
    { seed: SEED, numRuns: 500 },
  );
  texts.push(`{"id":1,"method":"Target.getTargets","params":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`);
  for (const text of texts) cdp.socket.send(text);
  await expect.poll(() => cdp.events.length).toBe(texts.length);
  expect(
    cdp.events.filter(({ error }) => !/^(BAD_REQUEST|NOT_ALLOWED|TAB_GONE|TOO_LARGE): /.test(error.message)),
  ).toEqual([]);
  expect([await bystander.evaluate('1'), await isHealthy(relay)]).toEqual([1, true]);
});

test('no method, with any parameters, meets a bug in the relay', async ({ agent, site, relay }) => {
  const ending =
    /^(Browser\.close|Page\.close|Target\.(closeTarget|detachFromTarget|createTarget))$|^Input\.synthesize/;
  const cdp = await agent.cdp();
  const faults = [];
  for (const [index, method] of [...routesByMethod.keys()].entries()) {
    if (ending.test(method)) continue;
    cdp.page = index % 40 === 0 || !cdp.page ? await cdp.open(site.url()) : cdp.page;
    const shape = Object.fromEntries(parameterNames.get(method).map((name) => [name, junk]));
    const answers = fc
      .sample(fc.record(shape, { requiredKeys: [] }), { seed: SEED + index, numRuns: 6 })
      .map((params, run) =>
        (run === 0 ? cdp : cdp.page)
          .send(method, params)
          .catch(
            ({ message }) =>
              message.startsWith('INTERNAL') && faults.push(`${method} ${JSON.stringify(params)} ${message}`),
          ),
      );
    await Promise.all(answers);
  }
  expect(faults).toEqual([]);
  expect(relay.log()).not.toMatch(/unhandled|uncaught/i);
});

test("junk on the extension's socket, before or after the handshake, never crashes the relay", async ({
  agent,
  site,
  relay,
  chrome,
  stage,
}) => {
  const cdp = await agent.cdp();
  const page = await cdp.open(site.url());
  const [
    {
      tabs: [{ id }],
    },
  ] = (await stage.status()).agents;
  const events = domains
    .flatMap(({ domain, events = [] }) => events.map(({ name }) => `${domain}.${name}`))
    .filter((name) => /^(Page|Runtime|Target|Fetch|Network|Log)\./.test(name));
  const line = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.tuple(fc.constantFrom('r', 'x', 'n ', 'e'), fc.json()).map((parts) => parts.join('')),
    fc.tuple(fc.constantFrom(...events), fc.json({ maxDepth: 2 })).map(([name, json]) => `e${id} - ${name} ${json}`),
    fc
      .record({ kind: fc.constantFrom('updated', 'report', 'escaped'), tabId: junk, url: junk })
      .map((note) => `n ${JSON.stringify(note)}`),
  );
  const lines = fc.sample(line, { seed: SEED, numRuns: 1000 });

  // Only Chrome may open that socket, so the junk is sent from the extension's own worker.
  const closeCodes = await chrome.inExtension(
    (port, texts) =>
      Promise.all(
        texts.map(
          (text) =>
            new Promise((resolve) => {
              const socket = new WebSocket(`ws://127.0.0.1:${port}/extension`);
              socket.onopen = () =>
                [JSON.stringify({ challenge: 'x' }), text]
                  .slice(text.length % 2)
                  .forEach((part) => void socket.send(part));
              socket.onclose = ({ code }) => resolve(code);
            }),
        ),
      ),
    relay.port,
    lines.slice(0, 8),
  );
  expect(new Set(closeCodes)).toEqual(new Set([1008]));
  expect(await page.evaluate('1')).toBe(1);

  await chrome.inExtension((texts) => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      WebSocket.prototype.send = send;
      for (const text of [data, ...texts]) send.call(this, text);
    };
  }, lines);
  await page.evaluate('1');
  expect(await (await cdp.open(site.url())).evaluate('1')).toBe(1);
  expect(await isHealthy(relay)).toBe(true);
});
