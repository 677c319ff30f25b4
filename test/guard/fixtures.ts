import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, vi } from 'vitest';
import { Guard } from '../../relay/guard/guard.ts';
import { homeFromEnv } from '../../relay/protocol/home.ts';

export const SEED = 20_270_102;
/** Only ever compared with URLs: no test here listens or connects. */
export const PORT = 45_678;

export function subjectOf(id: string, profileId = 'work', agent = {}) {
  return { agent: { id, app: id.split(':')[0], ...agent }, profileId, profileName: `${profileId}@example.test` };
}

export const claude = subjectOf('claude:1');
export const codex = subjectOf('codex:2');

/** The code that a call fails with, or `ok`. */
export function outcomeOf(call) {
  try {
    call();
    return 'ok';
  } catch (error) {
    return error.code ?? error;
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  root: async ({}, use) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'guard-')));
    mkdirSync(join(root, 'home'));
    vi.stubEnv('HOME', join(root, 'home'));
    await use(root);
    vi.unstubAllEnvs();
    vi.useRealTimers();
    rmSync(root, { recursive: true, force: true });
  },
  home: ({ root }, use) =>
    use(homeFromEnv({ CHROME_RELAY_HOME: join(root, 'home/data'), CHROME_RELAY_PORT: `${PORT}` })),
  /** Starts another guard on the same data, as a restarted relay would. */
  start: async ({ home }, use) => {
    const guards = [];
    await use((dir = home.dir) => {
      guards.unshift(new Guard({ ...home, dir }));
      return guards[0];
    });
    for (const guard of guards) await guard.close();
  },
  guard: ({ start }, use) => use(start()),
});

/** Returns a function that lets minutes pass. */
export function fakeClock() {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  return (minutes: number) => vi.advanceTimersByTime(minutes * 60_000);
}
