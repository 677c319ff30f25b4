import { test as base, expect } from 'vitest';
import { ELECTRON, NO_ELECTRON } from './app.ts';
import { AppStage } from './app-stage.ts';

if (!ELECTRON) console.warn(`The app's tests are skipped: ${NO_ELECTRON}.`);

/** A `test` whose file shares one stage with the app in it. A test fails if a view logs an error. */
export const test = base
  .extend({
    stage: [
      // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
      async ({}, use) => {
        const stage = new AppStage();
        try {
          await use(await stage.start());
        } finally {
          await stage.dispose();
        }
      },
      { scope: 'file' },
    ],
    app: async ({ stage }, use) => {
      const { app } = stage;
      await use(app);
      await stage.reset();
      expect(app.errors.splice(0)).toEqual([]);
    },
    person: ({ stage }, use) => use(stage.person),
    agent: async ({ stage }, use) => {
      const agent = await stage.startAgentIn('shop');
      await use(agent);
      await agent.dispose();
    },
  })
  .skipIf(!ELECTRON);

export const button = (scope, name: string | RegExp) => scope.getByRole('button', { name, exact: true });

/** Waits for the text to show. */
export const sees = (scope, text: string | RegExp) =>
  expect.poll(async () => (await scope.allInnerTexts()).join('\n').replace(/\s+/g, ' ')).toMatch(text);
