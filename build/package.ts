import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { MAC_ARCHS, nativeModulesDir, packageConfig } from './package-config.ts';
import { ROOT } from './sources.ts';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const lockedVersion = (name: string): string =>
  readJson(join(ROOT, 'package-lock.json')).packages[`node_modules/${name}`].version;

/** npm gave the checkout only this processor's binaries, and each Mac package needs its own. */
function installNativeModules(arch: string): void {
  const names = Object.keys(readJson(join(ROOT, 'package.json')).optionalDependencies);
  const optionalDependencies = Object.fromEntries(names.map((name) => [name, lockedVersion(name)]));
  const prefix = nativeModulesDir(arch);
  mkdirSync(prefix, { recursive: true });
  writeFileSync(join(prefix, 'package.json'), JSON.stringify({ private: true, optionalDependencies }));
  const env = { ...process.env, npm_config_arch: arch };
  execFileSync('npm', ['install', '--prefix', prefix, `--cpu=${arch}`, '--no-audit'], { env, stdio: 'inherit' });
}

function electronVersion(): string {
  const ownDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return ownDist ? readFileSync(join(ownDist, 'version'), 'utf8').trim() : lockedVersion('electron');
}

const { out } = parseArgs({ options: { out: { type: 'string', default: join(ROOT, 'release') } } }).values;
const config = packageConfig(process.env, { electronVersion: electronVersion(), output: out });
if (process.platform === 'darwin') MAC_ARCHS.forEach(installNativeModules);
await build({ projectDir: ROOT, config, publish: 'never' });
