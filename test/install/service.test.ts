import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/actor.ts';
import { CLI } from '../support/relay.ts';
import { Site } from '../support/site.ts';
import { Machine, succeeded } from './machine.ts';

let machine: Machine;
beforeEach(async () => {
  machine = await Machine.create();
  await machine.json('setup', '--no-service');
});
afterEach(() => machine.dispose());

test('three commands at once, with the relay down, are served by one relay', async () => {
  const states = await Promise.all([1, 2, 3].map(() => machine.json('status')));
  expect(new Set(states.map(({ pid }) => pid)).size).toBe(1);
  expect(machine.relay.log().match(/ Started /g)).toHaveLength(1);
});

test('a relay that an agent starts has none of its markers or keys', async () => {
  const env = { ...machine.relay.agentEnv('claude'), SOME_API_KEY: 'hush' };
  const { pid } = JSON.parse(succeeded(await machine.run(process.execPath, [CLI, 'status', '--json'], { env })));
  const described = succeeded(await machine.run('ps', ['eww', '-o', 'command=', '-p', pid]));
  expect(described).toContain(`CHROME_RELAY_PORT=${machine.relay.port}`);
  expect(described).not.toMatch(/CLAUDECODE=|CLAUDE_CODE_SESSION_ID=|hush/);
});

test('no command starts a relay that was stopped', async () => {
  await machine.json('start');
  expect(await machine.json('stop')).toEqual({ stopped: true });
  expect(await machine.cli('status')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^RELAY_DOWN: .*stopped/),
  });
  expect(await machine.health()).toBeUndefined();
  expect(await machine.json('start')).toEqual({ started: true });
  expect(await machine.json('start')).toEqual({ started: false });
});

test('in a sandbox that blocks loopback, a command names MCP and starts no relay', async () => {
  const sandbox = join(machine.relay.dir, 'sandbox.cjs');
  const refuse = "return this.destroy(Object.assign(new Error('connect EPERM'), { code: 'EPERM' }))";
  writeFileSync(sandbox, `require('net').Socket.prototype.connect = function () { ${refuse} };`);
  const { stderr } = await machine.run(process.execPath, ['--require', sandbox, CLI, 'status']);
  expect(stderr).toMatch(/^SANDBOXED: .*MCP/);
  expect(existsSync(machine.relay.home.logFile)).toBe(false);
});

test('another program on the port is named as the cause, and lives through stop and uninstall', async () => {
  const other = createServer((_request, response) => response.end('{"other":true}')).listen(
    machine.relay.port,
    '127.0.0.1',
  );
  await once(other, 'listening');
  try {
    expect((await machine.cli('start')).stderr).toMatch(/^PORT_TAKEN: /);
    expect((await machine.cli('doctor')).stdout).toMatch(/FAULT +Relay +Another program.*\n +Fix: Quit it/);
    await machine.json('uninstall');
    expect(await machine.health()).toEqual({ other: true });
  } finally {
    other.close().closeAllConnections();
  }
});

test.each(['not json', '{"version": 1, "idleMinutes": "5"}'])('settings of %s are named as the cause', async (text) => {
  machine.write('.chrome-relay/settings.json', text);
  expect((await machine.cli('status')).stderr).toMatch(
    /^RELAY_DOWN: .*settings\.json cannot be read.*move it away\.$/m,
  );
  expect((await machine.cli('doctor')).stdout).toMatch(/FAULT +Relay.*\n +Fix: .*settings\.json cannot be read/);

  rmSync(machine.path('.chrome-relay/settings.json'));
  await machine.json('start');
  await machine.json('stop');
  expect((await machine.cli('doctor')).stdout).toMatch(/FAULT +Relay +It was stopped/);
});

test('another port starts no second relay on the same data, and setup moves the first', async () => {
  await machine.json('start');
  const spare = await Machine.create();
  const env = { CHROME_RELAY_PORT: String(spare.relay.port) };
  const moved = (...args: string[]) => machine.run(process.execPath, [CLI, ...args], { env });
  try {
    for (const name of ['status', 'update']) {
      expect((await moved(name)).stderr).toContain(`set up for port ${machine.relay.port}`);
    }
    expect(await spare.health()).toBeUndefined();

    succeeded(await moved('setup'));
    expect(await machine.health()).toBeUndefined();
    expect(await spare.health()).toMatchObject({ ok: true });
  } finally {
    await moved('stop');
    await spare.dispose();
  }
});

test('the installed command updates from the build that it came from, and outlives that build', async () => {
  const checkout = machine.otherBuild('aaaaaaaaaaaa');
  succeeded(await machine.run(process.execPath, [checkout, 'setup']));
  machine.otherBuild('bbbbbbbbbbbb');
  expect((await machine.run(machine.shim, ['doctor'])).stdout).toMatch(/FAULT +Installed code/);

  expect(succeeded(await machine.run(machine.shim, ['update']))).toContain('Restarted the relay');
  expect(await machine.health()).toMatchObject({ build: 'bbbbbbbbbbbb' });
  expect(machine.read('.chrome-relay/extension/build.txt').trim()).toBe('bbbbbbbbbbbb');

  rmSync(join(checkout, '..'), { recursive: true });
  expect(succeeded(await machine.run(machine.shim, ['update']))).toBe('Everything runs the current code.\n');
  expect(succeeded(await machine.run(machine.shim, ['setup']))).toContain('Everything was already set up.');
});

test('update lets a working agent finish, and then the browser comes back on the new code', async () => {
  await machine.json('browser', 'start', 'work', '--headless');
  const [site, agent] = await Promise.all([new Site().start(), startAgent(machine.relay)]);
  onTestFinished(() => Promise.all([site.dispose(), agent.dispose()]));
  const checkout = machine.otherBuild('cccccccccccc');
  const slowPage = site.route('/slow', () => once(site.server, 'release').then(() => 'Worth the wait'), 'localhost');
  const fetching = agent.cli('fetch', slowPage);
  await expect.poll(() => site.visitsTo('/slow')).toHaveLength(1);

  const updating = spawn(process.execPath, [checkout, 'update'], { env: machine.env });
  const updated = once(updating, 'exit');
  expect(String(await Promise.race([once(updating.stderr, 'data'), updated]))).toContain('Waiting until no agent');
  site.server.emit('release');
  expect(succeeded(await fetching)).toContain('Worth the wait');

  expect(await updated).toEqual([0, null]);
  await expect.poll(() => machine.health()).toMatchObject({ build: 'cccccccccccc', browserConnected: true });
  expect(await machine.json('profiles')).toMatchObject([{ name: 'work', outdated: false }]);
});

test('a dedicated browser runs the new extension from the moment that it starts on new code', async () => {
  const site = await new Site().start();
  onTestFinished(() => site.dispose());
  await machine.json('browser', 'start', 'work', '--headless');
  await machine.json('browser', 'stop', 'work');
  succeeded(await machine.run(process.execPath, [machine.otherBuild('dddddddddddd'), 'update']));

  await machine.json('browser', 'start', 'work', '--headless');
  expect(await machine.json('profiles')).toMatchObject([{ connected: true, outdated: false }]);
  const env = machine.relay.agentEnv('claude');
  const url = site.page('<p>Still here</p>', 'localhost');
  expect(succeeded(await machine.run(process.execPath, [CLI, 'fetch', url], { env }))).toContain('Still here');
});
