import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../build/sources.ts';
import { clientEnv } from '../cli/agent-shell.ts';
import { startAgent } from '../support/actor.ts';
import { Site } from '../support/site.ts';
import { Machine, succeeded } from './machine.ts';

const INSTALL_TIMEOUT_MS = 400_000;

let machine: Machine;
beforeEach(async () => {
  // The home folder is empty, but npm keeps its cache and its registry.
  machine = await Machine.create({
    npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
    npm_config_prefer_offline: 'true',
  });
});
afterEach(() => machine.dispose());

const run = async (cwd: string, command: string, ...args: string[]) =>
  succeeded(await machine.run(command, args, { cwd }));

/** The working tree as a repository of its own, so that no build touches the one under test. */
async function copyOfCheckout({ withDependencies }) {
  const copy = machine.relay.folder('checkout');
  const listed = await run(
    ROOT,
    'git',
    '-c',
    'safe.directory=*',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const name of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, name), join(copy, name));
  }
  await run(
    copy,
    'sh',
    '-c',
    'git init -q && git add . && git -c user.name=Test -c user.email=test@test commit -qm Copy',
  );
  if (withDependencies) symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  return copy;
}

const sources = {
  async 'a tarball'() {
    const copy = await copyOfCheckout({ withDependencies: true });
    return join(copy, (await run(copy, 'npm', 'pack', '--silent')).trim());
  },
  'a git URL': async () => `git+file://${await copyOfCheckout({ withDependencies: false })}`,
};

test.each(Object.keys(sources))(
  'installed from %s, it sets up, an agent drives a tab, and uninstall leaves only data',
  async (source) => {
    const prefix = machine.relay.folder('global');
    await run(machine.relay.dir, 'npm', 'install', '--global', '--prefix', prefix, await sources[source]());
    await run(prefix, join(prefix, 'bin/chrome-relay'), 'setup');
    expect(existsSync(machine.path('.chrome-relay/program/node_modules/@napi-rs/keyring'))).toBe(true);
    for (const folder of [prefix, machine.relay.folder('checkout')]) rmSync(folder, { recursive: true });

    const [site, agent] = await Promise.all([new Site().start(), startAgent(machine.relay)]);
    onTestFinished(() => Promise.all([site.dispose(), agent.dispose()]));
    const command = (...args: string[]) => agent.run(machine.path('.local/bin/chrome-relay'), args).then(succeeded);
    await command('browser', 'start', 'work', '--headless');
    await command('navigate', site.page('<a href="/clicked">Go on</a>', 'localhost'));
    await command('click', 'Go on');
    expect(site.visitsTo('/clicked')).toHaveLength(1);

    await command('uninstall');
    expect(await machine.health()).toBeUndefined();
    const ours = machine.entries().filter((entry) => /chrome-relay/.test(entry) && !entry.includes('/work/data'));
    const data = /^\.chrome-relay(\/(audit(\/.*)?|browsers(\.json|\/work)?|profiles\.json))?$/;
    expect(ours.filter((entry) => !data.test(entry))).toEqual([]);
  },
  INSTALL_TIMEOUT_MS,
);

test(
  'npm start sets up, proves it in a browser named try, and prints a line that works in a bare shell',
  async () => {
    const printed = await run(await copyOfCheckout({ withDependencies: true }), 'npm', 'start');
    expect(printed).toMatch(/No Chrome profile has the extension yet[\s\S]*Hello from Chrome \d+/);
    expect(printed).toContain(`"Load unpacked" and choose ${machine.relay.home.extensionDir}`);
    expect(printed).toContain('not opened: there is no display');
    expect(await machine.json('browser', 'list')).toEqual([{ name: 'try', headless: true, running: true }]);

    const { PATH: _, ...daemonEnv } = clientEnv(machine.relay);
    const bareShell = [
      '-i',
      ...Object.entries({ ...daemonEnv, HOME: machine.path() }).map((pair) => pair.join('=')),
      '/bin/sh',
      '-c',
    ];
    const paste = (line: string) => run(machine.relay.dir, 'env', ...bareShell, line);
    const [line] = /^ +\S.* --session \S+ --pin-tab --cdp .*/m.exec(printed);
    try {
      expect(await paste(line)).toMatch(/Chrome Relay works in .*Chrome\//);
    } finally {
      await paste(line.replace(/ eval .*/, ' close'));
    }

    await paste(/^To stop: +(.*)/m.exec(printed)[1]);
    expect(await machine.health()).toBeUndefined();
    await paste(/^To uninstall: +(.*)/m.exec(printed)[1]);
    expect(existsSync(machine.shim)).toBe(false);
  },
  INSTALL_TIMEOUT_MS,
);
