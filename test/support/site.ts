import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { eventually } from './processes.ts';

export interface Visit {
  host: string;
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingMessage['headers'];
  body: Buffer;
}

/** A web server that answers for every `*.test` name, and records what reached it. */
export class Site {
  port = 0;
  visits: Visit[] = [];
  #pages = 0;
  readonly #handlersByPath = new Map<string, (visit: Visit, response: ServerResponse) => unknown>();
  readonly server = createServer(async (request, response) => {
    const {
      hostname: host,
      pathname: path,
      searchParams: query,
    } = new URL(request.url, `http://${request.headers.host}`);
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    const visit = { host, path, query, method: request.method, headers: request.headers, body };
    if (path !== '/favicon.ico') this.visits.push(visit);
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.setHeader('cache-control', 'no-store');
    const handler = this.#handlersByPath.get(path);
    const html = handler ? await handler(visit, response) : `<title>${host}</title><h1>${host}${path}</h1>`;
    if (typeof html === 'string') response.end(`<!doctype html>${html}`);
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = this.server.address().port;
    return this;
  }

  url(path = '/', host = 'app.test') {
    return `http://${host}:${this.port}${path}`;
  }

  /** A handler returns HTML, or ends the response itself. */
  route(path: string, handler: (visit: Visit, response: ServerResponse) => unknown, host?: string) {
    this.#handlersByPath.set(path, handler);
    return this.url(path, host);
  }

  /** Serves this HTML at a new address, and returns that. */
  page(html: string, host?: string) {
    return this.route(`/page-${++this.#pages}`, () => html, host);
  }

  redirect(to: string, host?: string) {
    return this.route(
      `/page-${++this.#pages}`,
      (_, response) => void response.writeHead(302, { location: to }).end(),
      host,
    );
  }

  /** An address that answers only once `open` is called, by which a test sets a page going without touching it. */
  gate(path: string, html = '') {
    let open: () => void;
    const opened = new Promise((resolve) => {
      open = () => resolve(html);
    });
    this.route(path, () => opened);
    return { open };
  }

  visitsTo(path: string) {
    return this.visits.filter((visit) => visit.path === path);
  }

  untilVisited(path: string) {
    return eventually(() => this.visitsTo(path).length > 0);
  }

  async dispose() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }
}
