import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { forNode } from './relay.ts';
import { DIST, ROOT } from './sources.ts';

export const APP_DIR = join(DIST, 'app');

/** Builds a folder that `electron dist/app` runs as it is, and that the package takes as its asar. */
export async function buildApp(): Promise<void> {
  await Promise.all([
    build({
      ...forNode,
      entryPoints: { main: 'electron/main.ts', preload: 'electron/preload.ts' },
      outdir: APP_DIR,
      external: [...forNode.external, 'electron'],
    }),
    build({
      absWorkingDir: ROOT,
      entryPoints: [
        { in: 'renderer/main.tsx', out: 'renderer' },
        { in: 'renderer/styles/index.css', out: 'renderer' },
      ],
      outdir: APP_DIR,
      bundle: true,
      target: 'chrome140',
    }),
    cp(join(ROOT, 'electron/icons'), join(APP_DIR, 'icons'), { recursive: true }),
  ]);
  await cp(join(ROOT, 'renderer/index.html'), join(APP_DIR, 'index.html'));
  const { name, version, description, license } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  const manifest = { name, productName: 'Chrome Relay', version, description, license, main: 'main.cjs' };
  await writeFile(join(APP_DIR, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}
