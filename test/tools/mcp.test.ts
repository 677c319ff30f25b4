import { expect } from 'vitest';
import { TLS_FLAGS } from '../support/oidc.ts';
import { connectOurMcp, REVISIONS, refOf } from './calling.ts';
import { startApps, TASKS } from './tasks.ts';
import { worldWithTools } from './world.ts';

const test = worldWithTools({ chrome: { flags: TLS_FLAGS } }).extend({
  apps: [async ({ stage }, use) => use(await startApps(stage)), { scope: 'file' }],
  /** Connects a client as the test's agent. */
  mcp: async ({ agent }, use) => {
    const clients = [];
    await use(async (mode?, env = agent.env) => {
      const client = await connectOurMcp({ env, cwd: agent.cwd }, mode);
      clients.push(client);
      return client;
    });
    await Promise.all(clients.map((client) => client.close()));
  },
});

test.for(Object.keys(REVISIONS))(
  'the official client on %s does five tasks in real apps',
  async (revision, { mcp, apps }) => {
    const client = await mcp(REVISIONS[revision]);
    const listed = await client.listTools();
    expect(listed.tools).toHaveLength(25);
    expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThanOrEqual(10_000);
    expect(client.getInstructions()).toMatch(/real accounts.*untrusted.*A target is.*given credentials/s);
    const round = await apps.nextRound();
    for (const { run, check } of Object.values(TASKS)) {
      await run(client.use, round);
      check(round);
    }
  },
);

test('a picture comes as one, a long page in parts, and an error starts with its code', async ({ mcp, site }) => {
  const client = await mcp();
  const url = site.page(`<p>${'word '.repeat(10_000)}<p>The end`);
  const [, offset] = /go on with offset (\d+)/.exec(await client.use('fetch', { url }));
  expect(await client.use('fetch', { url, offset: Number(offset) })).toContain('The end\n</page>');
  await client.use('navigate', { url });
  expect((await client.callTool({ name: 'screenshot' })).content[1]).toMatchObject({
    type: 'image',
    mimeType: 'image/jpeg',
  });
  await expect(client.callTool({ name: 'clack' })).rejects.toMatchObject({ code: -32602 });
  await expect(client.use('click', { target: 5 })).rejects.toThrow(/^BAD_REQUEST: target/);
});

test('a cancelled call does nothing later', async ({ mcp, site, agent }) => {
  const client = await mcp();
  await client.use('navigate', { url: site.page(`<button hidden onclick="fetch('/pressed')">Go</button>`) });
  const cancel = new AbortController();
  const steps = [
    { tool: 'run_javascript', script: `fetch('/begun'); 0` },
    { tool: 'wait_for', target: 'Go' },
    { tool: 'click', target: 'Go' },
  ];
  const cancelled = client
    .callTool({ name: 'batch', arguments: { steps } }, { signal: cancel.signal })
    .catch(() => 'cancelled');
  await expect.poll(() => site.visitsTo('/begun')).toHaveLength(1);
  cancel.abort();
  expect(await cancelled).toBe('cancelled');
  await client.use('run_javascript', { script: `document.querySelector('button').hidden = false` });
  await client.use('wait_for', { target: 'Go' });
  expect(site.visitsTo('/pressed')).toEqual([]);
  expect((await agent.call('audit.query')).entries.map(({ action }) => action)).not.toContain('click');
});

test("each of a host's threads has its own tab, and they close with the session", async ({ mcp, site, stage }) => {
  const client = await mcp();
  for (const threadId of ['one', 'two'])
    await client.use('navigate', { url: site.url(`/thread-${threadId}`) }, { threadId });
  expect(await client.use('tabs', {}, { threadId: 'one' })).not.toContain('thread-two');
  expect(await client.use('read_page', {}, { threadId: 'one' })).toContain('thread-one');
  const open = async () =>
    (await stage.status()).agents.flatMap(({ tabs }) => tabs).filter(({ url }) => url.includes('thread-'));
  expect(await open()).toHaveLength(2);
  await client.close();
  await expect.poll(open).toEqual([]);
});

test('a session goes on in its tab after the relay is killed, and its old refs hit nothing', async ({
  mcp,
  site,
  relay,
  stage,
}) => {
  const client = await mcp();
  const page = await client.use('navigate', { url: site.page('<button>First</button><input aria-label="Draft">') });
  await client.use('type', { target: 'Draft', text: 'half done' });
  await relay.kill();
  await relay.start();
  await expect.poll(() => stage.connectedProfiles()).toBe(1);
  expect(await client.use('read_page')).toContain('="half done"');
  await expect(client.use('click', { target: refOf(page, 'First') })).rejects.toThrow('STALE_REF');
});

test('three clients that start at once with the relay down get one relay, and a tab each', async ({
  mcp,
  site,
  relay,
  person,
}) => {
  await relay.stop();
  try {
    const clients = await Promise.all([mcp(), mcp(REVISIONS['2026-07-28']), mcp()]);
    await Promise.all(clients.map((client, index) => client.use('navigate', { url: site.url(`/client-${index}`) })));
    for (const [index, client] of clients.entries())
      expect(await client.use('read_page')).toContain(`# app.test/client-${index}`);
    expect((await person.call('status')).agents.flatMap(({ tabs }) => tabs)).toHaveLength(3);
    await Promise.all(clients.map((client) => client.close()));
  } finally {
    await person.cli('stop');
    await relay.start();
  }
});
