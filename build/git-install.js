// To install from git, npm runs itself in a temporary clone. Under --global that inner run links the clone to where
// the package is about to be unpacked, so the package would vanish with the clone. This puts the folder back,
// with the keychain module that npm had already unpacked there.
import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
const clone = realpathSync('.');
const target = join(prefix, 'lib', 'node_modules', name);

if (/\/_cacache\/tmp\/git-clone\w+$/.test(clone) && existsSync(target) && realpathSync(target) === clone) {
  unlinkSync(target);
  mkdirSync(target);
  const keychain = join('node_modules', '@napi-rs');
  if (existsSync(keychain)) cpSync(keychain, join(target, keychain), { recursive: true });
}
