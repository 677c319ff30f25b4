import { shellWord } from '../protocol/shell.ts';

/** A name for one agent's work. agent-browser puts it in a socket's path, so it is short and plain. */
export function newSessionName(): string {
  return `relay-${crypto.randomUUID().slice(0, 8)}`;
}

/**
 * The flags that every agent-browser command needs. Without `--session` two agents share one daemon and one tab,
 * without `--pin-tab` a lost tab is silently replaced, and without `--cdp` it may launch a Chrome of its own.
 * Both arguments are shell words already.
 */
export function agentBrowserPrefix(urlWord: string, sessionWord: string): string {
  return `agent-browser --session ${sessionWord} --pin-tab --cdp ${urlWord}`;
}

/** A line to paste into any shell. Unless `url` names a session, `close` also closes the tab. */
export function agentBrowserLine(url: string, session: string, command = ['open', 'https://example.com/']): string {
  return [agentBrowserPrefix(shellWord(url), shellWord(session)), ...command.map(shellWord)].join(' ');
}
