import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { isSetUp } from '../relay/install/index.ts';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';
import { type Home, homeFromEnv } from '../relay/protocol/home.ts';
import { serveViews } from './ipc.ts';
import { Notifier } from './notifier.ts';
import { IS_MAC } from './paths.ts';
import { Shell } from './shell.ts';
import { TrayIcon } from './tray.ts';

async function main(): Promise<void> {
  const home = homeFromEnv();
  // The single-instance lock lies in this folder, so there is one app for each installation.
  const userData = join(home.dir, 'app');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  if (!app.requestSingleInstanceLock()) return app.quit();

  // No menu bar is ever shown, but on macOS its items are what makes copy, paste and close work.
  const roles = ['appMenu', 'fileMenu', 'editMenu', 'windowMenu'] as const;
  Menu.setApplicationMenu(IS_MAC ? Menu.buildFromTemplate(roles.map((role) => ({ role }))) : null);
  await app.whenReady();
  app.dock?.hide();
  open(home);
}

function open(home: Home): void {
  const shell = new Shell(home);
  new Notifier(shell);
  const tray = new TrayIcon(shell);
  shell.popover.anchor = () => tray.bounds;
  serveViews(shell);

  // The app lives in the tray, so it does not quit with its windows.
  app.on('window-all-closed', () => undefined);
  app.on('second-instance', () => shell.popover.show());
  app.on('activate', (_event, hasVisibleWindows) => hasVisibleWindows || shell.popover.show());

  shell.start();
  if (!isSetUp(home)) shell.window.show('welcome');
}

main().catch((error) => {
  dialog.showErrorBox('Chrome Relay cannot start', RelayError.from(error).detail);
  app.exit(1);
});
