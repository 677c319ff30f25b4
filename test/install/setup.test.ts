import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { DIST } from '../../build/sources.ts';
import { chromeProfiles } from '../../relay/install/chrome-profiles.ts';
import { copyProgram } from '../../relay/install/program.ts';
import { Machine, succeeded } from './machine.ts';

let machine: Machine;
beforeEach(async () => {
  machine = await Machine.create();
});
afterEach(() => machine.dispose());

const faults = async () =>
  JSON.parse((await machine.cli('doctor', '--json')).stdout)
    .filter(({ ok }) => !ok)
    .map(({ id }) => id);

test('setup says what it changed and the manual step, keeps secrets private, and repeats without change', async () => {
  const said = succeeded(await machine.cli('setup', '--no-service'));
  const { dir, extensionDir, secretsFile, port } = machine.relay.home;
  expect(said).toContain(`"Load unpacked" and choose ${extensionDir}`);
  expect(said).toContain('is not on PATH');
  expect(await machine.health()).toBeUndefined();
  expect(succeeded(await machine.cli('extension', 'path'))).toBe(`${extensionDir}\n`);

  const modes = [dir, secretsFile, join(extensionDir, 'pairing.json')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  const { pairing } = JSON.parse(machine.read('.chrome-relay/secrets.json'));
  expect(JSON.parse(machine.read('.chrome-relay/extension/pairing.json'))).toEqual({ port, secret: pairing });
  expect(await machine.json('setup', '--no-service')).toMatchObject({ changes: [], warnings: [] });
});

test('the command runs a copy with its keychain module, and knows its odd home and its port with no help', async () => {
  const home = machine.path(`it's a "$HOME" \\ é`);
  machine.env.CHROME_RELAY_HOME = home;
  await machine.json('setup');
  const bare = { CHROME_RELAY_HOME: undefined, CHROME_RELAY_PORT: undefined, PATH: '/nowhere' };
  const status = await machine.run(machine.path('.local/bin/chrome-relay'), ['status', '--json'], { env: bare });
  const { port, pid } = JSON.parse(succeeded(status));
  expect(port).toBe(machine.relay.port);
  expect(succeeded(await machine.run('ps', ['-ww', '-o', 'args=', '-p', pid]))).toContain('/program/cli.cjs serve');

  const loaded = await machine.run(process.execPath, ['-p', "typeof require('@napi-rs/keyring').AsyncEntry"], {
    cwd: join(home, 'program'),
  });
  expect(succeeded(loaded)).toBe('function\n');
});

test("another program's command of the same name is neither replaced nor removed", async () => {
  machine.write('.local/bin/chrome-relay', 'theirs');
  const { warnings, command } = await machine.json('setup', '--no-service');
  expect(warnings).toEqual([expect.stringContaining('was left alone')]);
  expect(command).toBe(machine.shim);
  await machine.json('uninstall');
  expect(machine.read('.local/bin/chrome-relay')).toBe('theirs');
});

test.each([
  '/private/var/folders/x/T/AppTranslocation/1A2B/d/Chrome Relay.app/Contents/MacOS/Chrome Relay',
  '/Volumes/Chrome Relay 0.1.0/Chrome Relay.app/Contents/MacOS/Chrome Relay',
])('an app that runs from %s is not installed', (runtime) => {
  expect(() => copyProgram(machine.relay.home, { dir: DIST, runtime, electron: true })).toThrow(
    'Move it to Applications',
  );
  expect(machine.entries()).toEqual([]);
});

test("uninstall leaves the home folder as it was, but for the person's data", async () => {
  for (const app of ['.claude', '.codex', '.cursor', '.gemini', '.config/opencode', '.config/autostart']) {
    mkdirSync(machine.path(app), { recursive: true });
  }
  const before = machine.entries();
  await machine.json('setup');
  await machine.json('pause');
  machine.write('.config/autostart/chrome-relay.desktop', 'Exec="env" "/opt/chrome-relay"');
  for (const name of ['preferences.json', 'SingletonLock', 'Cache/data'])
    machine.write(`.chrome-relay/app/${name}`, '{}');
  const { kept } = JSON.parse(succeeded(await machine.run(machine.shim, ['uninstall', '--json'])));

  expect(await machine.health()).toBeUndefined();
  expect(kept).toContain('pauses.json');
  expect(readdirSync(machine.path('.chrome-relay/app')).sort()).toEqual(['SingletonLock', 'preferences.json']);
  expect(kept.join()).not.toMatch(/secrets|program|extension|bin|log|install|stopped/);
  expect(machine.entries().filter((entry) => !entry.startsWith('.chrome-relay'))).toEqual(before);
});

test('uninstall removes nothing from a folder that is not ours', async () => {
  machine.write('project/extension/work.js', 'mine');
  machine.env.CHROME_RELAY_HOME = machine.path('project');
  expect(succeeded(await machine.cli('uninstall'))).toContain('Nothing is installed');
  expect(readdirSync(machine.path('project'))).toEqual(['extension']);
});

test('doctor gives each fault a fix and exits 1, and --fix makes those that need no person', async () => {
  await machine.json('setup');
  expect(await faults()).toEqual(['profiles']);

  await machine.json('stop');
  chmodSync(machine.relay.home.secretsFile, 0o644);
  rmSync(machine.shim);
  machine.write('.chrome-relay/extension/pairing.json', '{}');
  mkdirSync(machine.path('.cursor'));
  const { code, stdout } = await machine.cli('doctor');
  expect(code).toBe(1);
  expect(stdout.match(/^FAULT/gm)).toHaveLength(5);
  expect(stdout.match(/ Fix: Run chrome-relay /g)).toHaveLength(5);

  await machine.cli('doctor', '--fix');
  expect(await faults()).toEqual(['profiles']);
  expect(existsSync(machine.path('.cursor/mcp.json'))).toBe(true);
});

test.each(['secrets.json', 'install.json'])(
  'a broken %s is named by doctor and setup, and never overwritten',
  async (name) => {
    await machine.json('setup', '--no-service');
    machine.write(`.chrome-relay/${name}`, '{"oops');
    expect((await machine.cli('doctor')).stdout).toMatch(new RegExp(`FAULT .*${name} cannot be read`));
    expect((await machine.cli('setup')).stderr).toMatch(new RegExp(`^UNREADABLE_FILE: .*${name}`));
    expect(machine.read(`.chrome-relay/${name}`)).toBe('{"oops');
  },
);

test("Chrome's profiles are listed, and a list that may not be read is not an empty one", async () => {
  const info_cache = { Default: { name: 'Work', user_name: 'ada@example.com' }, 'Profile 2': { user_name: '' } };
  machine.write('chromium/Local State', JSON.stringify({ profile: { info_cache } }));
  expect(await chromeProfiles([machine.path('chrome'), machine.path('chromium')])).toEqual({
    access: 'ok',
    profiles: [
      { folder: 'Default', name: 'Work', email: 'ada@example.com' },
      { folder: 'Profile 2', name: 'Profile 2', email: null },
    ],
  });
  expect(await chromeProfiles([machine.path('chrome')])).toEqual({ access: 'missing', profiles: [] });

  // Root may read any file, so it looks as another user.
  chmodSync(machine.path('chromium/Local State'), 0);
  const look = `const { chromeProfiles } = require(${JSON.stringify(join(DIST, 'install.cjs'))});
    if (process.getuid() === 0) process.setuid(65534);
    chromeProfiles([process.argv[1]]).then(({ access }) => console.log(access));`;
  expect(succeeded(await machine.run(process.execPath, ['-e', look, machine.path('chromium')]))).toBe('denied\n');
});
