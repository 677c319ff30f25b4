import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { DIST, define, ROOT } from './sources.ts';

export async function buildExtension(): Promise<void> {
  const outdir = join(DIST, 'extension');
  await cp(join(ROOT, 'extension'), outdir, { recursive: true, filter: (path) => !path.endsWith('.ts') });
  await writeFile(join(outdir, 'build.txt'), JSON.parse(define.__BUILD__));
  await build({
    absWorkingDir: ROOT,
    entryPoints: {
      worker: 'extension/worker.ts',
      popup: 'extension/popup.ts',
      keeper: 'extension/keeper.ts',
      watch: 'relay/page/watch/content-script.ts',
    },
    outdir,
    bundle: true,
    format: 'iife',
    target: 'chrome130',
    define,
  });
}
