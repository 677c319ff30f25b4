import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { connectionErrors } from '../protocol/errors/connection.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import { createRoutes, errorResponse, SERVICE_NAME } from './routes.ts';
import type { Services } from './services.ts';
import { createUpgradeListener, refuseSocket } from './upgrades.ts';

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
  const errorHandler = () => errorResponse(serverErrors.malformedHttp());
  server.on('request', getRequestListener(createRoutes(services).fetch, { errorHandler }));
  server.on('upgrade', createUpgradeListener(services));
  server.on('clientError', (_error, socket) => refuseSocket(socket, serverErrors.malformedHttp()));
  server.on('error', (error) => services.log.coded(error, 'the listener'));
}

function isRelay(port: number): Promise<boolean> {
  return fetch(`http://127.0.0.1:${port}/health`, { redirect: 'error', signal: AbortSignal.timeout(5000) })
    .then((response) => response.json())
    .then(
      (health) => health?.service === SERVICE_NAME,
      () => false,
    );
}
