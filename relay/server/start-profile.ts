import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hasErrno } from '../protocol/errors/errno.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import { browserDataDirs, findBrowser } from '../protocol/find-browser.ts';
import { EXTENSION_ID } from '../protocol/pairing.ts';
import type { ProfileState } from '../protocol/state.ts';
import { browserEnv, hasDisplay, systemFlags } from './desktop.ts';

const OPEN_TIMEOUT_MS = 20_000;

type Brand = 'chrome' | 'chromium';

/** Opens one profile of the person's own Chrome, with no window. It connects by itself a moment later. */
export async function startOwnProfile(profile: ProfileState): Promise<void> {
  if (!hasDisplay()) throw serverErrors.cannotStartProfile(profile.name, 'the relay has no display');
  const { brand, flag } = await identify(profile);
  const executable = findBrowser(process.env, brand);
  if (!executable) throw serverErrors.cannotStartProfile(profile.name, 'its browser was not found');

  try {
    await openBrowser(executable, [flag, '--no-startup-window', ...systemFlags()]);
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw serverErrors.cannotStartProfile(profile.name, stderr?.trim() || message);
  }
}

async function openBrowser(executable: string, flags: string[]): Promise<void> {
  const env = browserEnv();
  const bundle = process.platform === 'darwin' ? /^.*?\.app(?=\/)/.exec(executable)?.[0] : undefined;
  if (bundle) {
    // Through `open`, Chrome is no child of the service, which launchd would end with it; `-g` keeps it behind.
    // Without `-n`, a Chrome that is already running would never see the flags.
    const args = ['-g', '-n', '-a', bundle, '--args', ...flags];
    await promisify(execFile)('/usr/bin/open', args, { env, timeout: OPEN_TIMEOUT_MS });
  } else {
    const child = spawn(executable, flags, { env, stdio: 'ignore', detached: true });
    child.unref();
    await once(child, 'spawn');
  }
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
      if (!hasErrno(error, 'EPERM', 'EACCES')) throw error;
      closedToUs ??= brand;
    }
  }
  if (found.length > 1) throw serverErrors.cannotStartProfile(name, 'there are several copies of its folder');
  if (found[0]) return found[0];
  if (!closedToUs) throw serverErrors.cannotStartProfile(name, "it is not among the profiles in Chrome's usual folder");
  if (!email)
    throw serverErrors.cannotStartProfile(name, "it has no email, and the relay may not read Chrome's folder");
  return { brand: closedToUs, flag: `--profile-email=${email}` };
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

function ifMissing(error: unknown): undefined {
  if (!hasErrno(error, 'ENOENT', 'ENOTDIR')) throw error;
}
