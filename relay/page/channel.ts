import { COMMANDS_KEY, type PageMessage, REOPENED_EVENT } from './messages.ts';

export type Tell = (message: PageMessage) => void;

/** What the units of one script share. */
export interface Channel {
  tell: Tell;
  sealed: boolean;
}

const { stringify } = JSON;

/**
 * Starts a script, once per world. It runs again whenever the relay attaches anew, and then only takes up the new
 * binding. The binding is taken off `window`, where the page would come across it.
 */
export function startOnce(bindingName: string, start: (channel: Channel) => object): void {
  const world = globalThis as unknown as Record<string | symbol, unknown>;
  const key = Symbol.for(COMMANDS_KEY);
  const running = world[key] as { rebind(): void } | undefined;
  if (running) {
    running.rebind();
    return;
  }
  let binding: ((json: string) => void) | undefined;
  const rebind = () => {
    binding = (world[bindingName] as typeof binding) ?? binding;
    delete world[bindingName];
  };
  rebind();
  const channel: Channel = {
    sealed: false,
    tell(message) {
      rebind();
      binding?.(stringify(message));
    },
  };
  const seal = (sealed: boolean) => {
    channel.sealed = sealed;
  };
  Object.defineProperty(world, key, { value: Object.freeze({ ...start(channel), seal, rebind }) });
}

/** Opening a document removes every listener on it and on its window. This has both scripts add theirs again. */
export function tellOfReopening(): void {
  performance.dispatchEvent(new Event(REOPENED_EVENT));
}
