import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const WEBSOCKET = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};

/** A request with exactly these headers. An upgrade that succeeds has status 101. */
export function ask(url: string, headers = {}, body?: string | Buffer) {
  return new Promise<{ status?: number; code?: string; body?: object }>((resolve, reject) => {
    request(url, { method: body ? 'POST' : 'GET', headers, agent: false })
      .on('upgrade', (_response, socket) => {
        socket.destroy();
        resolve({ status: 101 });
      })
      .on('response', async (response: IncomingMessage) => {
        const json = JSON.parse(await text(response));
        resolve({ status: response.statusCode, code: json.error?.code, body: json });
      })
      .on('error', reject)
      .end(body);
  });
}

/** Sends bytes, hangs up, and returns whatever came back. */
export async function exchange(port: number, bytes: string | Uint8Array): Promise<string> {
  let answer = '';
  const socket = connect(port, '127.0.0.1').end(bytes);
  socket.on('data', (chunk) => {
    answer += chunk;
  });
  await new Promise((resolve) => socket.on('error', resolve).on('close', resolve));
  return answer;
}

/** A server of the test's own, closed when the test ends. */
export async function listen(onConnection?: (socket: Socket) => void, port = 0) {
  const server = createServer(onConnection).listen(port, '127.0.0.1');
  server.on('connection', (socket) => socket.on('error', () => socket.destroy()));
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(server, { port: (server.address() as AddressInfo).port });
}
