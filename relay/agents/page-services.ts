import type { Tab } from '../browser/tab.ts';
import type { Guard } from '../guard/guard.ts';
import { hostOf } from '../protocol/rules.ts';
import type { AgentSession } from './session.ts';
import { isWorking } from './states.ts';

/** What a session does for its pages' scripts: it keeps their clipboard, and learns their secrets. */
export class PageServices {
  readonly #session: AgentSession;
  #clipboard: Record<string, string> = {};

  constructor(session: AgentSession) {
    this.#session = session;
  }

  serve(tab: Tab): void {
    tab.on('message', (message, frame) => {
      const { supplied, guard } = this.#session;
      const clipboard = frame.open ? this.#clipboard : {};
      if (message.kind === 'copy' && frame.visible) this.#clipboard = message.items;
      else if (message.kind === 'paste') void tab.pages.watcher(frame, 'paste', clipboard);
      else if (message.kind === 'readClipboard') void tab.pages.shimWhenBack(frame, 'answer', message.ask, clipboard);
      else if (message.kind === 'secret') {
        const { value, replaces } = message;
        // A key that the agent adds to a secret must not make the secret itself forgotten.
        const isAgents = !tab.seal && (supplied.includes(value) || (replaces && supplied.justTyped(value.slice(-1))));
        const mayBeAgents = !tab.seal && isWorking(this.#session);
        if (!isAgents) learnSecret(guard, value, mayBeAgents ? undefined : replaces, frame.site);
      }
    });
  }
}

export function learnSecret({ redactor }: Guard, value: string, replaces: string | undefined, url: string): void {
  const scope = hostOf(url) ?? '';
  const isLonger = replaces !== undefined && value.startsWith(replaces);
  const sources = redactor.entries().filter((secret) => secret.value === replaces);
  if (isLonger && sources.length === 1 && sources[0]?.scope === scope) redactor.remove(replaces);
  redactor.add(value, scope);
}
