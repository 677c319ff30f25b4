import { join } from 'node:path';
import type { Home } from '../protocol/home.ts';
import { PAIRING_FILE, type Pairing } from '../protocol/pairing.ts';
import { filesIn, mirror, readIfPresent, writeIfChanged } from './files.ts';
import type { Program } from './program.ts';

function pairingText({ port }: Home, secret: string): string {
  return `${JSON.stringify({ port, secret } satisfies Pairing)}\n`;
}

/** Fills the folder that Chrome loads. It never moves, because Chrome knows the extension by its path. */
export function installExtension(home: Home, program: Program, secret: string): boolean {
  const copied = mirror(filesIn(join(program.dir, 'extension')), home.extensionDir, [PAIRING_FILE]);
  const paired = writeIfChanged(join(home.extensionDir, PAIRING_FILE), pairingText(home, secret), 0o600);
  return copied || paired;
}

export function isPaired(home: Home, secret: string): boolean {
  return readIfPresent(join(home.extensionDir, PAIRING_FILE)) === pairingText(home, secret);
}

/** The port that the home was set up for, if it is not the one asked for now. */
export function otherPortOf(home: Home): number | undefined {
  // A damaged file names no port, and `setup` has to get far enough to replace it.
  const [, port] = /"port":(\d+)/.exec(readIfPresent(join(home.extensionDir, PAIRING_FILE)) ?? '') ?? [];
  return port && Number(port) !== home.port ? Number(port) : undefined;
}
