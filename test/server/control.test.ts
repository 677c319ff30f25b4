import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { dial } from '../../relay/client/dial.ts';
import { type ControlMethod, controlMethods } from '../../relay/protocol/control.ts';
import { visibleTo } from '../../relay/server/state-feed.ts';
import { Actor, type ActorOptions, startAgent } from '../support/actor.ts';
import { startPerson } from '../support/person.ts';
import { startRelay } from '../support/relay.ts';

const relay = await startRelay();
const [person, agent] = await Promise.all([startPerson(relay), startAgent(relay, { session: 'one', terminal: true })]);
afterAll(async () => {
  await Promise.all([person.dispose(), agent.dispose()]);
  await relay.dispose();
});

async function actor(options: ActorOptions) {
  const started = await new Actor().start(relay, options);
  onTestFinished(() => started.dispose());
  return started;
}

/** Sends lines after a true handshake, and returns the first answer. */
async function say(hello: object, line: string) {
  const { socket, proof } = await dial(relay.home);
  socket.write(`${JSON.stringify({ proof, pid: process.pid, ...hello })}\n${line}\n`);
  const [answer] = await once(socket, 'data');
  socket.destroy();
  return JSON.parse(answer);
}

test("an agent's shell is refused every method that is the person's, even on a terminal", async () => {
  expect(await person.call('whoami')).toEqual({ kind: 'person' });
  expect(await agent.call('whoami')).toEqual({ kind: 'agent', agent: 'claude:one' });
  const methods = Object.keys(controlMethods) as ControlMethod[];
  for (const method of methods.filter((name) => controlMethods[name].audience === 'person')) {
    await expect(agent.call(method), method).rejects.toThrow(/^NOT_ALLOWED: Only the person.*menu-bar/);
  }
  await expect(agent.call('credentials', { audience: 'me' })).rejects.toThrow('NOT_ALLOWED');
});

test.each<[string, ActorOptions]>([
  ['a script with no terminal', {}],
  ['a script that says it is the app', { terminal: true, connect: { as: 'app' } }],
  ["an agent's shell that says it is the app", { env: relay.agentEnv(), connect: { as: 'app' } }],
  ['an MCP server on a terminal', { terminal: true, connect: { agentApp: 'codex' } }],
  [
    "an agent's child that dropped its markers",
    {
      terminal: true,
      env: relay.agentEnv(),
      runtime: ['sh', '-c', 'env -u CLAUDECODE "$@"; true', '-', process.execPath],
    },
  ],
])('%s is not the person', async (_who, options) => {
  await expect((await actor(options)).call('resume')).rejects.toThrow('Only the person');
});

test("the app is the person even from an agent's shell, but not its executable run as Node", async () => {
  const runtime = [join(relay.folder('package'), 'chrome-relay')];
  copyFileSync(process.execPath, runtime[0]);
  const app = await actor({ runtime, env: relay.agentEnv(), connect: { as: 'app' } });
  expect(await app.call('whoami')).toEqual({ kind: 'person' });
  const command = await actor({ runtime, env: { ...relay.env, ELECTRON_RUN_AS_NODE: '1' }, connect: { as: 'app' } });
  expect(await command.call('whoami')).toEqual({ kind: 'other' });
});

test("stating the person's pid does not make one the person", async () => {
  const answer = await say({ pid: person.pid }, '{"id":1,"method":"resume"}');
  expect(answer).toMatchObject({ id: 1, error: { code: 'NOT_ALLOWED' } });
});

test('CHROME_RELAY_TOKEN makes a terminal act as that key', async () => {
  const { token } = await person.call('keys.add', { name: 'ci' });
  const shell = await actor({ terminal: true, env: { ...relay.env, CHROME_RELAY_TOKEN: `${token}\n` } });
  expect(await shell.call('whoami')).toEqual({ kind: 'agent', agent: 'key:ci' });
  await expect(shell.call('resume')).rejects.toThrow('CHROME_RELAY_TOKEN');
});

test('a client without the control secret gets nothing done', async () => {
  const { socket } = await dial(relay.home);
  socket.write(`${JSON.stringify({ proof: '0'.repeat(64), pid: process.pid })}\n{"id":1,"method":"pause"}\n`);
  expect(JSON.parse(await text(socket))).toMatchObject({ id: null, error: { code: 'UNAUTHORIZED' } });
  expect(await person.call('status')).toMatchObject({ paused: false });
});

test.each([
  ['not json', 'BAD_REQUEST'],
  ['null', 'BAD_REQUEST'],
  ['{"id":1,"method":"constructor"}', 'NOT_FOUND'],
  ['{"id":1,"method":"pause","params":{"agent":7}}', 'BAD_REQUEST'],
])('the line %s gets %s', async (line, code) => {
  expect(await say({}, line)).toMatchObject({ error: { code } });
});

test('a line past the limit gets TOO_LARGE', async () => {
  const { socket, proof } = await dial(relay.home);
  socket.write(`${JSON.stringify({ proof, pid: process.pid })}\n`);
  socket.write(Buffer.alloc(2 ** 26 + 1, 'x'));
  expect(JSON.parse(await text(socket))).toMatchObject({ error: { code: 'TOO_LARGE' } });
});

test('a pause outlasts kill -9, and only the person ends it', async () => {
  await agent.call('pause');
  await relay.kill();
  await relay.start();
  expect(await person.call('status')).toMatchObject({ paused: true });
  await person.call('resume');
  expect(await agent.call('status')).toMatchObject({ paused: false });
});

test('a watcher is pushed each change, and an agent is named by the start of its id', async () => {
  await person.call('watch');
  const [[state]] = await Promise.all([once(person, 'state'), agent.call('pause', { agent: 'claude:one' })]);
  expect(state.pausedAgents).toEqual(['claude:one']);
  await person.call('pause', { agent: 'claude:other' });
  await expect(person.call('resume', { agent: 'claude:o' })).rejects.toThrow(/^AMBIGUOUS.*claude:one, claude:other/);
  await expect(person.call('pause', { agent: 'cluade' })).rejects.toThrow('NOT_FOUND');
  await person.call('resume', { agent: 'oth' });
  expect((await person.call('status')).pausedAgents).toEqual(['claude:one']);
});

test('an agent reads only its own audit entries, and an unknown program none', async () => {
  const time = new Date().toISOString();
  const entry = (id) => JSON.stringify({ time, agent: { id, app: 'claude' }, action: 'click', outcome: 'ok' });
  mkdirSync(join(relay.home.dir, 'audit'), { recursive: true });
  writeFileSync(
    join(relay.home.dir, 'audit', `${time.slice(0, 10)}.jsonl`),
    `${entry('claude:one')}\n${entry('claude:two')}\n`,
  );
  const authors = async (who, query = {}) =>
    (await who.call('audit.query', query)).entries.map(({ agent }) => agent.id);
  expect(await authors(person)).toEqual(['claude:two', 'claude:one']);
  expect(await authors(agent)).toEqual(['claude:one']);
  expect(await authors(agent, { agent: 'claude:two' })).toEqual([]);
  await expect(authors(await actor({}))).rejects.toThrow('NOT_ALLOWED');
});

test("an agent is shown every request but no other agent's tabs, and a confined key only its profile", async () => {
  const busy = (id, profile) => ({
    id,
    profile,
    tabs: [{ url: 'https://bank.test/' }],
    lastAction: { host: 'bank.test' },
  });
  const state = {
    ...(await person.call('status')),
    profiles: [
      { id: 'p1', name: 'work' },
      { id: 'p2', name: 'try' },
    ],
    agents: [busy('claude:one', 'work'), busy('codex:two', 'work')],
    requests: [{ agent: 'codex:two', profile: 'work' }],
  };
  expect(visibleTo({ kind: 'person' }, state)).toEqual(state);
  expect(visibleTo({ kind: 'agent', agent: 'claude:one' }, state)).toMatchObject({
    agents: [state.agents[0], { id: 'codex:two', tabs: [], lastAction: null }],
    requests: state.requests,
  });
  expect(JSON.stringify(visibleTo({ kind: 'other' }, state))).not.toContain('bank.test');
  expect(JSON.stringify(visibleTo({ kind: 'agent', agent: 'key:try', confinedTo: 'p2' }, state))).not.toContain('work');
});

test('the name of an app with no session is refused, as a pause under it would hold nobody', async () => {
  await expect(person.call('pause', { agent: 'cursor' })).rejects.toThrow(/^NOT_FOUND: No Cursor session/);
  await expect(person.call('sites.allowAll', { agent: 'cursor', minutes: 5 })).rejects.toThrow('NOT_FOUND');
  await person.call('pause', { agent: 'gemini' });
  expect((await person.call('status')).pausedAgents).toContain('gemini');
});
