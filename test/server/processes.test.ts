import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { Peer } from '../../relay/guard/callers/peer.ts';
import { procTable } from '../../relay/guard/callers/proc-table.ts';
import { psTable } from '../../relay/guard/callers/ps-table.ts';
import { findAgent, isChrome, isMenuBarApp } from '../../relay/guard/callers/recognise.ts';
import { APPS } from '../../relay/protocol/apps.ts';
import { Actor } from '../support/actor.ts';
import { prepareRelay } from '../support/relay.ts';
import { listen } from './sockets.ts';

const scratch = await prepareRelay();
const terminal = await new Actor().start(scratch, { terminal: true });
afterAll(async () => {
  await terminal.dispose();
  await scratch.dispose();
});

const dial = (port) => `require('net').connect(${port}, '127.0.0.1')`;
const tables = Object.entries({ 'lsof and ps': psTable, ...(process.platform === 'linux' && { '/proc': procTable }) });

describe.each(tables)('through %s', (_name, table) => {
  async function accept(start: (port: number) => unknown) {
    const server = await listen();
    const running = start(server.port);
    const [socket] = await once(server, 'connection');
    onTestFinished(async () => {
      socket.destroy();
      await running;
    });
    return { socket, peer: new Peer(table, socket) };
  }

  test('a connection leads to its process, session, project and temporary folder', async () => {
    const [cwd, TMPDIR] = [scratch.folder('my prøject (2)'), scratch.folder('temp files')];
    const env = { ...scratch.agentEnv('codex', 'thread-1'), TMPDIR, API_KEY: 'none of our business' };
    const pids: unknown[] = [];
    const { socket, peer } = await accept((port) =>
      pids.push(spawn(process.execPath, ['-e', dial(port)], { env, cwd }).pid),
    );
    const lineage = await peer.lineage();
    expect(lineage.slice(0, 2).map(({ pid }) => pid)).toEqual([...pids, process.pid]);
    expect(lineage[0].env).toEqual({ CODEX_THREAD_ID: 'thread-1', TMPDIR });
    expect(findAgent(lineage)).toMatchObject({ app: 'codex', session: 'thread-1' });
    expect(await peer.folders()).toEqual({ cwd, tmp: TMPDIR });
    expect(await new Peer(table, socket, lineage[0].pid).ownsSocket()).toBe(true);
    expect(await new Peer(table, socket, terminal.pid).ownsSocket()).toBe(false);
    expect(await new Peer(table, socket, process.pid).ownsSocket()).toBe(false);
  });

  test("a process with no environment is known by its ancestor's marker", async () => {
    const env = scratch.agentEnv('claude', 'abc');
    const { peer } = await accept((port) =>
      terminal.run('/bin/sh', ['-c', `env -i "${process.execPath}" -e "${dial(port)}"; true`], { env }),
    );
    expect(findAgent(await peer.lineage())).toMatchObject({ app: 'claude', session: 'abc' });
  });

  test("an ancestor's executable names the app, and the project is where the app stands", async () => {
    const [gemini, cwd] = [join(scratch.folder('bin'), 'gemini'), scratch.folder('project')];
    const { peer } = await accept((port) => {
      const child = JSON.stringify([process.execPath, ['-e', dial(port)], { cwd: '/' }]);
      writeFileSync(gemini, `require('child_process').spawn(...${child})`);
      return terminal.run(process.execPath, [gemini], { cwd });
    });
    const sighting = findAgent(await peer.lineage());
    expect(sighting?.app).toBe('gemini');
    expect(await peer.folders(sighting?.appPid)).toMatchObject({ cwd });
  });

  test('a native executable names the app too', async () => {
    const codex = join(scratch.folder(`native-${_name.length}`), 'codex');
    copyFileSync('/bin/bash', codex);
    const { peer } = await accept((port) =>
      terminal.run(codex, ['-c', `"${process.execPath}" -e "${dial(port)}"; true`]),
    );
    expect(findAgent(await peer.lineage())?.app).toBe('codex');
  });

  test.each([true, false])('a terminal is seen (%s), and an argument is no marker', async (hasTerminal) => {
    const { peer } = await accept((port) =>
      terminal.run(process.execPath, ['-e', dial(port), 'CLAUDECODE=1'], { terminal: hasTerminal }),
    );
    const lineage = await peer.lineage();
    expect(lineage[0].hasTerminal).toBe(hasTerminal);
    expect(findAgent(lineage)).toBeUndefined();
  });

  test('a process that is gone is nobody', async () => {
    const child = spawn('/bin/sh', ['-c', 'true']);
    await once(child, 'exit');
    expect(await table.lineageOf(Number(child.pid))).toEqual([]);
    expect(await table.cwdOf(Number(child.pid))).toBeUndefined();
  });
});

const info = (program, env = {}, args = [program]) => ({ pid: 1, program, env, args, hasTerminal: false });

test.each(APPS)('$name is known by its marker', ({ key, sessionVariable }) => {
  const sighting = findAgent([info('curl'), info('zsh', { ...scratch.agentEnv(key, 's1') })]);
  expect(sighting).toEqual({ app: key, session: sessionVariable && 's1' });
});

test('Paseo stands for its inner agent, and --agent for a host that sets no marker', () => {
  const paseo = [info('node'), info('codex', { PASEO_AGENT_ID: 'p1' })];
  expect(findAgent([info('node', { PASEO_AGENT_ID: 'p1', CLAUDECODE: '1' })])).toEqual({ app: 'paseo', session: 'p1' });
  expect(findAgent(paseo, 'codex')).toEqual({ app: 'paseo', session: 'p1' });
  expect(findAgent([info('node'), info('zsh', { CURSOR_AGENT: '1' })], 'codex')).toEqual({ app: 'codex' });
});

test('Chrome and the app are told from their look-alikes', () => {
  const programs = ['chrome', 'chromium', 'Google Chrome Helper', 'Chromium Helper', 'chrome-relay', 'chromedriver'];
  expect(programs.filter((program) => isChrome(info(program)))).toEqual(programs.slice(0, 4));
  expect(isMenuBarApp(info('Chrome Relay', { CLAUDECODE: '1' }))).toBe(true);
  expect(isMenuBarApp(info('Electron', {}, ['Electron', '/src/dist/app']))).toBe(true);
  expect(isMenuBarApp(info('Electron', {}, ['Electron', 'script.js']))).toBe(false);
  expect(isMenuBarApp(info('Chrome Relay Helper'))).toBe(false);
  expect(isMenuBarApp(info('chrome-relay', { ELECTRON_RUN_AS_NODE: '1' }))).toBe(false);
});
