import type { Channel } from '../channel.ts';
import { type Launch, TETHER_EVENT } from '../messages.ts';

const MOST_WAIT_MS = 4000;

/**
 * A popup reaches its opener through the debugger, which a password manager's menu detaches while the person has the
 * tab. So whatever needs it waits until the relay, told by the content script, is back.
 */
export class Tether {
  readonly #waiting: (() => void)[] = [];
  #timer: number | undefined;

  constructor(private readonly channel: Channel) {}

  whenAttached(go: () => void): void {
    if (!this.#ask()) go();
    else this.#waiting.push(go);
  }

  readonly attached = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const go of this.#waiting.splice(0)) go();
  };

  /** The next document may use `opener` in its first script, and has one only if the debugger is there before it. */
  holdNavigations(launch: (launch: Launch) => void): void {
    let isReplaying = false;
    navigation.addEventListener('navigate', (event) => {
      const { destination, formData, navigationType, sourceElement } = event;
      const isOurs = isReplaying;
      isReplaying = false;
      const isPlain = ['push', 'replace'].includes(navigationType) && destination.url.startsWith('http');
      if (isOurs || !isPlain || destination.sameDocument || !event.cancelable || event.defaultPrevented) return;
      const entries = [...(formData ?? [])];
      const fields = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
      if (fields.length < entries.length || !this.#ask()) return;
      event.preventDefault();
      const enctype = sourceElement?.closest('form')?.getAttribute('enctype') ?? 'application/x-www-form-urlencoded';
      this.#waiting.push(() => {
        isReplaying = true;
        launch({ url: destination.url, post: formData ? { enctype, fields } : undefined });
      });
    });
  }

  /** False if no content script listens, which means that the person does not have the tab. */
  #ask(): boolean {
    if (!this.channel.sealed || performance.dispatchEvent(new Event(TETHER_EVENT, { cancelable: true }))) return false;
    this.#timer ??= window.setTimeout(this.attached, MOST_WAIT_MS);
    return true;
  }
}
