import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTP_STATUS_BY_CODE, type RelayError } from '../protocol/errors/relay-error.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import type { Caller } from '../protocol/identity.ts';
import { addressOf, authenticate, devToolsUrl, tokenOf } from './admission.ts';
import type { Services } from './services.ts';
import { toolRoutes } from './tool-routes.ts';

const MAX_BODY_BYTES = 8 * 2 ** 20;
/** Playwright adds the slash, and keeps the path of the URL that it was given. */
const VERSION_PATHS = ['/json/version', '/json/version/', '/cdp/json/version', '/cdp/json/version/'];

/** Routes behind authentication read their caller with `context.get('caller')`, and throw coded errors. */
export interface RouteEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller };
}

function errorResponse(error: RelayError): Response {
  const headers = error.code === 'UNAUTHORIZED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ error }, { status: HTTP_STATUS_BY_CODE[error.code], headers });
}

/** Every route that needs a token. */
export function createRoutes(services: Services): RequestListener {
  const { browsing, log } = services;
  const app = new Hono<RouteEnv>();
  app.onError((error, context) => errorResponse(log.coded(error, context.req.path)));
  app.notFound(() => errorResponse(serverErrors.noSuchRoute()));
  app.use(async (context, next) => {
    context.set('caller', await authenticate(services, context.env.incoming));
    await next();
  });
  app.use(
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => errorResponse(serverErrors.bodyTooLarge(MAX_BODY_BYTES)) }),
  );

  app.on('GET', VERSION_PATHS, async (context) => {
    const address = addressOf(context.env.incoming);
    const { product, userAgent } = await browsing.version(context.get('caller'));
    const query = Object.fromEntries(address.searchParams);
    return context.json({
      Browser: product,
      'Protocol-Version': '1.3',
      'User-Agent': userAgent,
      webSocketDebuggerUrl: devToolsUrl(address.host, { ...query, token: tokenOf(context.env.incoming) }),
    });
  });
  app.get('/cdp', () => errorResponse(serverErrors.needsWebSocket()));
  app.route('/', toolRoutes(services));
  return getRequestListener(app.fetch, { errorHandler: () => errorResponse(serverErrors.malformedHttp()) });
}
