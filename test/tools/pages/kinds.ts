import type { Site } from '../../support/site.ts';

export type Page = string | Parameters<Site['route']>[1];

export function serve(site: Site, pages: Record<string, Page>): void {
  for (const [path, page] of Object.entries(pages)) site.route(path, typeof page === 'string' ? () => page : page);
}

export const html = (body: string, title = 'Fixture') => `<title>${title}</title>${body}`;

const PROSE = `<p>${'The quarterly figures are reviewed by the finance team, and signed off each month. '.repeat(4)}</p>`;
const shell = (script: string, inside = '') =>
  html(`<h1>Reports</h1>${PROSE}<div id="out">${inside}</div><script>${script}</script>`);

export function table(rows: number): string {
  const row = (n: number) =>
    `<tr><td>${n}<td>Customer ${n}<td>c${n}@example.com<td><a href="/customers/${n}">Open ${n}</a><td><button onclick="out.textContent='Editing ${n}'">Edit</button>`;
  const body = Array.from({ length: rows }, (_, index) => row(index + 1)).join('');
  return html(
    `<h1>Customers</h1><table><thead><tr><th>No.<th>Name<th>Email<th>Link<th>Action</thead>${body}</table><p id="out"></p><button>Export</button>`,
  );
}

export function answer(type: string, body: string | Buffer, delayMs = 0): Page {
  return (_, response) => setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), delayMs);
}

function stream(type: string, first: string): Page {
  return (_, response) => {
    response.writeHead(200, { 'content-type': type }).write(first);
    const beat = setInterval(() => response.write(': beat\n\n'), 1000);
    response.once('close', () => clearInterval(beat));
  };
}

/** Kinds of page that `fetch` must read in full. `otherSite` is the origin of the same pages on another site. */
export function kindsOfPage(otherSite: string): Record<string, { page: Page; expected: string[] }> {
  const load = (path: string) => `fetch('${path}').then((r) => r.text()).then((text) => out.textContent = text)`;
  return {
    article: {
      page: html(`<h1>Annual report</h1>${PROSE.repeat(40)}<p>The end.`),
      expected: ['Annual report', 'The end.'],
    },
    table: { page: table(2000), expected: ['Customer 1', 'c2000@example.com'] },
    api: { page: shell(load('/api/quick')), expected: ['Quick answer'] },
    'slow-api': { page: shell(load('/api/slow')), expected: ['Slow answer'] },
    'chained-api': {
      page: shell(
        `fetch('/api/quick').then((r) => r.text()).then(() => fetch('/api/quick?page=2')).then((r) => r.text()).then(() => ${load('/api/last')})`,
      ),
      expected: ['Last answer'],
    },
    'lazy-script': {
      page: html('<div id="out"></div><script type="module">import("/api/chunk.js")</script>'),
      expected: ['From a chunk'],
    },
    timer: { page: shell(`setTimeout(() => out.textContent = 'After a timer', 200)`), expected: ['After a timer'] },
    'long-timer': {
      page: shell(`setTimeout(() => out.textContent = 'After a spinner', 1200)`, 'Loading…'),
      expected: ['After a spinner'],
    },
    'in-steps': {
      page: shell(`let n = 0; (function next() { out.append(' Step ' + ++n); if (n < 4) setTimeout(next, 40) })()`),
      expected: ['Step 4'],
    },
    polling: {
      page: shell(`${load('/api/last')}; setInterval(() => fetch('/api/quick?t=' + Date.now()), 200)`),
      expected: ['Last answer'],
    },
    'event-stream': {
      page: shell(`new EventSource('/api/feed').onmessage = (event) => out.textContent = event.data`, 'Loading…'),
      expected: ['From a stream'],
    },
    'long-poll': { page: shell(`fetch('/api/poll'); ${load('/api/quick')}`), expected: ['Quick answer'] },
    'script-redirect': { page: html(`<script>location.replace('/kinds/api')</script>`), expected: ['Quick answer'] },
    'meta-redirect': {
      page: html('<meta http-equiv="refresh" content="0; url=/kinds/article">Moved'),
      expected: ['The end.'],
    },
    shadow: {
      page: html(
        '<x-card><template shadowrootmode="open"><h1>In the shadow</h1><slot></slot></template>In the slot</x-card>',
      ),
      expected: ['In the shadow', 'In the slot'],
    },
    frames: {
      page: html(`<h1>Outer text</h1><iframe src="${otherSite}/kinds/api"></iframe>`),
      expected: ['Outer text', 'Quick answer'],
    },
    json: {
      page: answer('application/json', '{"city":"서울","open":true}'),
      expected: ['{"city":"서울","open":true}'],
    },
    plain: { page: answer('text/plain; charset=utf-8', 'One\n  two <b>\n'), expected: ['One\n  two <b>'] },
    'shift-jis': {
      page: answer('text/html; charset=shift_jis', Buffer.from('3c703e93fa967b8cea', 'hex')),
      expected: ['日本語'],
    },
  };
}

/** Each kind at `/kinds/NAME`, with what those pages load. */
export function pagesOfEveryKind(otherSite: string): Record<string, Page> {
  return {
    ...Object.fromEntries(Object.entries(kindsOfPage(otherSite)).map(([name, { page }]) => [`/kinds/${name}`, page])),
    '/api/quick': answer('text/plain', 'Quick answer', 20),
    '/api/last': answer('text/plain', 'Last answer', 20),
    '/api/slow': answer('text/plain', 'Slow answer', 700),
    '/api/chunk.js': answer('text/javascript', `out.textContent = 'From a chunk'`, 20),
    '/api/feed': stream('text/event-stream', 'data: From a stream\n\n'),
    '/api/poll': () => undefined,
  };
}
