import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { serverErrors } from '../../protocol/errors/server.ts';
import { findBrowser } from '../../protocol/find-browser.ts';
import type { Home } from '../../protocol/home.ts';
import { PAIRING_FILE, type Pairing } from '../../protocol/pairing.ts';
import { systemFlags } from '../desktop.ts';
import { ChromeProcess } from './chrome-process.ts';

/** `background` has a window too, but opens it minimised: nobody asked to see it. */
export type Mode = 'headless' | 'window' | 'background';

const FLAGS_BY_MODE: Record<Mode, string[]> = {
  headless: ['--headless', '--window-size=1280,900', 'about:blank'],
  window: ['about:blank'],
  background: ['--no-startup-window'],
};

/** Starts the browser on its own data folder, with a fresh copy of the extension that knows its name. */
export async function launch(home: Home, pairing: Required<Pairing>, mode: Mode, signal: AbortSignal) {
  const name = pairing.dedicated;
  const executable = findBrowser();
  if (!executable) throw serverErrors.browserNotFound();
  const folder = join(home.dir, 'browsers', name);
  const [dataDir, extensionDir] = [join(folder, 'data'), join(folder, 'extension')];

  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  while (await isInUse(dataDir)) {
    if (signal.aborted) throw serverErrors.browserFailed(name, `another Chrome has ${dataDir} open`);
    await delay(50);
  }
  const lastBuild = await buildIn(extensionDir);
  await copyExtension(home, extensionDir, pairing);
  // Chrome would run the old worker from its cache. The relay would have that reload, which an extension loaded over
  // the pipe does not survive. Sites register their workers again, and keep their cookies and storage.
  if (lastBuild !== (await buildIn(extensionDir))) {
    for (const workers of ['Database', 'ScriptCache']) {
      await rm(join(dataDir, 'Default', 'Service Worker', workers), { recursive: true, force: true });
    }
  }
  // Chrome keeps session cookies only when it restores a session. With these folders gone, it restores no tab.
  for (const tabs of ['Sessions', 'Sessions_Encrypted']) {
    await rm(join(dataDir, 'Default', tabs), { recursive: true, force: true });
  }

  const chrome = new ChromeProcess(executable, [
    `--user-data-dir=${dataDir}`,
    '--enable-unsafe-extension-debugging',
    '--restore-last-session',
    '--hide-crash-restore-bubble',
    '--no-first-run',
    '--no-default-browser-check',
    ...systemFlags(),
    ...FLAGS_BY_MODE[mode],
  ]);
  const loadExtension = async (): Promise<string | undefined> => {
    const minimised = { url: 'about:blank', newWindow: true, background: true, windowState: 'minimized' } as const;
    const failure = mode === 'background' ? await chrome.send('Target.createTarget', minimised) : undefined;
    return failure ?? chrome.send('Extensions.loadUnpacked', { path: extensionDir });
  };
  return { chrome, loading: loadExtension() };
}

async function buildIn(extensionDir: string): Promise<string | undefined> {
  const path = join(extensionDir, 'build.txt');
  return existsSync(path) ? readFile(path, 'utf8') : undefined;
}

async function copyExtension(home: Home, target: string, pairing: Required<Pairing>): Promise<void> {
  const source = [join(__dirname, 'extension'), home.extensionDir].find((dir) =>
    existsSync(join(dir, 'manifest.json')),
  );
  if (!source) throw serverErrors.browserFailed(pairing.dedicated, "the extension's folder is missing");
  await rm(target, { recursive: true, force: true });
  await cp(source, target, { recursive: true });
  await writeFile(join(target, PAIRING_FILE), JSON.stringify(pairing), { mode: 0o600 });
}

/** After a relay is killed, its browser takes a moment to exit. A second one would only hand over to it. */
async function isInUse(dataDir: string): Promise<boolean> {
  try {
    const lock = await readlink(join(dataDir, 'SingletonLock'));
    process.kill(Number(lock.split('-').at(-1)), 0);
    // A lock left by a power cut may name a pid that is now another program's. The socket goes with the restart.
    return existsSync(join(dataDir, 'SingletonSocket'));
  } catch {
    // No lock, or its process is gone or is not ours.
    return false;
  }
}
