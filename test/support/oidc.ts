import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { Secret, TOTP } from 'otpauth';
import { ROOT } from '../../build/sources.ts';
import { SecureSite, serveTls } from './tls.ts';

export { TLS_FLAGS } from './tls.ts';

const CLIENT_LIBRARY = join(ROOT, 'node_modules/oidc-client-ts/dist/browser/oidc-client-ts.min.js');

const form = (fields: string, problem = '') => `<title>Sign in</title><p role="alert">${problem}</p>
  <form method="post">${fields}<button>Continue</button></form>`;
const PASSWORD_FIELDS = `<label>User <input name="user" autocomplete="username" autofocus></label>
  <label>Password <input name="password" type="password" autocomplete="current-password"></label>`;
const CODE_FIELD = '<label>Code <input name="code" autocomplete="one-time-code" autofocus></label>';

/**
 * A real OpenID Connect provider and an app that relies on it, both over HTTPS: Chrome needs `TLS_FLAGS`. The app's `/`
 * has the buttons `#popup` and `#redirect`, and its `/account` goes to the provider by itself. Both show "Signed in as
 * NAME" in `#who`. The provider's forms have the fields `user`, `password` and `code`, the first of each focused.
 */
export class Oidc {
  readonly user = { name: 'ada', password: `pw-${randomUUID()}`, totp: new Secret().base32 };
  readonly app = new SecureSite();
  /** The provider's origin. */
  issuer = '';
  /** The forms that the provider has served, and what was posted to it. */
  steps: ('password' | 'code')[] = [];
  posts: Record<string, string>[] = [];
  /** Added to each of the provider's forms. */
  markup = '';
  #provider!: Provider;
  #close!: () => Promise<unknown>;
  readonly #pastPassword = new Set<string>();

  constructor(readonly options: { totp?: boolean; appHost?: string; providerHost?: string } = {}) {}

  url(path = '/') {
    return this.app.url(path, this.options.appHost);
  }

  code() {
    return new TOTP({ secret: this.user.totp }).generate();
  }

  async start() {
    const { port, close } = await serveTls((request, response) =>
      request.url.startsWith('/interaction/')
        ? this.#interact(request, response).catch((error) => response.writeHead(400).end(error.message))
        : this.#provider.callback()(request, response),
    );
    this.#close = close;
    this.issuer = `https://${this.options.providerHost ?? 'id.test'}:${port}`;
    await this.app.start();
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    const redirect_uris = [this.url('/callback')];
    this.#provider = new Provider(this.issuer, {
      clients: [{ client_id: 'app', token_endpoint_auth_method: 'none', redirect_uris }],
      jwks: { keys: [key] },
      // Cookies ignore ports, so each provider has names of its own.
      cookies: { keys: [randomUUID()], names: { session: `session${port}` } },
      features: { devInteractions: { enabled: false } },
      ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
      clientBasedCORS: () => true,
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    });
    this.#serveApp();
    return this;
  }

  async dispose() {
    await Promise.all([this.#close(), this.app.dispose()]);
  }

  async #interact(request: IncomingMessage, response: ServerResponse) {
    const { uid, session } = await this.#provider.interactionDetails(request, response);
    const ask = (step: 'password' | 'code', problem?: string) => {
      this.steps.push(step);
      response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' });
      response.end(`<!doctype html>${form(step === 'code' ? CODE_FIELD : PASSWORD_FIELDS, problem)}${this.markup}`);
    };
    const step = this.#pastPassword.has(uid) ? 'code' : 'password';
    if (!session) {
      if (request.method !== 'POST') return ask(step);
      const posted = Object.fromEntries(new URLSearchParams(await text(request)));
      this.posts.push(posted);
      const isRight =
        step === 'code'
          ? new TOTP({ secret: this.user.totp }).validate({ token: posted.code ?? '' }) !== null
          : posted.user === this.user.name && posted.password === this.user.password;
      if (!isRight) return ask(step, 'That is wrong.');
      this.#pastPassword.add(uid);
      if (step === 'password' && this.options.totp) return ask('code');
    }
    const grant = new this.#provider.Grant({ accountId: this.user.name, clientId: 'app' });
    grant.addOIDCScope('openid');
    const result = { login: { accountId: this.user.name }, consent: { grantId: await grant.save() } };
    await this.#provider.interactionFinished(request, response, result);
  }

  #serveApp() {
    const settings = { authority: this.issuer, client_id: 'app', redirect_uri: this.url('/callback') };
    const page = (body: string, script: string) => () =>
      `<title>App</title><h1 id="who"></h1>${body}<script src="/oidc.js"></script><script type="module">
        const userStore = new oidc.WebStorageStateStore({ store: localStorage });
        const users = new oidc.UserManager({ ...${JSON.stringify(settings)}, userStore });
        const show = (user) => (who.textContent = user ? 'Signed in as ' + user.profile.sub : 'Signed out');
        const leave = () => users.signinRedirect({ state: location.pathname });
        ${script}
      </script>`;
    const buttons = '<button id="popup">Use a popup</button> <button id="redirect">Use this tab</button>';
    const onHome = `popup.onclick = () => users.signinPopup().then(show, (error) => (who.textContent = error.message));
      redirect.onclick = leave;
      show(await users.getUser());`;
    this.app.route('/', page(buttons, onHome));
    this.app.route('/account', page('', 'const user = await users.getUser(); user ? show(user) : leave();'));
    this.app.route(
      '/callback',
      page('', 'const user = await users.signinCallback(); if (user) location = user.state;'),
    );
    this.app.route('/oidc.js', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(CLIENT_LIBRARY));
    });
  }
}
