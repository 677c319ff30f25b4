import { type BuildOptions, build } from 'esbuild';
import { buildCommands } from './cli.ts';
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

/** Each entry is a file of its own, so that a quick command loads none of the large ones. */
const entryPoints = {
  cli: 'relay/cli/bin.ts',
  install: 'relay/install/index.ts',
  mcp: 'relay/mcp/main.ts',
  server: 'relay/server/main.ts',
};

export async function buildRelay(): Promise<void> {
  await Promise.all([buildCommands(forNode), build({ ...forNode, entryPoints, plugins: [pageScripts] })]);
}
