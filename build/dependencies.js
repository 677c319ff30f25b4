// Runs before anything is installed, so it is plain JavaScript and uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'));
const { engines, devDependencies } = read('package.json');

const oldest = engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  console.error(`Chrome Relay needs Node ${oldest} or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

const locked = read('package-lock.json').packages;
const isInstalled = (folder) =>
  existsSync(new URL(`${folder}/package.json`, root)) &&
  read(`${folder}/package.json`).version === locked[folder]?.version;

if (!Object.keys(devDependencies).every((name) => isInstalled(`node_modules/${name}`))) {
  console.log('Installing dependencies...');
  // For a global install from git, npm hands its own --global and --prefix down to the build.
  const flags = [
    '--global=false',
    `--prefix=${fileURLToPath(root)}`,
    '--include=dev',
    '--no-save',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  process.exit(spawnSync('npm', ['install', ...flags], { cwd: root, stdio: 'inherit' }).status ?? 1);
}
