import type { Plugin } from 'esbuild';
import { toolTable } from '../relay/cli/tool-table.ts';

/** Keeps zod, the tools' schemas and the installer out of the file that every command has to load. */
export const cliChunks: Plugin = {
  name: 'cli-chunks',
  setup(builder) {
    builder.onResolve({ filter: /\/install\/index\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './install.cjs', external: true } : undefined,
    );
    builder.onLoad({ filter: /\/cli\/tool-table\.ts$/ }, () => ({
      contents: `export const toolTable = JSON.parse(${JSON.stringify(JSON.stringify(toolTable))});`,
    }));
  },
};
