import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { toolTable } from '../relay/cli/tool-table.ts';
import { DIST } from './sources.ts';

/** Keeps zod, the tools' schemas and the installer out of the file that every command has to load. */
const quickPath: Plugin = {
  name: 'quick-path',
  setup(builder) {
    builder.onResolve({ filter: /\/install\/index\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './install.cjs', external: true } : undefined,
    );
    builder.onLoad({ filter: /\/cli\/tool-table\.ts$/ }, () => ({
      contents: `export const toolTable = JSON.parse(${JSON.stringify(JSON.stringify(toolTable))});`,
    }));
  },
};

/** Builds what `relay/cli/bin.ts` runs: the commands as one function, and V8's compiled form of it. */
export async function buildCommands(options: BuildOptions): Promise<void> {
  await build({
    ...options,
    entryPoints: { commands: 'relay/cli/main.ts' },
    minify: true,
    // A real import() would start Node's ES module loader.
    supported: { 'dynamic-import': false },
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
    plugins: [quickPath],
  });
  const source = readFileSync(join(DIST, 'commands.cjs'), 'utf8');
  // V8 would compile each function only when it is first called. The cache records the flags, so they go back first.
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  writeFileSync(join(DIST, 'commands.cache'), script.createCachedData());
}
