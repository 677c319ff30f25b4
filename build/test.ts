import { spawnSync } from 'node:child_process';
import { findBrowser } from '../relay/protocol/find-browser.ts';
import { ensureDebianPackages } from './debian.ts';
import { ROOT } from './sources.ts';

const TEST_PACKAGES = [
  ...['xvfb', 'openbox', 'xdotool', 'x11-utils', 'xclip', 'xterm'],
  ...['dunst', 'libnotify4', 'dbus', 'trayer', 'gnome-keyring'],
  ...['lsof', 'procps', 'bsdutils', 'curl', 'openssl', 'python3', 'git', 'openssh-server', 'openssh-client'],
];

ensureDebianPackages(findBrowser() ? TEST_PACKAGES : ['chromium', ...TEST_PACKAGES]);
await import('./main.ts');
process.exitCode = spawnSync('vitest', ['run', ...process.argv.slice(2)], { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
