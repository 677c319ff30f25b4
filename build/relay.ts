import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { pageScripts } from './page-scripts.ts';
import { DIST, define, ROOT } from './sources.ts';

/** Each entry is a file of its own, so that a quick command never loads the server. */
const entryPoints = ['cli', 'mcp', 'server']
  .map((name) => ({ in: `relay/${name}/main.ts`, out: name }))
  .filter((entry) => existsSync(join(ROOT, entry.in)));

export async function buildRelay(): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir: DIST,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.19',
    external: ['@napi-rs/keyring', 'bufferutil', 'utf-8-validate'],
    define,
    plugins: [pageScripts],
  });
}
