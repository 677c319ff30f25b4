import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import fc from 'fast-check';
import { test as base, expect, onTestFinished, vi } from 'vitest';
import { RelayClient } from '../../relay/client/relay-client.ts';
import { ensureSecrets } from '../../relay/protocol/secrets.ts';
import { Log, logLine } from '../../relay/server/log.ts';
import { prepareRelay, type TestRelay } from '../support/relay.ts';
import { listen } from './sockets.ts';

const test = base.extend<{ relay: TestRelay }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  relay: async ({}, use) => {
    const relay = await prepareRelay();
    await use(relay);
    await relay.dispose();
  },
});

test('of three relays started at once, one serves and the others say so and harm nothing', async ({ relay }) => {
  const starts = await Promise.allSettled([relay.start(), relay.start(), relay.start()]);
  const complaints = starts.flatMap((start) => (start.status === 'rejected' ? start.reason.message : []));
  expect(complaints).toEqual(Array(2).fill(expect.stringMatching(/A relay is already running[^\n]*\n$/)));
  const client = await RelayClient.connect(relay.home);
  expect(await client.call('status', {})).toMatchObject({ pid: relay.pid });
  expect(relay.log().match(/Started/g)).toHaveLength(1);
  expect(readdirSync(relay.home.dir).filter((name) => name.startsWith('secrets'))).toEqual(['secrets.json']);
  expect([relay.home.dir, relay.home.secretsFile].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('it exits cleanly on SIGTERM and when asked, and clients are told', async ({ relay }) => {
  await relay.start();
  expect(await relay.stop()).toBe(0);
  await expect(RelayClient.connect(relay.home)).rejects.toThrow(/^RELAY_DOWN.*chrome-relay start/);
  await relay.start();
  const client = await RelayClient.connect(relay.home);
  await Promise.all([once(client, 'close'), client.call('shutdown', { whenIdle: true })]);
  expect(await relay.exited()).toBe(0);
  await expect(client.call('status', {})).rejects.toThrow('RELAY_DOWN');
});

test('a call ends as INTERRUPTED when it is cancelled or the relay dies', async ({ relay }) => {
  await relay.start();
  const client = await RelayClient.connect(relay.home);
  process.kill(Number(relay.pid), 'SIGSTOP');
  const abort = new AbortController();
  const calls = Promise.allSettled([client.call('status', {}, { signal: abort.signal }), client.call('status', {})]);
  abort.abort();
  await relay.kill();
  expect(await calls).toMatchObject([
    { reason: { message: expect.stringMatching(/^INTERRUPTED.*cancelled/) } },
    { reason: { message: expect.stringMatching(/^INTERRUPTED.*may have run/) } },
  ]);
});

test('another program on the port lives on and learns no secret', async ({ relay }) => {
  let heard = '';
  const stranger = await listen((socket) => {
    socket.on('data', (chunk) => {
      heard += chunk;
      socket.end(`HTTP/1.1 101 OK\r\nx-relay-challenge: 1\r\nx-relay-proof: ${'0'.repeat(64)}\r\n\r\n`);
    });
  }, relay.port);
  const secrets = ensureSecrets(relay.home);
  await expect(relay.start()).rejects.toThrow('PORT_TAKEN: Another program');
  for (const token of [undefined, 'key.hidden', 'agent.hidden']) {
    await expect(RelayClient.connect(relay.home, { token })).rejects.toThrow('PORT_TAKEN: Another program');
  }
  for (const secret of [...Object.values(secrets), 'hidden', 'proof']) expect(heard).not.toContain(secret);
  expect(stranger.listening).toBe(true);
});

test('a program on another port cannot pass the handshake on to the real relay', async ({ relay }) => {
  await relay.start();
  const { port } = await listen((near) => pipeline(near, connect(relay.port, '127.0.0.1'), near, () => near.destroy()));
  await expect(RelayClient.connect({ ...relay.home, port })).rejects.toThrow('PORT_TAKEN');
});

test('a silent program on the port is given up on', async ({ relay }) => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await listen(() => vi.runAllTimers(), relay.port);
  await expect(RelayClient.connect(relay.home)).rejects.toThrow(/^PORT_TAKEN.*does not answer/);
});

test('a sandbox that blocks loopback is named, with MCP as the way round', async ({ relay }) => {
  const blocked = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (this: Socket) {
    return this.destroy(Object.assign(new Error('connect EPERM'), { code: 'EPERM' }));
  });
  onTestFinished(() => blocked.mockRestore());
  await expect(RelayClient.connect(relay.home)).rejects.toThrow(/^SANDBOXED.*MCP/);
});

test.for(['secrets.json', 'keys.json', 'browsers.json'])('a broken %s is named and kept', async (name, { relay }) => {
  ensureSecrets(relay.home);
  const path = join(relay.home.dir, name);
  writeFileSync(path, '{"version": 1, ');
  await expect(relay.start()).rejects.toThrow(`UNREADABLE_FILE: ${path}`);
  expect(readFileSync(path, 'utf8')).toBe('{"version": 1, ');
});

test('the log is capped in size', ({ relay }) => {
  const path = join(relay.dir, 'test.log');
  const log = new Log(path);
  for (let i = 0; i < 2000; i++) log.write('x'.repeat(5000));
  expect(statSync(path).size + statSync(`${path}.1`).size).toBeLessThan(4.1 * 2 ** 20);
  expect(readFileSync(path, 'utf8')).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]+Z x/);
});

test('a log line holds no query, token or control character', () => {
  expect(logLine(`at https://ann:pw@a.test/p?code=1#x with key.${'a'.repeat(40)}`)).toBe(
    'at https://a.test/p with [secret]',
  );
  const staysText = fc.property(fc.string({ unit: 'binary' }), (text) => !/\p{Cc}/u.test(logLine(`\x1b[2J${text}\n`)));
  fc.assert(staysText, { seed: 1 });
});
