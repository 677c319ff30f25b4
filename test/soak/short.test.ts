import { expect } from 'vitest';
import { test } from '../support/world.ts';
import { soak } from './soak.ts';

test('agents work on unharmed while relay, worker and clients are killed', async ({ stage }) => {
  const { faults, kills, clicks } = await soak(stage, { agents: 6, seconds: 20, seed: 1, meanGapSeconds: 2 });
  expect(faults).toEqual([]);
  expect(Math.min(kills.relay, kills.worker, kills.client, clicks)).toBeGreaterThan(0);
});
