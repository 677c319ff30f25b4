// The far side of an Actor: a real process, which the relay judges as it would any other.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { RelayClient } from '../../relay/client/relay-client.ts';
import { homeFromEnv } from '../../relay/protocol/home.ts';

const { ACTOR_SOCKET = '', ACTOR_OPTIONS = '{}' } = process.env;
const home = homeFromEnv();
const test = connect(ACTOR_SOCKET);
const tell = (message: object) => test.write(`${JSON.stringify(message)}\n`);
const children = new Set<ReturnType<typeof spawn>>();
const abortsById = new Map<number, AbortController>();
let connecting: Promise<RelayClient | undefined> = Promise.resolve(undefined);

/** One connection, made anew after the relay restarts. */
function client(): Promise<RelayClient> {
  const next = connecting.then(async (last) => {
    if (last && !last.closed) return last;
    const fresh = await RelayClient.connect(home, JSON.parse(ACTOR_OPTIONS));
    for (const event of ['state', 'notice', 'close'] as const) fresh.on(event, (data) => tell({ event, data }));
    return fresh;
  });
  connecting = next.catch(() => undefined);
  return next;
}

const operations = {
  call: async ({ method, params }, signal) => (await client()).call(method, params, { signal }),

  async run({ command, args, env, cwd, input, terminal = true }) {
    const child = spawn(command, args, { env: { ...process.env, ...env }, cwd, detached: !terminal });
    children.add(child);
    child.stdin.on('error', () => child.stdin.destroy()).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    children.delete(child);
    return { stdout, stderr, code };
  },

  async forward() {
    const server = createServer({ noDelay: true }, (near) => {
      const far = connect({ host: '127.0.0.1', port: home.port, noDelay: true });
      pipeline(near, far, near, () => far.destroy());
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return (server.address() as AddressInfo).port;
  },

  cancel: async ({ id }) => abortsById.get(id)?.abort(),
};

tell({ event: 'pid', data: process.pid });
createInterface(test)
  .on('line', (line) => {
    const { id, operation, input } = JSON.parse(line);
    const abort = new AbortController();
    abortsById.set(id, abort);
    operations[operation](input, abort.signal)
      .then(
        (result) => tell({ id, result }),
        ({ code, message }) => tell({ id, error: { code, message } }),
      )
      .finally(() => abortsById.delete(id));
  })
  .on('error', () => test.destroy());
test.on('close', () => {
  for (const child of children) child.kill();
  process.exit();
});
