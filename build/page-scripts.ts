import { resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';

export const SCRIPT_SUFFIX = /\?script$/;

/** Bundles a module of `relay/page/` into one script that leaves no names behind in the page. */
export async function bundlePageScript(path: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    write: false,
    minify: true,
    format: 'iife',
    target: 'chrome130',
    legalComments: 'none',
  });
  return outputFiles.map((file) => file.text).join('');
}

export const pageScripts: Plugin = {
  name: 'page-scripts',
  setup(builder) {
    builder.onResolve({ filter: SCRIPT_SUFFIX }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(SCRIPT_SUFFIX, '')),
      namespace: 'page-script',
    }));
    builder.onLoad({ filter: /./, namespace: 'page-script' }, async ({ path }) => ({
      contents: await bundlePageScript(path),
      loader: 'text',
    }));
  },
};
