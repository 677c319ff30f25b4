import { setTimeout as delay } from 'node:timers/promises';
import type { Handlers } from './handlers.ts';

const IDLE_CHECK_MS = 250;

export const relayHandlers = {
  async whoami(_params, { visitor }) {
    const { kind, agent } = await visitor.standing();
    return { kind, agent };
  },
  status: async (_params, { feed, visitor }) => feed.stateFor(await visitor.standing()),
  watch: async (_params, { feed, visitor, connection }) => feed.watch(connection, await visitor.standing()),

  async shutdown({ whenIdle }, { browsing, exit, signal }) {
    // `working` lapses with time, which no event tells of.
    while (whenIdle && browsing.agentStates().some(({ working }) => working)) {
      await delay(IDLE_CHECK_MS, undefined, { signal });
    }
    // The answer goes out first.
    setImmediate(exit, 'asked to');
  },

  'browsers.start': ({ name, headless }, { browsers }) => browsers.start(name, headless),
  'browsers.stop': ({ name }, { browsers }) => browsers.stop(name),
} satisfies Partial<Handlers>;
