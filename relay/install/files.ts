import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasErrno } from '../protocol/errors/errno.ts';

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Replaces a file atomically, through a symlink and keeping its mode. Says whether it differed. */
export function writeIfChanged(path: string, content: string | Buffer, mode?: number): boolean {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { mode });
  return true;
}

export function pathsIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** Every file below a folder, by its path inside it, put under `prefix`. */
export function filesIn(folder: string, prefix = ''): Map<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [join(prefix, name), join(folder, name)]));
}

/** Makes a folder hold these files and, apart from `keep`, no others. Says whether it differed. */
export function mirror(sourcesByName: Map<string, string>, folder: string, keep: string[] = []): boolean {
  const stale = [...filesIn(folder)].filter(([name]) => !sourcesByName.has(name) && !keep.includes(name));
  const written = [...sourcesByName].filter(([name, source]) =>
    writeIfChanged(join(folder, name), readFileSync(source)),
  );
  for (const [, path] of stale) removeWithEmptyFolders(path, folder);
  return written.length + stale.length > 0;
}

/** Removes a file, then each folder above it that this leaves empty, stopping below `boundary`. */
export function removeWithEmptyFolders(path: string, boundary: string): void {
  rmSync(path, { force: true });
  for (let folder = dirname(path); isBelow(folder, boundary); folder = dirname(folder)) {
    if (!existsSync(folder) || readdirSync(folder).length > 0) return;
    try {
      rmdirSync(folder);
    } catch (error) {
      // A symlink to a folder is the person's own arrangement.
      if (hasErrno(error, 'ENOTDIR')) return;
      throw error;
    }
  }
}

function isBelow(path: string, folder: string): boolean {
  return !/^(\.\.(\/|$)|$)/.test(relative(folder, path));
}
