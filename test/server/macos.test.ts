import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { psTable } from '../../relay/guard/callers/ps-table.ts';
import { findAgent, isChrome, isMenuBarApp } from '../../relay/guard/callers/recognise.ts';
import { homeFromEnv } from '../../relay/protocol/home.ts';
import { EXTENSION_ID } from '../../relay/protocol/pairing.ts';
import { DedicatedBrowsers } from '../../relay/server/dedicated/browsers.ts';
import { startOwnProfile } from '../../relay/server/start-profile.ts';

// What Linux cannot show with real parts: Apple's `ps`, `open`, and a folder that macOS closes.
vi.mock('node:child_process', () => ({ execFile: vi.fn(), spawn: vi.fn() }));
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  return { ...fs, readdir: vi.fn(fs.readdir) };
});

const folder = mkdtempSync(join(tmpdir(), 'chrome-relay-'));
const chrome = join(folder, 'Applications/Google Chrome.app');
vi.stubEnv('HOME', folder);
vi.stubEnv('CHROME_RELAY_BROWSER', chrome);
const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
write('Applications/Google Chrome.app/Contents/MacOS/Google Chrome', '');

afterEach(() => {
  execFile.mockReset();
  readdir.mockReset();
});
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, text: string) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text, { mode: 0o755 });
}

/** A process and its ancestors as Apple's `ps` lists them: `comm` is the whole first argument, and `??` is no terminal. */
function lineageOf(...processes) {
  const rows = [...processes, { argv: ['/sbin/launchd'] }].reverse();
  execFile.mockImplementation((_tool, args, _options, done) => {
    const lines = rows.map(({ argv, env = [], tty = '??' }, parent) => {
      const command = [...argv, ...(args[0] === '-ww' ? [] : env)].join(' ');
      const columns = args.includes('comm=') ? `${String(parent).padStart(5)} ${tty.padEnd(8)} ${argv[0]}` : command;
      return `${String(parent + 1).padStart(5)} ${columns}\n`;
    });
    done(null, lines.join(''));
  });
  return psTable.lineageOf(rows.length);
}

test("Chrome's helper and the app are known by their paths, spaces and all", async () => {
  const helpers = '/Applications/Google Chrome.app/Contents/Frameworks/Google Chrome Framework.framework/Helpers';
  const argv = [`${helpers}/Google Chrome Helper.app/Contents/MacOS/Google Chrome Helper`, '--type=utility'];
  const [helper] = await lineageOf({ argv });
  expect(helper).toMatchObject({ args: argv, hasTerminal: false });
  expect(isChrome(helper)).toBe(true);
  const [app] = await lineageOf({ argv: ['/Applications/Chrome Relay.app/Contents/MacOS/Chrome Relay'] });
  expect(isMenuBarApp(app)).toBe(true);
});

test("an agent is found above Apple's own programs, which show no environment", async () => {
  const node = '/Users/ada/Library/Application Support/fnm/node-versions/v22.12.0/installation/bin/node';
  const lineage = await lineageOf(
    { argv: ['curl'] },
    { argv: ['/bin/zsh', '-c', 'curl'] },
    { argv: [node, '/opt/homebrew/bin/gemini'], env: ['TMPDIR=/var/folders/ab/T/', 'SHELL=/bin/zsh'], tty: 'ttys001' },
  );
  expect(lineage[2]).toMatchObject({ env: { TMPDIR: '/var/folders/ab/T/' }, hasTerminal: true });
  expect(findAgent(lineage)).toMatchObject({ app: 'gemini', appPid: lineage[2].pid });
});

test("a folder that starts with an app's name does not make its programs that app", async () => {
  expect(findAgent(await lineageOf({ argv: ['/Users/ada/claude experiments/scraper'] }))).toBeUndefined();
});

const profile = { id: '0b5c9f0e-3a41-4c7e-9d2f-6e8a1b7c4d30', name: 'Work', email: null };
const openAnswers = (error) => execFile.mockImplementation((_tool, _args, _options, done) => done(error));

test('a profile is started through open, and what open complains of is the error', async () => {
  const storage = `Library/Application Support/Google/Chrome/Profile 2/Local Extension Settings/${EXTENSION_ID}`;
  write(`${storage}/000003.log`, profile.id);
  openAnswers(null);
  await startOwnProfile(profile);
  expect(execFile.mock.lastCall.slice(0, 2)).toEqual([
    '/usr/bin/open',
    ['-g', '-n', '-a', chrome, '--args', '--profile-directory=Profile 2', '--no-startup-window'],
  ]);
  openAnswers(Object.assign(new Error('Command failed'), { stderr: 'The application cannot be opened\n' }));
  await expect(startOwnProfile(profile)).rejects.toThrow(/PROFILE_OFFLINE.*: The application cannot be opened\./);
});

test("where Chrome's folder is closed, the email picks the profile, and without one the error says so", async () => {
  readdir.mockRejectedValue(Object.assign(new Error('Operation not permitted'), { code: 'EPERM' }));
  openAnswers(null);
  await startOwnProfile({ ...profile, email: 'ada@example.com' });
  expect(execFile.mock.lastCall[1]).toContain('--profile-email=ada@example.com');
  await expect(startOwnProfile(profile)).rejects.toThrow("may not read Chrome's folder");
});

test('a dedicated browser does not start with the relay, as it does on Linux', () => {
  const browsers = [{ name: 'try', headless: false, stopped: false }];
  write('.chrome-relay/browsers.json', JSON.stringify({ version: 1, browsers }));
  const dedicated = new DedicatedBrowsers(homeFromEnv({}));
  const revive = vi.spyOn(dedicated, 'revive').mockResolvedValue();
  dedicated.restore();
  expect(revive).not.toHaveBeenCalled();
  platform.mockReturnValueOnce('linux');
  dedicated.restore();
  expect(revive).toHaveBeenCalledWith('try');
});
