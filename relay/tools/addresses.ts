import { toolErrors } from '../protocol/errors/tools.ts';

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i;
/** Names that no public certificate covers. */
const LOCAL_HOST = /^([^.]+|[\d.]+|.*\.(localhost|local|test|internal))$/;

/** An address as people type it. Without a scheme it is HTTPS, or HTTP for a local host. */
export function toUrl(text: string, field = 'url'): string {
  const hasScheme = HAS_SCHEME.test(text);
  const bare = text.replace(/^\/\//, '');
  const url = /^[./]/.test(bare) ? null : URL.parse(hasScheme ? text : `https://${bare}`);
  if (!url || (!hasScheme && url.hostname.includes('%'))) throw toolErrors.badUrl(field, text);
  const isLocal = !hasScheme && LOCAL_HOST.test(url.hostname) && !/^[^/]*:443(\/|$)/.test(bare);
  return isLocal ? new URL(`http://${bare}`).href : url.href;
}
