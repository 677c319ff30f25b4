import { execFileSync } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import { Site } from './site.ts';

const REQUEST = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -keyout - -out -';
const pem = execFileSync('openssl', REQUEST.split(' '), { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
const publicKey = new X509Certificate(pem).publicKey.export({ type: 'spki', format: 'der' });

/** Makes Chrome accept this run's certificate for any host: `worldWith({ chrome: { flags: TLS_FLAGS } })`. */
export const TLS_FLAGS = [
  `--ignore-certificate-errors-spki-list=${createHash('sha256').update(publicKey).digest('base64')}`,
];

export async function serveTls(listener: RequestListener) {
  const server = createServer({ key: pem, cert: pem }, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port: server.address().port as number, close };
}

/** The fixture site over HTTPS. */
export class SecureSite extends Site {
  #close!: () => Promise<unknown>;

  override async start() {
    const { port, close } = await serveTls((request, response) => this.server.emit('request', request, response));
    this.port = port;
    this.#close = close;
    return this;
  }

  override url(path?: string, host?: string) {
    return super.url(path, host).replace('http:', 'https:');
  }

  override async dispose() {
    await this.#close();
  }
}
