import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from '../support/relay.ts';

/** The stateless revision, and the older handshake. */
export const REVISIONS = { '2026-07-28': { pin: '2026-07-28' }, handshake: 'legacy' } as const;

/** The official client, on a server that is started as a host would start it. */
export async function connectMcp(command: { args: string[]; env: object; cwd?: string }, mode = REVISIONS.handshake) {
  const client = new Client({ name: 'tests', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: process.execPath, ...command }));
  const usage = { calls: 0, bytes: 0 };
  return Object.assign(client, {
    usage,
    /** The result's text. An error result is thrown. */
    async use(name: string, input = {}, _meta?: object) {
      const { content, isError } = await client.callTool({ name, arguments: input, _meta });
      const text = content.map((part) => part.text ?? '').join('');
      usage.calls++;
      usage.bytes += Buffer.byteLength(text);
      if (isError) throw new Error(text);
      return text;
    },
  });
}

export function connectOurMcp({ env, cwd }, mode?) {
  return connectMcp({ args: [CLI, 'mcp', '--agent', 'claude'], env, cwd }, mode);
}

export function toolsOf(agent) {
  const call = (name: string, input = {}) => agent.call('tools.call', { name, input });
  return Object.assign(async (name: string, input = {}) => (await call(name, input)).text, {
    call,
    data: async (name: string, input = {}) => (await call(name, input)).data,
  });
}

/** The ref of the first control in a result that has this name. */
export function refOf(result: string, name: string): string {
  const ref = new RegExp(`\\[(e\\d+) \\S+ "${name}"`).exec(result)?.[1];
  if (!ref) throw new Error(`No "${name}" in:\n${result}`);
  return ref;
}
