import { chmodSync, copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Machine, succeeded } from '../install/machine.ts';

/** `npm run test:mac` runs these against launchd itself, with a job and a home folder of their own. */
const isRealLaunchd = import.meta.env.MODE === 'launchd';

let machine: Machine;
let standIn: string;
let target: string;

const plists = () => readdirSync(machine.path('Library/LaunchAgents'));
const launchctl = async (verb: string) => (await machine.run('launchctl', [verb, target])).code;
const pid = async () => (await machine.json('status')).pid;

beforeAll(async () => {
  machine = await Machine.create();
  if (isRealLaunchd) return void expect(process.platform, 'launchd is on macOS only').toBe('darwin');
  standIn = machine.relay.folder('launchd');
  copyFileSync(new URL('launchctl.py', import.meta.url), join(standIn, 'launchctl'));
  chmodSync(join(standIn, 'launchctl'), 0o755);
  writeFileSync(join(standIn, 'mac.cjs'), "Object.defineProperty(process, 'platform', { value: 'darwin' });");
  Object.assign(machine.env, { PATH: `${standIn}:${process.env.PATH}`, NODE_OPTIONS: `--require ${standIn}/mac.cjs` });
});

afterAll(() => machine.dispose());

test('setup gives the relay to launchd, and a second setup changes nothing', async () => {
  await machine.json('setup');
  expect(plists()).toHaveLength(1);
  target = `gui/${userInfo().uid}/${basename(plists()[0], '.plist')}`;
  expect(await launchctl('print')).toBe(0);
  expect(machine.read(`Library/LaunchAgents/${plists()[0]}`)).toContain(machine.path('.chrome-relay/program/cli.cjs'));

  const first = await pid();
  expect((await machine.json('setup')).changes).toEqual([]);
  expect(await pid()).toBe(first);
});

test('launchd brings back a relay that was killed', async () => {
  const killed = await pid();
  process.kill(killed, 'SIGKILL');
  await expect
    .poll(() => machine.relay.log().match(/Started .* pid (\d+)\n$/)?.[1])
    .toSatisfy((next) => Number(next) > 0 && Number(next) !== killed);
  expect(await machine.health()).toMatchObject({ ok: true });
});

test('a stopped relay stays down, also at the next login, and starts again straight away', async () => {
  await machine.json('stop');
  expect(await launchctl('print')).not.toBe(0);
  expect(plists()).toEqual([]);
  expect(await machine.health()).toBeUndefined();

  await machine.json('start');
  expect(await launchctl('print')).toBe(0);
  expect(await machine.health()).toMatchObject({ ok: true });
});

test('start works while launchd is still taking the old job away', async () => {
  const old = await pid();
  await launchctl('bootout');
  await expect.poll(() => machine.health()).toBeUndefined();
  await Promise.all([machine.json('start'), machine.json('start')]);
  expect(await pid()).not.toBe(old);
  expect(await launchctl('print')).toBe(0);
});

test('update restarts the job on the new code', async () => {
  succeeded(await machine.run(process.execPath, [machine.otherBuild('feedfeedfeed'), 'update']));
  expect(await machine.health()).toMatchObject({ build: 'feedfeedfeed' });
});

test('a changed plist is loaded afresh', async () => {
  const old = await pid();
  machine.env.CHROME_RELAY_BROWSER = '/bin/sh';
  await machine.json('setup');
  expect(machine.read(`Library/LaunchAgents/${plists()[0]}`)).toContain('/bin/sh');
  expect(await pid()).not.toBe(old);
  expect(await launchctl('print')).toBe(0);
});

test('a relay that was started without launchd is handed over to it', async () => {
  await machine.json('setup', '--no-service');
  expect(plists()).toEqual([]);
  const own = await pid();
  expect(await launchctl('print')).not.toBe(0);

  await machine.json('setup');
  expect(await launchctl('print')).toBe(0);
  expect(await pid()).not.toBe(own);
});

test('setup warns of a runtime in a folder that macOS guards', async () => {
  const record = '.chrome-relay/install.json';
  const runtime = machine.path('Downloads/node');
  machine.write('Downloads/node', `#!/bin/sh\nexec "${process.execPath}" "$@"`);
  chmodSync(runtime, 0o755);
  machine.write(record, machine.read(record).replace(/"runtime": ?"[^"]*"/, `"runtime": "${runtime}"`));
  expect(succeeded(await machine.run(machine.shim, ['setup']))).toContain(`keep launchd from running ${runtime}`);
  expect((await machine.json('setup')).warnings).toEqual([]);
});

// Only a person can switch a job off in System Settings.
test.skipIf(isRealLaunchd)('a job that launchd keeps refusing ends in an error that names the setting', async () => {
  await machine.json('stop');
  writeFileSync(join(standIn, 'disabled'), '');
  expect((await machine.cli('start')).stderr).toMatch(/^UNAVAILABLE: launchctl bootstrap failed with 5 .*Login Items/);
  rmSync(join(standIn, 'disabled'));
  await machine.json('start');
});

test('uninstall removes the job and its plist', async () => {
  await machine.json('uninstall');
  expect(await launchctl('print')).not.toBe(0);
  expect(plists()).toEqual([]);
  expect(await machine.health()).toBeUndefined();
  expect(existsSync(machine.shim)).toBe(false);
});
