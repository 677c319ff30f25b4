import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { IS_MAC } from './paths.ts';

/** Electron has no login items on Linux, where the XDG autostart folder does that job. */
const autostartFile = () => join(app.getPath('appData'), 'autostart', 'chrome-relay.desktop');

/** From a checkout, macOS would open a bare Electron. */
export const CAN_OPEN_AT_LOGIN = app.isPackaged || !IS_MAC;

export function opensAtLogin(): boolean {
  return IS_MAC ? app.getLoginItemSettings().openAtLogin : existsSync(autostartFile());
}

export function setOpensAtLogin(openAtLogin: boolean): void {
  if (!CAN_OPEN_AT_LOGIN) throw appErrors.loginItemNeedsPackage();
  if (IS_MAC) app.setLoginItemSettings({ openAtLogin });
  else if (openAtLogin) writeAutostartFile();
  else rmSync(autostartFile(), { force: true });
}

function writeAutostartFile(): void {
  const variables = ['CHROME_RELAY_HOME', 'CHROME_RELAY_PORT'].filter((name) => process.env[name]);
  const program = app.isPackaged ? [process.execPath] : [process.execPath, app.getAppPath()];
  const command = ['env', ...variables.map((name) => `${name}=${process.env[name]}`), ...program];
  const lines = ['[Desktop Entry]', 'Type=Application', 'Name=Chrome Relay', `Exec=${command.map(execWord).join(' ')}`];
  mkdirSync(dirname(autostartFile()), { recursive: true });
  writeFileSync(autostartFile(), `${lines.join('\n')}\n`);
}

/** A desktop entry unescapes twice: once as a string, and once as a command line. */
function execWord(word: string): string {
  const quoted = `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');
}
