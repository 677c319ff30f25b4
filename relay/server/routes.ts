import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { BUILD, VERSION } from '../protocol/build-info.ts';
import { HTTP_STATUS_BY_CODE, type RelayError } from '../protocol/errors/relay-error.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import type { Caller } from '../protocol/identity.ts';
import { authenticate, devToolsUrl, screen, tokenOf } from './admission.ts';
import type { Services } from './services.ts';

export const SERVICE_NAME = 'chrome-relay';

const MAX_BODY_BYTES = 8 * 2 ** 20;
/** Playwright adds the slash, and keeps the path of the URL that it was given. */
const VERSION_PATHS = ['/json/version', '/json/version/', '/cdp/json/version', '/cdp/json/version/'];

/** Routes behind authentication read their caller with `context.get('caller')`, and throw coded errors. */
export interface RouteEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller; address: URL };
}

export function errorResponse(error: RelayError): Response {
  const headers = error.code === 'UNAUTHORIZED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ error }, { status: HTTP_STATUS_BY_CODE[error.code], headers });
}

export function createRoutes(services: Services): Hono<RouteEnv> {
  const { browsing, log } = services;
  const app = new Hono<RouteEnv>();
  app.onError((error, context) => errorResponse(log.coded(error, context.req.path)));
  app.notFound(() => errorResponse(serverErrors.noSuchRoute()));
  app.use((context, next) => {
    context.set('address', screen(services, context.env.incoming));
    return next();
  });

  app.get('/health', (context) => {
    const browserConnected = browsing.profileStates().some(({ connected }) => connected);
    return context.json({ ok: true, browserConnected, service: SERVICE_NAME, version: VERSION, build: BUILD });
  });

  app.use(async (context, next) => {
    context.set('caller', await authenticate(services, context.env.incoming, context.get('address')));
    await next();
  });
  app.use(
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => errorResponse(serverErrors.bodyTooLarge(MAX_BODY_BYTES)) }),
  );

  app.on('GET', VERSION_PATHS, async (context) => {
    const { caller, address } = context.var;
    const { product, userAgent } = await browsing.version(caller);
    const query = Object.fromEntries(address.searchParams);
    return context.json({
      Browser: product,
      'Protocol-Version': '1.3',
      'User-Agent': userAgent,
      webSocketDebuggerUrl: devToolsUrl(address.host, { ...query, token: tokenOf(context.env.incoming, address) }),
    });
  });
  app.get('/cdp', () => errorResponse(serverErrors.needsWebSocket()));
  return app;
}
