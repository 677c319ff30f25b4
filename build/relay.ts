import { type BuildOptions, build } from 'esbuild';
import { cliChunks } from './cli-chunks.ts';
import { pageScripts } from './page-scripts.ts';
import { DIST, define, ROOT } from './sources.ts';

export const forNode = {
  absWorkingDir: ROOT,
  outdir: DIST,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  external: ['@napi-rs/keyring', 'bufferutil', 'utf-8-validate'],
  // Its main file requires its parts in a way that no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  define,
} satisfies BuildOptions;

/** Each entry is a file of its own, so that a quick command loads only `cli.cjs`. */
export async function buildRelay(): Promise<void> {
  await Promise.all([
    build({
      ...forNode,
      entryPoints: { cli: 'relay/cli/main.ts' },
      minify: true,
      // A real import() would start Node's ES module loader.
      supported: { 'dynamic-import': false },
      plugins: [cliChunks],
    }),
    build({
      ...forNode,
      entryPoints: { server: 'relay/server/main.ts', mcp: 'relay/mcp/main.ts', install: 'relay/install/index.ts' },
      plugins: [pageScripts],
    }),
  ]);
}
