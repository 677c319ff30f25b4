import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { CONTROL_PATH, httpHead } from '../protocol/control-wire.ts';
import { grounds } from '../protocol/errors/callers.ts';
import { HTTP_STATUS_BY_CODE, type RelayError } from '../protocol/errors/relay-error.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import { LIMITS } from '../protocol/limits.ts';
import { authenticate, EXTENSION_ORIGIN, screen } from './admission.ts';
import { acceptControl } from './control/handshake.ts';
import type { Services } from './services.ts';

/** One message of the extension holds the results of several agents, and a result past their limit fails alone. */
const MAX_EXTENSION_MESSAGE_BYTES = 4 * LIMITS.messageBytes;

type Upgrade = (request: IncomingMessage, head: Buffer) => void | Promise<void>;

/** Answers a socket that no route has taken, and closes it. */
export function refuseSocket(socket: Duplex, error: RelayError): void {
  const status = HTTP_STATUS_BY_CODE[error.code];
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'content-type: application/json',
    `content-length: ${Buffer.byteLength(body)}`,
    'connection: close',
  ];
  socket.end(httpHead(head) + body, () => socket.destroy());
}

export function createUpgradeListener(services: Services) {
  const { browsing, callers, log } = services;

  function webSockets(name: string, maxPayload: number) {
    const server = new WebSocketServer({ noServer: true, clientTracking: false, perMessageDeflate: false, maxPayload });
    server.on('wsClientError', (_error, socket) => refuseSocket(socket, serverErrors.needsWebSocket()));
    return (request: IncomingMessage, head: Buffer, use: (webSocket: WebSocket) => void | Promise<void>) =>
      server.handleUpgrade(request, request.socket, head, async (webSocket) => {
        webSocket.on('error', (error) => log.write(`Closed a ${name} socket: ${error.message}`));
        try {
          await use(webSocket);
        } catch (error) {
          const { code, message } = log.coded(error, name);
          log.write(`Closed a ${name} socket: ${message}`);
          webSocket.close(1011, code);
        }
      });
  }
  const openDevTools = webSockets('DevTools', LIMITS.messageBytes);
  const openExtension = webSockets('browser', MAX_EXTENSION_MESSAGE_BYTES);

  const upgradesByPath: Record<string, Upgrade> = {
    [CONTROL_PATH]: (request) => acceptControl(services, request),
    async '/cdp'(request, head) {
      const caller = await authenticate(services, request);
      openDevTools(request, head, (webSocket) => browsing.serveDevTools(webSocket, request.socket, caller));
    },
    async '/extension'(request, head) {
      await callers.admitExtension(request.socket);
      if (request.headers.origin !== EXTENSION_ORIGIN) throw grounds.notChrome().error;
      openExtension(request, head, (webSocket) => browsing.acceptExtension(webSocket));
    },
  };

  return async (request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> => {
    // Node takes its own listener off an upgraded socket, and a reset would then be an uncaught error.
    socket.on('error', () => socket.destroy());
    try {
      const address = screen(services, request);
      const upgrade = upgradesByPath[address.pathname.replace(/(?<=.)\/$/, '')];
      if (!upgrade) throw serverErrors.noSuchRoute();
      await upgrade(request, head);
    } catch (error) {
      refuseSocket(socket, log.coded(error, 'an upgrade'));
    }
  };
}
