import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { commandsByHeading } from '../../relay/cli/commands/all.ts';
import { VERSION } from '../../relay/protocol/build-info.ts';
import { succeeded } from '../install/machine.ts';
import { startAgent } from '../support/actor.ts';
import { startKeychain } from '../support/keychain.ts';
import { startPerson } from '../support/person.ts';
import { CLI, startRelay } from '../support/relay.ts';

const keychain = await startKeychain();
const relay = await startRelay(keychain.env);
const [person, agent] = await Promise.all([startPerson(relay), startAgent(relay)]);

afterAll(async () => {
  await Promise.all([person.dispose(), agent.dispose()]);
  await relay.dispose();
  await keychain.stop();
});

const say = async (...args: string[]) => succeeded(await person.cli(...args));
const json = async (...args: string[]) => JSON.parse(await say(...args, '--json'));

describe('the command line', () => {
  test('--help and the manual name every command', async () => {
    const help = await say('--help');
    const manual = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');
    const { Tools, ...others } = commandsByHeading;
    for (const name of Object.keys(Tools)) expect(help).toContain(`\n  ${name} `);
    for (const name of Object.values(others).flatMap(Object.keys)) {
      expect(help).toContain(`\n  ${name} `);
      expect(manual).toMatch(new RegExp(`\`${name}[ \`]`));
    }
    expect(await say('--version')).toBe(`${VERSION}\n`);
  });

  test('a command and a family of commands explain themselves', async () => {
    expect(await say('help', 'read-page')).toMatch(/^Usage: chrome-relay read_page \[TARGET\][\s\S]*--tab-id N/);
    expect(await say('sites')).toContain('sites allow-all AGENT');
  });

  test('the words that people guess work too', async () => {
    expect(await say('version')).toBe(`${VERSION}\n`);
    for (const name of ['profiles', 'requests']) expect(await say(name, 'list')).toBe(await say(name));
  });

  test.each([
    ['stauts', 'Did you mean status'],
    ['sites permit a.test', 'sites allow'],
    ['fecth a.test', 'Did you mean fetch'],
    ['sites allow a.test --account ada', 'whole email address'],
    ['constructor', 'no command'],
    ['approve x --once --always', 'Choose --once or --always'],
    ['audit --since soon', 'like 2h'],
    ['config set idleMinutes -1', 'idleMinutes'],
    ['logins import missing.csv', 'no such file'],
  ])('%s exits 2 with a coded error on stderr', async (line, hint) => {
    expect(await person.cli(...line.split(' '))).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(new RegExp(`^BAD_REQUEST: .*${hint}`)),
    });
  });

  test('a quick command loads neither the installer nor any schema', async () => {
    const report = "process.on('exit', () => console.error(Object.keys(require.cache).slice(1).join()))";
    writeFileSync(join(relay.dir, 'loaded.cjs'), report);
    const { stderr } = await agent.run(process.execPath, ['--require', join(relay.dir, 'loaded.cjs'), CLI, 'status']);
    expect(stderr.trim()).toBe(CLI);
    expect(readFileSync(join(CLI, '../commands.cjs'), 'utf8')).not.toContain('ZodError');
  });
});

test('an agent can pause, and only the person can resume', async () => {
  succeeded(await agent.cli('pause'));
  expect(await say('status')).toContain('PAUSED');
  expect(await agent.cli('resume')).toMatchObject({ code: 1, stderr: expect.stringMatching(/^NOT_ALLOWED: /) });
  await say('resume');
  expect(await json('status')).toMatchObject({ paused: false, profiles: [], agents: [], requests: [] });
});

test('site rules are made, listed and forgotten', async () => {
  await say('sites', 'allow', 'HTTPS://Docs.Example.com:8443/a', '--read-only', '--account', 'ada@example.com');
  await say('sites', 'block', '*.bank.test');
  await say('sites', 'allow-all', agent.id, '--minutes', '5');
  const listed = await say('sites', 'list');
  expect(listed).toMatch(/^docs\.example\.com +read +every profile +Google account ada@example\.com$/m);
  expect(listed).toMatch(/^\*\.bank\.test +blocked/m);
  expect(listed).toContain(`${agent.id}  until`);
  await say('sites', 'forget', '*.bank.test');
  expect((await json('sites', 'list')).rules.map(({ host }) => host)).not.toContain('*.bank.test');
});

test('settings are taken as people type them', async () => {
  await say('config', 'set', 'allow-exec', 'On');
  await say('config', 'set', 'idle_minutes', '7.5');
  await say('config', 'set', 'allowedApps', 'claude, codex');
  expect(await json('config', 'get')).toMatchObject({
    allowExec: true,
    idleMinutes: 7.5,
    allowedApps: ['claude', 'codex'],
  });
  expect(await say('config', 'get', 'allowedapps')).toBe('claude,codex\n');
});

test('a key is shown once, works from the environment, and stops working when revoked', async () => {
  const { token, url } = await json('keys', 'add', 'ci');
  expect(url).toContain(token);
  expect(await say('keys', 'list')).not.toContain(token);
  const asKey = () => person.run(process.execPath, [CLI, 'status'], { env: { CHROME_RELAY_TOKEN: token } });
  succeeded(await asKey());
  await say('keys', 'revoke', 'ci');
  expect((await asKey()).stderr).toMatch(/^UNAUTHORIZED: /);
});

describe('logins', () => {
  test('a password comes from a pipe, never from an argument, and survives export and import', async () => {
    const password = ' pä,ss"word ';
    const refused = await person.cli('logins', 'add', 'a.test', 'ada', password);
    expect(refused.code).toBe(2);
    expect(refused.stderr).not.toContain(password);

    const input = `${password}\r\nJBSWY3DPEHPK3PXP\r\n`;
    succeeded(await person.run(process.execPath, [CLI, 'logins', 'add', 'https://a.test', 'ada', '--totp'], { input }));
    const [login] = await json('logins', 'list');
    expect(login).toMatchObject({ origin: 'https://a.test', username: 'ada', hasTotp: true });

    await say('logins', 'export', 'logins.csv');
    expect(statSync(join(person.cwd, 'logins.csv')).mode & 0o777).toBe(0o600);
    expect((await person.cli('logins', 'export', 'logins.csv')).stderr).toContain('already exists');
    await say('logins', 'remove', login.id);
    expect(await json('logins', 'import', 'logins.csv')).toMatchObject({ added: 1 });
    expect(await json('logins', 'reveal', (await json('logins', 'list'))[0].id)).toMatchObject({ password });
  });

  test('a password typed at the prompt is not shown', async () => {
    const typist = `
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
shown = b''
for cue, reply in [(b'User name: ', b'grace\\r'), (b'Password: ', b'hunter22\\r'), (b'Stored', b'')]:
    while cue not in shown: shown += os.read(terminal, 1000)
    os.write(terminal, reply)
os.wait()
print(shown.decode())`;
    const shown = succeeded(
      await person.run('python3', ['-c', typist, process.execPath, CLI, 'logins', 'add', 'https://b.test']),
    );
    expect(shown).toContain('grace');
    expect(shown).not.toContain('hunter22');
    const { id } = (await json('logins', 'list')).find(({ username }) => username === 'grace');
    expect(await say('logins', 'reveal', id)).toBe('hunter22\n');
  });
});

test('logs prints the end of the log, and follows it', async () => {
  expect(await json('logs', '--lines', '1')).toEqual([relay.log().trim().split('\n').at(-1)]);
  const follower = spawn(process.execPath, [CLI, 'logs', '--follow'], { env: relay.env });
  onTestFinished(() => void follower.kill());
  let printed = '';
  follower.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await once(follower.stdout, 'data');
  await say('keys', 'add', 'followed');
  await expect.poll(() => printed).toBe(relay.log());
});

test("the README's table of what the person types names real commands", async () => {
  const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
  const lines = [...readme.matchAll(/^\|.*`chrome-relay ([a-z ]+) ID`/gm)].map(([, words]) => words.split(' '));
  expect(lines).not.toEqual([]);
  for (const words of lines) expect((await person.cli(...words, 'zzzz')).stderr).toMatch(/^NOT_FOUND: /);
});
