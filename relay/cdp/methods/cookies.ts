import type { Protocol } from 'devtools-protocol';
import type { AgentSession } from '../../agents/session.ts';
import type { CdpSession } from '../../agents/tab.ts';
import { devToolsErrors } from '../../protocol/errors/devtools.ts';
import { hostOf } from '../../protocol/rules.ts';
import { type Call, each, guarded, list, type Routes, refuse, text, viaOf } from '../route.ts';

type Cookie = Protocol.Network.Cookie;
type Place = Pick<Protocol.Network.CookieParam, 'name' | 'url' | 'domain'>;

/** The cookies that each session has set itself, as `name domain`. Only those may it replace in full or delete. */
const madeBySession = new WeakMap<AgentSession, Set<string>>();

const bare = (domain: string) => domain.replace(/^\./, '').toLowerCase();
const keyOf = (name: string, domain: string) => `${name} ${bare(domain)}`;

/** Setting such a cookie deletes it. A negative time means the end of the session. */
const hasExpired = ({ expires = -1 }: { expires?: number }) => expires >= 0 && expires * 1000 <= Date.now();

function isSentTo({ domain }: Cookie, host: string | undefined): boolean {
  return host === domain || (domain.startsWith('.') && `.${host}`.endsWith(domain));
}

/** Cookies are reached through a tab, so a session without one borrows one. */
async function withTab<Result>(call: Call<unknown>, use: (session: CdpSession) => Promise<Result>): Promise<Result> {
  const own = [...call.agent.tabs].find(({ seal }) => !seal);
  const tab = own ?? (await call.agent.openPopup());
  try {
    return await use(tab.root);
  } finally {
    if (!own) await tab.close();
  }
}

/** What `document.cookie` would give in the agent's own pages. An HttpOnly cookie is left out whole. */
async function readable(call: Call<unknown>, urls?: string[]): Promise<{ cookies: Cookie[] }> {
  const tabs = [...call.agent.tabs].filter(({ isWithheld }) => !isWithheld);
  const hosts = tabs.flatMap(({ frames }) => frames.all().flatMap(({ open, site }) => (open && hostOf(site)) || []));
  const root = tabs[0]?.root;
  if (!root || hosts.length === 0) return { cookies: [] };
  const { cookies } = urls ? await root.own('Network.getCookies', { urls }) : await root.own('Network.getAllCookies');
  return { cookies: cookies.filter((cookie) => !cookie.httpOnly && hosts.some((host) => isSentTo(cookie, host))) };
}

/** Checks the grant for each cookie's host, and that none of the person's protected cookies is in the way. */
async function change(
  call: Call<unknown>,
  places: Place[],
  isDeleting: boolean,
  perform: (session: CdpSession) => Promise<unknown>,
) {
  const { agent } = call;
  const made = madeBySession.get(agent) ?? new Set();
  madeBySession.set(agent, made);
  const page = call.client.tab?.frames.main.site;
  const domains = places.map(({ url, domain }) =>
    domain ? bare(text(domain, 'domain')) : hostOf(text(url ?? page, 'url')),
  );
  for (const domain of domains) {
    if (!domain) throw devToolsErrors.badParam('url', 'an http or https URL');
    await agent.admission.check({
      ...viaOf(call),
      name: 'cookies',
      access: 'act',
      destination: `https://${domain}/`,
      waits: false,
    });
  }
  await withTab(call, async (session) => {
    const { cookies } = await session.own('Network.getAllCookies');
    const keys = places.map(({ name }, index) => keyOf(name, domains[index] ?? ''));
    const touched = cookies.filter((cookie) =>
      places.some(
        ({ name }, index) =>
          name === cookie.name && (bare(cookie.domain) === domains[index] || isSentTo(cookie, domains[index])),
      ),
    );
    const persons = touched.find(
      ({ name, domain, httpOnly }) => (httpOnly || isDeleting) && !made.has(keyOf(name, domain)),
    );
    if (persons) throw devToolsErrors.foreignCookie(persons.name);
    await perform(session);
    if (!isDeleting) for (const key of keys) made.add(key);
  });
}

const reading = { name: 'cookies', access: 'none' } as const;

async function setAll(call: Call<{ cookies: Protocol.Network.CookieParam[] }>): Promise<undefined> {
  const cookies = list(call.params.cookies, 'cookies');
  await change(call, cookies, cookies.some(hasExpired), (session) => session.own('Network.setCookies', { cookies }));
}

export const cookieMethods = {
  'Network.getCookies': guarded(reading, (call) => {
    const frames = call.client.tab?.frames.all().filter(({ open }) => open) ?? [];
    return readable(call, call.params.urls ?? frames.map(({ url }) => url));
  }),
  'Network.getAllCookies': guarded(reading, (call) => readable(call)),
  'Storage.getCookies': guarded(reading, (call) => readable(call)),
  'Network.setCookies': guarded(reading, setAll),
  'Storage.setCookies': guarded(reading, setAll),
  'Network.setCookie': guarded(reading, async (call) => {
    await change(call, [call.params], hasExpired(call.params), (session) =>
      session.own('Network.setCookie', call.params),
    );
    return { success: true };
  }),
  'Network.deleteCookies': guarded(reading, (call) =>
    change(call, [call.params], true, (session) => session.own('Network.deleteCookies', call.params)),
  ),
  'Network.clearBrowserCookies': refuse('It would sign the person out of every site.'),
  'Storage.clearCookies': refuse('It would sign the person out of every site.'),
  'Page.deleteCookie': refuse('Use Network.deleteCookies.'),
  ...each(
    'Storage',
    ['clearDataForOrigin', 'clearDataForStorageKey'],
    refuse('It would sign the person out of that site.'),
  ),
} satisfies Routes;
