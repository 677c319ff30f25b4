import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { BUILD, VERSION } from '../protocol/build-info.ts';
import { connectionErrors } from '../protocol/errors/connection.ts';
import { HTTP_STATUS_BY_CODE } from '../protocol/errors/relay-error.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import { screen } from './admission.ts';
import type { Services } from './services.ts';
import { createUpgradeListener, refuseSocket } from './upgrades.ts';

const SERVICE_NAME = 'chrome-relay';

/** The port is also the lock: of two relays that start at once, only the one that gets it goes on. */
export async function takePort(port: number): Promise<Server> {
  const server = createServer({ noDelay: true, requireHostHeader: false }).listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    if (code === 'EPERM') throw connectionErrors.sandboxed();
    if (code !== 'EADDRINUSE') throw serverErrors.cannotListen(port, code);
    throw (await isRelay(port)) ? connectionErrors.alreadyRunning(port) : connectionErrors.portTaken(port);
  }
}

export function answerRequests(server: Server, services: Services): void {
  let routes: Promise<RequestListener> | undefined;
  server.on('request', async (request, response) => {
    try {
      if (screen(services, request).pathname === '/health') return sendJson(response, 200, health(services));
      // The routes bring in Node's fetch classes: megabytes that a relay with no HTTP caller never needs.
      routes ??= import('./routes.ts').then(({ createRoutes }) => createRoutes(services));
      (await routes)(request, response);
    } catch (thrown) {
      const error = services.log.coded(thrown, 'a request');
      sendJson(response, HTTP_STATUS_BY_CODE[error.code], { error });
    }
  });
  server.on('upgrade', createUpgradeListener(services));
  server.on('clientError', (_error, socket) => refuseSocket(socket, serverErrors.malformedHttp()));
  server.on('error', (error) => services.log.coded(error, 'the listener'));
}

function health({ browsing }: Services) {
  const browserConnected = browsing.profileStates().some(({ connected }) => connected);
  return { ok: true, browserConnected, service: SERVICE_NAME, version: VERSION, build: BUILD };
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function isRelay(port: number): Promise<boolean> {
  return fetch(`http://127.0.0.1:${port}/health`, { redirect: 'error', signal: AbortSignal.timeout(5000) })
    .then((response) => response.json())
    .then(
      (answer) => answer?.service === SERVICE_NAME,
      () => false,
    );
}
