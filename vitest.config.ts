import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { bundlePageScript, SCRIPT_SUFFIX } from './build/page-scripts.ts';
import { define } from './build/sources.ts';

/** These mostly wait, on a deadline or on npm, so they start first and the others run beside them. */
const SLOW = /hard-pages\/(idle|load)|install\/package/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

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
    sequence: { sequencer: SlowFirst },
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
