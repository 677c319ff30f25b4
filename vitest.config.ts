import { defineConfig } from 'vitest/config';
import { bundlePageScript, SCRIPT_SUFFIX } from './build/page-scripts.ts';
import { define } from './build/sources.ts';

export default defineConfig({
  define,
  plugins: [
    {
      name: 'page-scripts',
      enforce: 'pre',
      async load(id) {
        if (!SCRIPT_SUFFIX.test(id)) return undefined;
        return `export default ${JSON.stringify(await bundlePageScript(id.replace(SCRIPT_SUFFIX, '')))};`;
      },
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
