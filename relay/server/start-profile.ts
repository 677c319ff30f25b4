import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serverErrors } from '../protocol/errors/server.ts';
import { browserDataDirs, findBrowser } from '../protocol/find-browser.ts';
import { EXTENSION_ID } from '../protocol/pairing.ts';
import type { ProfileState } from '../protocol/state.ts';
import { browserEnv, hasDisplay, systemFlags } from './desktop.ts';

type Brand = 'chrome' | 'chromium';

/** Opens one profile of the person's own Chrome, with no window. It connects by itself a moment later. */
export async function startOwnProfile(profile: ProfileState): Promise<void> {
  if (!hasDisplay()) throw serverErrors.cannotStartProfile(profile.name, 'the relay has no display');
  const { brand, flag } = await identify(profile);
  const executable = findBrowser(process.env, brand);
  if (!executable) throw serverErrors.cannotStartProfile(profile.name, 'its browser was not found');

  const flags = [flag, '--no-startup-window', ...systemFlags()];
  // Through `open`, Chrome is no child of the service, which launchd would end with it; `-g` keeps it behind.
  const bundle = process.platform === 'darwin' ? /^.*?\.app(?=\/)/.exec(executable)?.[0] : undefined;
  const [command, args] = bundle
    ? ['/usr/bin/open', ['-g', '-n', '-a', bundle, '--args', ...flags]]
    : [executable, flags];
  const child = spawn(command, args, { env: browserEnv(), stdio: 'ignore', detached: true });
  child.unref();
  await once(child, 'spawn').catch((error: Error) => {
    throw serverErrors.cannotStartProfile(profile.name, error.message);
  });
}

/** The profile is the folder in which our extension stored its id. That also finds one without an email. */
async function identify({ id, name, email }: ProfileState): Promise<{ brand: Brand; flag: string }> {
  const found: { brand: Brand; flag: string }[] = [];
  let closedToUs: Brand | undefined;
  for (const [brand, dataDir] of Object.entries(browserDataDirs()) as [Brand, string][]) {
    try {
      for (const folder of await list(dataDir)) {
        const storage = join(dataDir, folder, 'Local Extension Settings', EXTENSION_ID);
        if (await holds(storage, id)) found.push({ brand, flag: `--profile-directory=${folder}` });
      }
    } catch (error) {
      // macOS may close Chrome's folder to anything without Full Disk Access.
      if (!['EPERM', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      closedToUs ??= brand;
    }
  }
  if (found.length > 1) throw serverErrors.cannotStartProfile(name, 'there are several copies of its folder');
  if (found[0]) return found[0];
  if (closedToUs && email) return { brand: closedToUs, flag: `--profile-email=${email}` };
  throw serverErrors.cannotStartProfile(name, "it is not among the profiles in Chrome's usual folder");
}

async function holds(storage: string, id: string): Promise<boolean> {
  const tables = (await list(storage)).filter((file) => /\.(log|ldb)$/.test(file));
  const contents = await Promise.all(tables.map((file) => readFile(join(storage, file)).catch(ifMissing)));
  // Older tables are compressed, which can break a random id in one place but hardly in two.
  const halves = [id.slice(0, id.length / 2), id.slice(id.length / 2)];
  return contents.some((content) => halves.some((half) => content?.includes(half)));
}

async function list(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ifMissing)) ?? [];
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}
