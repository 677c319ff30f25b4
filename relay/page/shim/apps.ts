import type { Channel } from '../channel.ts';

const WEB_SCHEME = /^(https?|about|blob|data|javascript|file|chrome[a-z-]*):/i;

/** Any other scheme starts an app, behind a native prompt. */
export function startsAnApp(url: string): boolean {
  return !WEB_SCHEME.test(url);
}

export function refuseApp(channel: Channel, url: string): undefined {
  channel.tell({ kind: 'refused', what: `opening a ${url.slice(0, url.indexOf(':') + 1)} link in another app` });
}
