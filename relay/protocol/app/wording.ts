import { appName } from '../apps.ts';
import type { AgentId } from '../identity.ts';
import type { RequestState } from '../state.ts';

/** Control characters, and the marks that would let a text reorder what stands around it. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu;

/** Text from an agent or a page, as one harmless line. */
export function oneLine(text: string): string {
  return text.replace(UNPRINTABLE, ' ').trim();
}

/** Shortens from the front: a host is owned, and a path named, by its end. */
export function keepEnd(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `…${characters.slice(1 - length).join('')}` : text;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function agentName(id: AgentId): string {
  const [app = id, ...rest] = id.split(':');
  if (app !== 'key') return appName(app);
  return id === 'key:me' ? 'Your terminal' : `Key “${rest.join(':')}”`;
}

export function folderName(path: string): string {
  return path.split('/').findLast(Boolean) ?? path;
}

const NEED_BY_WALL: Record<string, string> = {
  password: 'needs you to sign in to',
  passkey: 'needs your passkey for',
  code: 'needs a one-time code for',
  sso: 'needs you to sign in to',
  captcha: 'needs you to pass a CAPTCHA on',
};

/** What stands between the agent's name and the host, path or question. */
export function requestVerb({ kind, access, wall, secret, host }: RequestState): string {
  switch (kind) {
    case 'site':
      return access === 'read' ? 'wants to read' : 'wants to read and act on';
    case 'file':
      return 'wants to use the file';
    case 'sign-in':
      return NEED_BY_WALL[wall ?? ''] ?? 'needs you to sign in to';
    case 'question':
      return secret && host ? 'asks for a code to enter on' : 'has a question';
  }
}
