import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const INSTALL = ['install', '--yes', '--no-install-recommends'];

export const isDebian = existsSync('/etc/debian_version');

/** Installs the packages that are missing. Without root it prints the command that does, and exits. */
export function ensureDebianPackages(names: string[]): void {
  const missing = isDebian ? names.filter((name) => !isInstalled(name)) : [];
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0) {
    console.error('Some system packages are missing. Install them, then run this again:\n');
    console.error(`  sudo sh -c 'apt-get update && apt-get ${[...INSTALL, ...missing].join(' ')}'`);
    process.exit(1);
  }
  console.log(`Installing ${missing.join(', ')}...`);
  // One unreachable source fails the update, and the install may work all the same.
  aptGet('update');
  if (!aptGet(...INSTALL, ...missing)) process.exit(1);
}

function isInstalled(name: string): boolean {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg-query's own format
  const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}\n', name], {
    encoding: 'utf8',
  });
  return /^installed$/m.test(stdout);
}

function aptGet(...args: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] }).status === 0;
}
