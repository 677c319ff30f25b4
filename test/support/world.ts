import { test as base, expect } from 'vitest';
import { Stage, type StageOptions } from './stage.ts';

/**
 * A `test` whose file shares one stage. Each test gets agents of its own, and leaves nobody paused or waiting.
 * `agent` and `other` have `cdp()`, `playwright()`, `puppeteer()`, `agentBrowser(…)`, `cli(…)` and `call(…)`.
 */
export function worldWith({ causesFaults, ...options }: StageOptions & { causesFaults?: RegExp } = {}) {
  const newAgent = async ({ stage }, use) => {
    const agent = await stage.startAgent();
    await use(agent);
    await agent.dispose();
    await stage.person.call('kill', { agent: agent.id }).catch((error) => {
      if (error.code !== 'NOT_FOUND') throw error;
    });
    await stage.person.call('resume');
  };
  return base.extend({
    stage: [
      // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
      async ({}, use) => {
        const stage = new Stage();
        try {
          await use(await stage.start(options));
          // The relay logs its own bugs and goes on, so a test can pass in spite of one.
          const faults = stage.relay.log().match(/(Fault in|Unhandled:) .*/g) ?? [];
          expect(faults.find((fault) => !causesFaults?.test(fault))).toBeUndefined();
        } finally {
          await stage.dispose();
        }
      },
      { scope: 'file' },
    ],
    desktop: ({ stage }, use) => use(stage.desktop),
    relay: ({ stage }, use) => use(stage.relay),
    person: ({ stage }, use) => use(stage.person),
    chrome: ({ stage }, use) => use(stage.chrome),
    site: ({ stage }, use) => {
      stage.site.visits = [];
      return use(stage.site);
    },
    agent: newAgent,
    other: newAgent,
    /** The person works in another window. The test fails if focus, the front tab or the set of windows changes. */
    undisturbed: async ({ desktop, chrome }, use) => {
      const editor = await desktop.openEditor();
      const [focus, fronted, windows] = [await desktop.watchFocus(), await chrome.watchTabs(), await desktop.windows()];
      await use(editor);
      const seen = { focus: [...focus.changes], fronted: await fronted(), windows: await desktop.windows() };
      await focus.stop();
      await editor.close();
      expect(seen).toEqual({ focus: [], fronted: [], windows });
    },
  });
}

export const test = worldWith();
