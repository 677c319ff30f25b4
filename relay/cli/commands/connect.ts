import { join } from 'node:path';
import { agentBrowserLine, newSessionName } from '../../install/agent-line.ts';
import type { Home } from '../../protocol/home.ts';
import { command, done, PROFILE_OPTION } from '../command.ts';
import { paragraphs, table } from '../terminal.ts';
import { localTime } from '../time.ts';

interface McpBundle {
  serveMcp(options: { home: Home; agentApp?: string; profile?: string }): Promise<void>;
}

export const connectCommands = {
  url: command({
    summary: 'Print the DevTools URL. It holds a secret',
    args: ['profile?'],
    options: {
      ...PROFILE_OPTION,
      session: { value: 'NAME', help: 'Keep tabs under this name, from one connection to the next' },
      line: { help: 'Print a ready agent-browser command, with a session of its own' },
    },
    async run({ profile, session, line }, relay) {
      const credentials = await relay.call('credentials', { profile, session });
      if (!line) return done(credentials.url, credentials);
      const text = agentBrowserLine(credentials.url, newSessionName());
      return done(text, { ...credentials, line: text });
    },
  }),

  session: command({
    summary: "Print a new name for agent-browser's --session",
    async run() {
      const name = newSessionName();
      return done(name, { name });
    },
  }),

  token: command({
    summary: 'Print the bearer token for HTTP and the DevTools socket',
    args: ['profile?'],
    options: PROFILE_OPTION,
    async run({ profile }, relay) {
      const credentials = await relay.call('credentials', { profile });
      return done(credentials.token, credentials);
    },
  }),

  mcp: command({
    summary: 'Serve the tools over MCP on standard input and output',
    options: { agent: { value: 'APP', help: 'The app that runs this server, such as codex' }, ...PROFILE_OPTION },
    async run({ agent, profile }, { home }) {
      const { serveMcp }: McpBundle = require(join(__dirname, 'mcp.cjs'));
      await serveMcp({ home, agentApp: agent, profile });
    },
  }),

  'keys add': command({
    summary: 'Make a key for a script or another machine, and print it once',
    args: ['name'],
    options: { profile: { value: 'PROFILE', help: 'The only profile that it reaches' } },
    async run({ name, profile }, relay) {
      const key = await relay.call('keys.add', { name, profile });
      const rows = [
        ['URL', key.url],
        ['Token', key.token],
      ];
      const line = agentBrowserLine(key.url, newSessionName());
      return done(paragraphs(table(rows), line, 'This is the only time that the key is shown.'), key);
    },
  }),

  'keys list': command({
    summary: 'List the keys',
    async run(_input, relay) {
      const keys = await relay.call('keys.list', {});
      const rows = keys.map((key) => [key.name, key.profile ?? 'every profile', `made ${localTime(key.createdAt)}`]);
      return done(table(rows) || 'There are no keys.', keys);
    },
  }),

  'keys revoke': command({
    summary: 'Revoke a key',
    args: ['name'],
    async run({ name }, relay) {
      await relay.call('keys.revoke', { name });
      return done(`Revoked ${name}.`);
    },
  }),
};
