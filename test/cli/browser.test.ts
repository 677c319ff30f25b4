import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { skillText } from '../../relay/install/hosts/skill.ts';
import { shellWord } from '../../relay/protocol/shell.ts';
import { succeeded } from '../install/machine.ts';
import { eventually } from '../support/processes.ts';
import { CLI, freePort } from '../support/relay.ts';
import { test } from '../support/world.ts';
import { clientEnv } from './agent-shell.ts';
import { startSshd } from './sshd.ts';

const shellOf = (actor, relay) => async (line: string) =>
  succeeded(await actor.run('sh', ['-c', line], { env: clientEnv(relay) })).trim();
const urlsOfTabs = async (stage) => (await stage.status()).agents.flatMap(({ tabs }) => tabs.map(({ url }) => url));

/** The request that a running command raises. If the command ends first, what it said is the failure. */
async function requestOf(stage, running) {
  const raised = eventually(async () => (await stage.status()).requests[0]);
  const first = await Promise.race([raised, running]);
  expect(first.id, first.stderr ?? first.stdout).toBeDefined();
  return first;
}

describe('the skill', () => {
  const linesOf = (program: string) => skillText('').match(new RegExp(`^${program} .*`, 'gm'));

  // Gemini CLI has no session id, so to the relay two of its agents look the same.
  test.for(['claude', 'gemini'])(
    'two %s agents that follow it get separate tabs, and leave none',
    async (app, { stage, relay, site }) => {
      const [open, snapshot, close] = linesOf('agent-browser');
      const followers = await Promise.all(
        ['first', 'second'].map(async (marker) => {
          const shell = shellOf(await stage.startAgent({ app }), relay);
          const name = await shell('chrome-relay session');
          const page = site.page(`<button>${marker}</button>`);
          return {
            marker,
            follow: (line) => shell(line.replaceAll('NAME', name).replace('https://app.example.com/', page)),
          };
        }),
      );
      try {
        for (const { follow } of followers) await follow(open);
        for (const { follow, marker } of followers) expect(await follow(snapshot)).toContain(`button "${marker}"`);
        expect((await urlsOfTabs(stage)).filter((url) => url !== 'about:blank')).toHaveLength(2);
      } finally {
        for (const { follow } of followers) await follow(close);
      }
      await expect.poll(() => urlsOfTabs(stage)).toEqual([]);
    },
  );

  test('its tool commands do a task', async ({ stage, agent, relay, site }) => {
    site.route('/report', () => '<h1>Three invoices</h1>');
    site.route('/', () => '<a href="/new">New invoice</a>');
    site.route(
      '/new',
      () =>
        '<form action="/saved"><label>Customer <input name="c"></label><label><input type="checkbox" name="p">Paid</label><button>Save</button></form>',
    );
    const printed = [];
    for (const line of linesOf('chrome-relay')) {
      printed.push(await shellOf(agent, relay)(line.replace('https://app.example.com/', site.url())));
    }
    expect(printed[0]).toContain('Three invoices');
    expect(site.visitsTo('/saved').map(({ query }) => String(query))).toEqual(['c=Ada&p=on']);
    const picture = printed.at(-2).split('\n').at(-1);
    expect(picture.startsWith(agent.env.TMPDIR)).toBe(true);
    expect(statSync(picture).size).toBeGreaterThan(1000);
    await expect.poll(() => urlsOfTabs(stage)).toEqual([]);
  });
});

test('the person approves from the terminal while the agent waits', async ({ stage, agent, person, site }) => {
  const url = site.page('<p>Behind a grant</p>', 'asks.test');
  const fetching = agent.cli('fetch', url, '--json');
  await requestOf(stage, fetching);
  const listed = succeeded(await person.cli('requests'));
  expect(listed).toMatch(/Claude Code in .*wants to read asks\.test\n +chrome-relay approve /);
  const id = listed.trim().split(' ').at(-1);

  expect((await agent.cli('wait', id, '--timeout', '0')).stderr).toMatch(/^APPROVAL_PENDING: /);
  expect((await agent.cli('approve', id)).stderr).toMatch(/^NOT_ALLOWED: /);
  const waiting = agent.cli('wait', id);
  succeeded(await person.cli('approve', id, '--read-only'));
  expect(succeeded(await waiting)).toContain('approved');
  expect(JSON.parse(succeeded(await fetching))).toMatchObject({ status: 200, content: 'Behind a grant' });

  const audited = (...filter) =>
    person.cli('audit', '--host', 'asks.test', '--agent', agent.id, ...filter).then(succeeded);
  await expect.poll(() => audited('--since', '2h')).toContain(url);
  expect(await audited('--until', 'yesterday')).toBe('There are no such entries.\n');
});

test('a one-time code is taken from a pipe, and refused as an argument', async ({ stage, agent, person, site }) => {
  succeeded(
    await agent.cli(
      'navigate',
      site.page('<form action="/code"><label>Code <input name="c"></label><button>Go</button></form>'),
    ),
  );
  const asking = agent.cli('ask_user', 'Which code?', 'Code');
  const { id } = await requestOf(stage, asking);
  expect((await person.cli('answer', id, '481516')).stderr).toMatch(/^BAD_REQUEST: This answer is secret/);
  succeeded(await person.run(process.execPath, [CLI, 'answer', id], { input: '481516\n' }));
  expect(succeeded(await asking)).not.toContain('481516');
  succeeded(await agent.cli('click', 'Go'));
  expect(site.visitsTo('/code')[0].query.get('c')).toBe('481516');
});

test('the person takes a sign-in from the terminal, and hands it back', async ({ stage, agent, person, site }) => {
  const wall = site.page('<form><input name="user"><input type="password"><button>Sign in</button></form>', 'two.test');
  const guarded = (_visit, response) => void response.writeHead(302, { location: wall }).end();
  const opening = agent.cli('navigate', site.route('/inbox', guarded, 'two.test'));
  await requestOf(stage, opening);
  const offered = async () =>
    succeeded(await person.cli('requests'))
      .trim()
      .split(' ')
      .slice(-2);
  const isSealed = async () => (await stage.status()).agents.flatMap(({ tabs }) => tabs).some(({ sealed }) => sealed);

  const [take, id] = await offered();
  expect(take).toBe('take');
  succeeded(await person.cli(take, id));
  await expect.poll(isSealed).toBe(true);
  expect(await offered()).toEqual(['done', id]);
  site.route('/inbox', () => 'Signed in');
  succeeded(await person.cli('done', id));
  await expect.poll(isSealed).toBe(false);
  expect(succeeded(await opening)).toContain('Signed in');
});

test("escapes in a page and in an agent's folder name stay text", async ({ stage, relay, person, site }) => {
  const escapes = '\x1b]0;owned\x07\x9b2J';
  const agent = await stage.startAgent({ cwd: relay.folder(`project${escapes}\nWaiting for you`) });
  const url = site.page(
    `<body><script>document.title = document.body.textContent = ${JSON.stringify(`x${escapes}`)}</script>`,
  );
  const printed = [
    await agent.cli('navigate', url),
    await agent.cli('get_page_text'),
    await person.cli('status'),
    await person.cli('status', '--json'),
  ];
  for (const text of printed.map(succeeded)) {
    expect(text).toContain('owned');
    expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}|^Waiting for you/mu);
  }
  expect(printed[2].stdout).toContain('project\\u001b]0;owned\\u0007\\u009b2J\\u000aWaiting for you');
  succeeded(await person.cli('kill', agent.id));
  await expect.poll(() => urlsOfTabs(stage)).toEqual([]);
});

test('a large result reaches a slow reader whole', async ({ agent, relay, site }) => {
  const url = site.page(`<pre>${'0123456789\n'.repeat(100_000)}</pre>`);
  expect(
    await shellOf(
      agent,
      relay,
    )(
      `chrome-relay fetch ${url} | python3 -c 'import sys; print(sum(1 for line in sys.stdin if line.startswith("0123456789")))'`,
    ),
  ).toBe('100000');
});

test('a profile is renamed, and then found by its new name', async ({ person }) => {
  const [{ name }] = JSON.parse(succeeded(await person.cli('profiles', '--json')));
  succeeded(await person.cli('profiles', 'rename', name, 'Work'));
  succeeded(await person.cli('profiles', 'default', 'work'));
  expect(succeeded(await person.cli('profiles'))).toMatch(/^Work +connected +default\n$/);
  expect(succeeded(await person.cli('url', 'WORK'))).toBe(succeeded(await person.cli('url')));
  expect((await person.cli('token', 'nobody')).stderr).toContain('Work');
});

test('an agent behind ssh -R works with a named key, and with nothing else', async ({
  stage,
  person,
  agent,
  relay,
  site,
}) => {
  const { sshArgs } = stage.own(await startSshd(relay.folder('remote')));
  const key = JSON.parse(succeeded(await person.cli('keys', 'add', 'devbox', '--json')));
  const remotePort = await freePort();
  const viaTunnel = (url: string) => shellWord(url.replace(`:${relay.port}/`, `:${remotePort}/`));
  const env = { ...clientEnv(relay), CHROME_RELAY_PORT: String(remotePort), CHROME_RELAY_TOKEN: key.token };
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  const remotely = (...lines: string[]) =>
    person.run('ssh', ['-R', `${remotePort}:127.0.0.1:${relay.port}`, ...sshArgs, 'sh -e'], {
      input: [...exports, ...lines].join('\n'),
    });

  const url = site.page('<button>Far away</button><input type="file" id="file">');
  const browser = `agent-browser --session far --pin-tab --cdp ${viaTunnel(key.url)}`;
  const post = `curl -s -H "Authorization: Bearer $CHROME_RELAY_TOKEN" --json '{"url":"${url}"}' ${viaTunnel(`${relay.origin}/fetch`)}`;
  const printed = succeeded(
    await remotely(
      `trap "${browser} close" EXIT`,
      `${browser} open ${url}`,
      `${browser} snapshot -i`,
      post,
      `chrome-relay navigate ${url}`,
    ),
  );
  expect(printed).toMatch(/button "Far away"[\s\S]*"content":"Far away[\s\S]*Far away/);
  await expect.poll(async () => succeeded(await person.cli('audit', '--agent', 'key:devbox'))).toContain(url);

  writeFileSync(join(relay.dir, 'local.txt'), 'local');
  expect((await remotely(`chrome-relay upload '#file' ${relay.dir}/local.txt`)).stderr).toMatch(/^NOT_ALLOWED: /m);
  const version = (token: string) =>
    `curl -s -H 'Authorization: Bearer ${token}' ${viaTunnel(`${relay.origin}/json/version`)}`;
  expect(succeeded(await remotely(version((await agent.call('credentials')).token)))).toContain('NOT_ALLOWED');
  succeeded(await person.cli('keys', 'revoke', 'devbox'));
  expect(succeeded(await remotely(version(key.token)))).toContain('UNAUTHORIZED');
});
