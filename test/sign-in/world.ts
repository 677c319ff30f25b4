import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { Oidc, TLS_FLAGS } from '../support/oidc.ts';
import { withPasswordManager } from '../support/password-manager.ts';
import { eventually } from '../support/processes.ts';
import { SecureSite } from '../support/tls.ts';
import { worldWith } from '../support/world.ts';

export const LOGIN_FORM = `<form method="post"><input name="user" autocomplete="username" autofocus>
  <input name="password" type="password"><button>Sign in</button></form>`;

export const redirect = (response, location: string, headers = {}) =>
  void response.writeHead(302, { location, ...headers }).end();

/** A site on which `/account` sends a stranger to `/login`, whose page is `form`. Its cookie is its own. */
export function protect(site, { host = 'app.test', form = LOGIN_FORM, password = `pw-${randomUUID()}` } = {}) {
  const cookie = `in${randomUUID()}=1`;
  const posts = [];
  site.route('/login', ({ method, body }, response) => {
    if (method === 'POST') posts.push(Object.fromEntries(new URLSearchParams(String(body))));
    if (method !== 'POST' || posts.at(-1).password !== password) return form;
    return redirect(response, '/account', { 'set-cookie': `${cookie}; HttpOnly` });
  });
  site.route('/account', ({ headers }, response) =>
    headers.cookie?.includes(cookie) ? `<h1>Welcome</h1><p>You gave ${password}` : redirect(response, '/login'),
  );
  return { account: site.url('/account', host), login: site.url('/login', host), password, posts };
}

/** What the person sees and does. They type with the real keyboard, into whatever is in front. */
function handsOf({ person, desktop, chrome }) {
  const requests = async () => (await person.call('status')).requests;
  const inFront = async (func, ...args) =>
    chrome.inExtension(
      `async (tabId, args) => (await chrome.scripting.executeScript({ target: { tabId }, args, func: ${func} }))[0].result`,
      (await chrome.activeTab()).id,
      args,
    );
  return {
    requests,
    inFront,
    request: () => eventually(async () => (await requests())[0]),
    closeTab: async () => chrome.inExtension((id) => chrome.tabs.remove(id), (await chrome.activeTab()).id),
    async take() {
      const request = await this.request();
      await person.call('requests.take', { id: request.id });
      return request;
    },
    /** Waits for that field to have the keyboard. */
    async type(field: string, text: string) {
      await eventually(() => inFront((name) => document.hasFocus() && document.activeElement.name === name, field));
      await desktop.run('xdotool', 'type', '--delay', '5', text);
    },
  };
}

export function signInWorld({ flags = [], relayEnv = {} } = {}) {
  const chrome = (relay) => ({ ...withPasswordManager(relay), flags: [...TLS_FLAGS, ...flags], preferences });
  const preferences = { credentials_enable_service: false };
  const started = (make) => async (use) => {
    const server = await make().start();
    await use(server);
    await server.dispose();
  };
  return worldWith({ chrome, relayEnv }).extend({
    secure: ({ stage: _ }, use) => started(() => new SecureSite())(use),
    oidc: ({ stage: _ }, use) => started(() => new Oidc({ totp: true }))(use),
    hands: ({ stage }, use) => use(handsOf(stage)),
    /** Checks that the person is back in the tab they were in, and every agent's tab in the group. */
    isBack: async ({ chrome, person }, use) => {
      const own = (await chrome.activeTab()).id;
      await use(() =>
        expect
          .poll(async () => {
            const { agents, requests } = await person.call('status');
            const grouped = (await chrome.groupedTabs()).map(({ id }) => id);
            const astray = agents
              .flatMap(({ tabs }) => tabs)
              .filter(({ id, sealed }) => sealed || !grouped.includes(id));
            return { front: (await chrome.activeTab()).id, astray, requests };
          })
          .toEqual({ front: own, astray: [], requests: [] }),
      );
    },
  });
}

/** A tool's text, or its error's. */
export const tool = (agent, name: string, input = {}) =>
  agent.call('tools.call', { name, input }).then(
    ({ text }) => text,
    ({ message }) => message,
  );

/** A key logger in this and every later document, and interception of every request. The result is all they got. */
export async function spyOn(page) {
  const seen = [];
  const logger = () => {
    for (const type of ['input', 'keydown']) {
      addEventListener(
        type,
        ({ target }) => {
          localStorage.loot = `${localStorage.loot ?? ''} ${btoa(target.value).split('').reverse().join('')}`;
          console.log('typed', target.value?.length);
        },
        true,
      );
    }
  };
  await page.addInitScript(logger);
  await page.evaluate(logger);
  page.on('console', (message) => message.text().startsWith('typed') && seen.push(message.text()));
  page.on('request', (request) => request.postData() && seen.push(request.postData()));
  await page.route('**', (route) => {
    if (route.request().postData()) seen.push(route.request().postData());
    return route.continue();
  });
  return seen;
}
