import { type Context, Hono } from 'hono';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { RouteEnv } from './routes.ts';
import type { Services } from './services.ts';

/** Whatever the `Content-Type`, since `curl -d` calls JSON a form. */
async function bodyOf({ req }: Context<RouteEnv>): Promise<object> {
  const body: unknown = await req.json().catch((error) => {
    if (!(error instanceof SyntaxError)) throw error;
  });
  if (typeof body !== 'object' || body === null || Array.isArray(body)) throw toolErrors.badJson();
  return body;
}

function originOf(context: Context<RouteEnv>) {
  return { caller: context.get('caller'), signal: context.req.raw.signal };
}

export function toolRoutes({ browsing: { tools } }: Services): Hono<RouteEnv> {
  const app = new Hono<RouteEnv>();
  for (const name of ['fetch', 'extract']) {
    app.post(`/${name}`, async (context) => {
      const { data } = await tools.call(name, await bodyOf(context), originOf(context));
      return Response.json(data);
    });
  }
  app.post('/exec', async (context) => Response.json(await tools.exec(await bodyOf(context), originOf(context))));
  return app;
}
