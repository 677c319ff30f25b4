import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { installErrors } from '../protocol/errors/install.ts';
import type { Home } from '../protocol/home.ts';
import { filesIn, mirror, readIfPresent } from './files.ts';
import { installedPaths, installRecord } from './installation.ts';

/** A build of the relay, and the executable that runs it. */
export interface Program {
  /** Holds `cli.cjs`, the other bundles and `extension/`. */
  dir: string;
  runtime: string;
  /** The runtime is Electron, which acts as Node under `ELECTRON_RUN_AS_NODE`. */
  electron: boolean;
}

/** The build in a folder, run by this process's runtime. */
export function programAt(dir: string): Program {
  const electron = 'electron' in process.versions;
  return { dir, electron, runtime: electron ? helperOf(process.execPath) : stableNode(process.execPath) };
}

export function installedProgram(home: Home): Program | undefined {
  const { source } = installRecord(home).value;
  return source && { ...source, dir: installedPaths(home).programDir };
}

/** The code to install. The installed copy stands for what it was copied from, as long as that is there. */
export function sourceOf(home: Home, program: Program): Program {
  const { source } = installRecord(home).value;
  if (!source || !isSameFile(program.dir, installedPaths(home).programDir)) return program;
  return buildOf(source) && existsSync(source.runtime) ? source : program;
}

export function buildOf({ dir }: Pick<Program, 'dir'>): string | undefined {
  return readIfPresent(join(dir, 'extension', 'build.txt'))?.trim();
}

/** Says whether the copy in the home folder had to change. */
export function copyProgram(home: Home, program: Program): boolean {
  if (isTemporaryPlace(program.runtime)) throw installErrors.movableApp(program.runtime);
  if (!existsSync(join(program.dir, 'cli.cjs')) || !buildOf(program)) throw installErrors.notBuilt(program.dir);
  const bundles = readdirSync(program.dir).filter((name) => /\.(cjs|cache)$/.test(name));
  const files = new Map([
    ...bundles.map((name) => [name, join(program.dir, name)] as const),
    ...keyringFiles(program),
    ...filesIn(join(program.dir, 'extension'), 'extension'),
  ]);
  return mirror(files, installedPaths(home).programDir);
}

/** The keychain module is native, so it is not in the bundles. Each platform's binary is a package beside it. */
function keyringFiles({ dir }: Program): [string, string][] {
  const searched = createRequire(join(realpathSync(dir), 'cli.cjs')).resolve.paths('@napi-rs/keyring') ?? [];
  const scope = searched.map((folder) => join(folder, '@napi-rs')).find((path) => existsSync(join(path, 'keyring')));
  if (!scope) return [];
  return readdirSync(scope)
    .filter((name) => name.startsWith('keyring'))
    .flatMap((name) => [...filesIn(join(scope, name), join('node_modules', '@napi-rs', name))]);
}

/** macOS runs a quarantined app from a changing path, and a disk image goes away when it is ejected. */
function isTemporaryPlace(path: string): boolean {
  return /\/AppTranslocation\/|^\/Volumes\/[^/]+\/[^/]+\.app\//.test(path);
}

/** macOS asks before a program reads these folders, and may refuse a launchd job its own files there. */
export function isInGuardedFolder({ runtime }: Program): boolean {
  return ['Desktop', 'Documents', 'Downloads'].some((name) => runtime.startsWith(join(homedir(), name, '/')));
}

/** On macOS the app's main executable would show a Dock tile, and its Helper does not. */
function helperOf(executable: string): string {
  const helper = `${basename(executable)} Helper`;
  const path = join(dirname(executable), '..', 'Frameworks', `${helper}.app`, 'Contents', 'MacOS', helper);
  return existsSync(path) ? path : executable;
}

/** Homebrew deletes `Cellar/node/VERSION` on an upgrade, and keeps `opt/node` pointing at the new one. */
function stableNode(executable: string): string {
  const link = executable.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return isSameFile(link, executable) ? link : executable;
}

export function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other);
}
