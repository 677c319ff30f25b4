import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { RelayClient } from '../../relay/client/relay-client.ts';
import { DerivedTokens } from '../../relay/guard/callers/tokens.ts';
import { EXTENSION_ID } from '../../relay/protocol/pairing.ts';
import { ensureSecrets } from '../../relay/protocol/secrets.ts';
import { settingsSchema } from '../../relay/protocol/settings.ts';
import { Actor, startAgent } from '../support/actor.ts';
import { startPerson } from '../support/person.ts';
import { startRelay } from '../support/relay.ts';
import { ask, exchange, WEBSOCKET } from './sockets.ts';

const relay = await startRelay();
const [person, agent, script] = await Promise.all([startPerson(relay), startAgent(relay), new Actor().start(relay)]);
afterAll(async () => {
  await Promise.all([person, agent, script].map((actor) => actor.dispose()));
  await relay.dispose();
});

const agentTokens = new DerivedTokens('agent', () => ensureSecrets(relay.home).agent);
const agentToken = agentTokens.issue({ profileId: 'work' });
const { token: key } = await person.call('keys.add', { name: 'nightly' });
const bearer = (token) => ({ authorization: `Bearer ${token}` });
/** Only an admitted caller is told that this route does not exist. */
const probe = `${relay.origin}/nowhere`;
const ADMITTED = { status: 404, code: 'NOT_FOUND' };
const REFUSED = { status: 403, code: 'NOT_ALLOWED' };
const UNAUTHORIZED = { status: 401, code: 'UNAUTHORIZED' };
const refusals = async () => (await person.call('status')).refusals;

test('health needs no token and names nobody', async () => {
  expect((await ask(`${relay.origin}/health`)).body).toEqual({
    ok: true,
    browserConnected: false,
    service: 'chrome-relay',
    version: expect.any(String),
    build: expect.any(String),
  });
});

test.each([
  { origin: 'https://example.test' },
  { origin: 'null' },
  { origin: relay.origin },
  { origin: 'chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
  { host: `rebound.test:${relay.port}` },
  { host: 'localhost.example.test' },
])('a request with %o is refused on every route, even with a key', async (headers) => {
  for (const path of ['/health', '/json/version', '/fetch', '/cdp', '/extension', '/control']) {
    const url = `${relay.origin}${path}?token=${key}`;
    expect(await ask(url, headers)).toMatchObject(REFUSED);
    expect(await ask(url, { ...headers, 'content-type': 'text/plain' }, '{}')).toMatchObject(REFUSED);
    expect(await ask(url, { ...headers, ...WEBSOCKET })).toMatchObject(REFUSED);
  }
});

test("the extension's Origin opens its route to Chrome alone, and no other route", async () => {
  const headers = { origin: `chrome-extension://${EXTENSION_ID}`, ...WEBSOCKET };
  expect(await ask(`${relay.origin}/extension`, headers)).toMatchObject(REFUSED);
  expect((await refusals())[0].reason).toContain('not Chrome');
  expect(await ask(`${relay.origin}/cdp?token=${key}`, headers)).toMatchObject(REFUSED);
});

test('a key works from any program, in the query or a header, and through a forwarded port', async () => {
  expect(await ask(await script.through(probe), bearer(key))).toMatchObject(ADMITTED);
  expect(await ask(probe, { ...bearer(key), host: 'localhost:1234' })).toMatchObject(ADMITTED);
  expect(await ask(`${relay.origin}/cdp?token=${key}`, WEBSOCKET)).toEqual({ status: 101 });
  expect(await ask(`${relay.origin}/cdp`, { ...WEBSOCKET, ...bearer(key) })).toEqual({ status: 101 });
});

test('a missing, wrong or altered token is refused', async () => {
  const [, otherProfile] = agentTokens.issue({ profileId: 'home' }).split('.');
  const altered = agentToken.replace(/\..*\./, `.${otherProfile}.`);
  for (const token of ['', 'guess', `${key}0`, altered, agentToken.replace('agent', 'me')]) {
    expect(await ask(await agent.through(probe), bearer(token))).toMatchObject(UNAUTHORIZED);
    expect(await ask(`${relay.origin}/cdp?token=${token}`, WEBSOCKET)).toMatchObject(UNAUTHORIZED);
  }
});

test("an agent's token works in its app only, and the person hears of a refusal once", async () => {
  const notices: unknown[] = [];
  person.on('notice', (notice) => notices.push(notice));
  await person.call('watch');
  expect(await ask(await agent.through(probe), bearer(agentToken))).toMatchObject(ADMITTED);
  for (let i = 0; i < 3; i++) {
    const answer = await ask(await script.through(probe), bearer(agentToken));
    expect(answer).toMatchObject({ ...REFUSED, body: { error: { message: expect.stringMatching(/ask the person/) } } });
  }
  const shown = (await refusals()).filter(({ caller }) => caller === 'actor.cjs');
  expect(shown).toMatchObject([{ fix: expect.stringContaining('keys add') }]);
  expect(notices).toMatchObject([{ kind: 'refused', refusal: { caller: 'actor.cjs' } }]);
});

test('an app that is not allowed is refused until the person allows it', async () => {
  const { allowedApps } = settingsSchema.parse({});
  await person.call('settings.set', { name: 'allowedApps', value: ['codex'] });
  expect(await ask(await agent.through(probe), bearer(agentToken))).toMatchObject(REFUSED);
  await expect(agent.call('credentials')).rejects.toThrow('Claude Code is not an allowed app');
  await expect(agent.call('resume')).rejects.toThrow('Only the person');
  expect(await refusals()).toContainEqual(
    expect.objectContaining({ app: 'claude', fix: expect.stringContaining('allowedApps codex,claude') }),
  );
  await person.call('settings.set', { name: 'allowedApps', value: allowedApps });
  expect(await ask(await agent.through(probe), bearer(agentToken))).toMatchObject(ADMITTED);
  expect((await refusals()).filter(({ app }) => app)).toEqual([]);
});

test('a key is stored hashed, and revoking it drops its connections', async () => {
  const { token } = await person.call('keys.add', { name: 'laptop' });
  expect(readFileSync(join(relay.home.dir, 'keys.json'), 'utf8')).not.toContain(token.slice(4));
  // Another machine: no secrets, and a forwarded port.
  const port = Number(new URL(await script.through(probe)).port);
  const elsewhere = { ...relay.home, port, secretsFile: join(relay.dir, 'none.json') };
  const client = await RelayClient.connect(elsewhere, { token });
  onTestFinished(() => client.close());
  expect(await client.call('whoami', {})).toEqual({ kind: 'agent', agent: 'key:laptop' });
  await expect(client.call('keys.add', { name: 'more' })).rejects.toThrow('NOT_ALLOWED');

  await Promise.all([once(client, 'close'), person.call('keys.revoke', { name: 'Laptop' })]);
  await expect(RelayClient.connect(elsewhere, { token })).rejects.toThrow('UNAUTHORIZED');
  expect(await ask(probe, bearer(token))).toMatchObject(UNAUTHORIZED);
  expect(await person.call('keys.list')).toMatchObject([{ name: 'nightly', profile: null }]);
});

test.each(['me', 'TRY', 'nightly', 'a b', '../x', '\x1b[2J'])('no key can be named %j', async (name) => {
  await expect(person.call('keys.add', { name })).rejects.toThrow(/^BAD_REQUEST: name/);
});

test('a body past the limit is refused unread', async () => {
  const headers = { ...bearer(key), 'content-length': String(2 ** 30) };
  expect(await ask(`${relay.origin}/fetch`, headers, '{')).toMatchObject({ status: 413, code: 'TOO_LARGE' });
});

test('malformed requests get a coded error and harm nothing', async () => {
  for (const bytes of ['\x16\x03\x01 hello', 'GET / HTTP/1.1\r\n\r\n', 'GET //[ HTTP/1.1\r\nhost: [\r\n\r\n']) {
    expect(await exchange(relay.port, bytes)).toMatch(/"code":"(BAD_REQUEST|NOT_ALLOWED)"/);
  }
  const badUpgrade = { ...WEBSOCKET, 'sec-websocket-key': 'x' };
  expect(await ask(`${relay.origin}/cdp?token=${key}`, badUpgrade)).toMatchObject({ code: 'BAD_REQUEST' });

  const upgrade = Object.entries({ host: 'localhost', ...WEBSOCKET }).map((header) => `${header.join(': ')}\r\n`);
  const path = fc.oneof(fc.constantFrom(`/cdp?token=${key}`, '/control', '/extension'), fc.webPath(), fc.string());
  const garbage = fc.asyncProperty(path, fc.uint8Array(), async (target, tail) => {
    await exchange(relay.port, Buffer.concat([Buffer.from(`GET ${target} HTTP/1.1\r\n${upgrade.join('')}\r\n`), tail]));
  });
  await fc.assert(garbage, { seed: 1, numRuns: 100 });
  expect(await ask(`${relay.origin}/health`)).toMatchObject({ status: 200 });
  expect(relay.log()).not.toMatch(/Fault|Unhandled/);
  expect(relay.log()).not.toContain(key);
});
