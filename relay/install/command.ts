import { accessSync, constants, existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { hasErrno } from '../protocol/errors/errno.ts';
import type { Home } from '../protocol/home.ts';
import type { Report } from '../protocol/install.ts';
import { shellWord } from '../protocol/shell.ts';
import { removeWithEmptyFolders, writeIfChanged } from './files.ts';
import { installedPaths, installRecord } from './installation.ts';
import type { Program } from './program.ts';

const NAME = 'chrome-relay';
const SHARED_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin'];

/** The script that runs the installed copy. It knows its own home and port, since MCP hosts pass on neither. */
export function shimOf(home: Home, { dir, runtime, electron }: Program): string {
  return [
    '#!/bin/sh',
    '# Written by chrome-relay setup.',
    `[ -n "$CHROME_RELAY_HOME" ] || export CHROME_RELAY_HOME=${shellWord(home.dir)}`,
    `[ -n "$CHROME_RELAY_PORT" ] || export CHROME_RELAY_PORT=${home.port}`,
    `runtime=${shellWord(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    ...(electron ? ['export ELECTRON_RUN_AS_NODE=1'] : []),
    `exec "$runtime" ${shellWord(join(dir, 'cli.cjs'))} "$@"`,
    '',
  ].join('\n');
}

/** Writes the shim and links to it from a folder on PATH. Another program's command of that name stays. */
export function installCommand(home: Home, program: Program, report: Report): void {
  const { shim } = installedPaths(home);
  if (writeIfChanged(shim, shimOf(home, program), 0o755)) report.changes.push(`Wrote the command ${shim}`);

  const record = installRecord(home);
  const link = record.value.link ?? join(linkFolder(), NAME);
  if (linksTo(link, shim)) return;
  if (existsSync(link)) {
    report.warnings.push(`${link} belongs to another installation or program and was left alone. Use ${shim}.`);
    return;
  }
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(shim, link);
  record.save({ ...record.value, link });
  report.changes.push(`Linked ${link} to it`);
  if (!pathFolders().includes(dirname(link))) {
    report.warnings.push(
      `${dirname(link)} is not on PATH. Add this to your shell's profile: export PATH=${shellWord(dirname(link))}:"$PATH"`,
    );
  }
}

export function removeCommandLink(home: Home, report: Report): void {
  const { link } = installRecord(home).value;
  if (!link || !linksTo(link, installedPaths(home).shim)) return;
  removeWithEmptyFolders(link, homedir());
  report.changes.push(`Removed ${link}`);
}

/** What to type to run this installation's command. */
export function commandToType(home: Home): string {
  const { shim } = installedPaths(home);
  const onPath = pathFolders().some((folder) => linksTo(join(folder, NAME), shim));
  return onPath ? NAME : shellWord(shim);
}

function linkFolder(): string {
  const fallback = join(homedir(), '.local', 'bin');
  // With HOME pointed elsewhere, nothing outside that folder is ours to change.
  const shared = homedir() === userInfo().homedir ? SHARED_FOLDERS.filter(isWritable) : [];
  return [fallback, join(homedir(), 'bin'), ...shared].find((folder) => pathFolders().includes(folder)) ?? fallback;
}

/** The PATH of the person's shell. An app opened from the Finder has none of it, but it holds the shared folders. */
function pathFolders(): string[] {
  const own = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replace(/(?<=.)\/$/, ''));
  return process.platform === 'darwin' ? [...own, ...SHARED_FOLDERS] : own;
}

function linksTo(link: string, target: string): boolean {
  return existsSync(link) && lstatSync(link).isSymbolicLink() && readlinkSync(link) === target;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'EACCES', 'EPERM', 'EROFS')) return false;
    throw error;
  }
}
