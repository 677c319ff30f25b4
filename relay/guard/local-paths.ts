import { opendir, readlink, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { guardErrors } from '../protocol/errors/guard.ts';
import { expandTilde } from '../protocol/home.ts';
import type { Agent } from '../protocol/identity.ts';

export type Purpose = 'read' | 'write';

const MAX_FOLDER_ENTRIES = 10_000;
const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? 'unknown';

export const contains = (folder: string, path: string) => relative(folder, path).split(sep)[0] !== '..';

/** Inside the folder, and neither a dotfile nor in a dot-folder below it. */
export const plainlyContains = (folder: string, path: string) =>
  !relative(folder, path)
    .split(sep)
    .some((name) => name.startsWith('.'));

/** Where a path leads after symlinks, or would once it is created. */
export async function realTarget(path: string, linksLeft = 40): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || linksLeft === 0) throw guardErrors.badPath(path, codeOf(error));
  }
  const folder = await realTarget(dirname(path), linksLeft);
  const target = join(folder, basename(path));
  // Writing to a dangling symlink creates the file that it names.
  const link = await readlink(target).catch((error) => {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EINVAL') throw guardErrors.badPath(path, codeOf(error));
  });
  return link ? realTarget(resolve(folder, link), linksLeft - 1) : target;
}

/** Reads a path as the agent's shell would. */
export function locate({ cwd, tmp }: Agent, path: string): Promise<string> {
  const base = cwd ?? tmp;
  if (!base) throw guardErrors.noLocalFiles();
  if (!path) throw guardErrors.badPath(path, 'it is empty');
  return realTarget(resolve(base, expandTilde(path)));
}

/** An agent started in `/` or in the home folder has no project, and gains nothing by it. */
export async function isAgentsOwn({ cwd, tmp }: Agent, path: string): Promise<boolean> {
  const home = await realTarget(homedir());
  const roots = await Promise.all([cwd, tmp].flatMap((root) => (root ? realTarget(root) : [])));
  const opensHome = (root: string) => contains(root, home) && contains(home, path);
  return roots.some((root) => root !== sep && !opensHome(root) && plainlyContains(root, path));
}

/** Uploading a folder sends all that is in it, so a dotfile or a symlink anywhere inside needs the person. */
export async function isPlainToRead(path: string): Promise<boolean> {
  try {
    const stats = await stat(path);
    if (!stats.isDirectory()) return stats.isFile();
    const folders = [path];
    let entries = 0;
    for (const folder of folders) {
      for await (const entry of await opendir(folder)) {
        if (entry.name.startsWith('.') || entry.isSymbolicLink() || ++entries > MAX_FOLDER_ENTRIES) return false;
        if (entry.isDirectory()) folders.push(join(folder, entry.name));
      }
    }
    return true;
  } catch (error) {
    throw codeOf(error) === 'ENOENT' ? guardErrors.noFile(path) : guardErrors.badPath(path, codeOf(error));
  }
}
