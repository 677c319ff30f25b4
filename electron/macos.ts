import { createRequire } from 'node:module';
import { app, dialog, shell, systemPreferences } from 'electron';
import { appFile, IS_MAC } from './paths.ts';

const FULL_DISK_ACCESS_PANE = 'x-apple.systempreferences:com.apple.preference.security?Privacy_AllFiles';

interface MacPermissions {
  getAuthStatus(type: 'full-disk-access'): 'authorized' | 'denied' | 'restricted' | 'not determined';
}

/** It is native and optional: missing off macOS and without a compiler, and unloadable on the other processor. */
function macPermissions(): MacPermissions | undefined {
  if (!IS_MAC) return undefined;
  try {
    return createRequire(appFile('main.cjs'))('node-mac-permissions');
  } catch (error) {
    console.warn(`node-mac-permissions is not available: ${(error as Error).message}`);
    return undefined;
  }
}

export function hasFullDiskAccess(): boolean | null {
  const status = macPermissions()?.getAuthStatus('full-disk-access');
  return status === undefined ? null : status === 'authorized';
}

export function openFullDiskAccess(): Promise<void> {
  return shell.openExternal(FULL_DISK_ACCESS_PANE);
}

/** Asks for Touch ID on a Mac that has it. Its promise rejects when the person declines. */
export async function confirmPresence(reason: string): Promise<boolean> {
  if (!IS_MAC || !systemPreferences.canPromptTouchID()) return true;
  return systemPreferences.promptTouchID(reason).then(
    () => true,
    () => false,
  );
}

/** The service needs a path that lasts. After a move the app starts again, at set-up. */
export async function offerMoveToApplications(): Promise<void> {
  if (!IS_MAC || !app.isPackaged || app.isInApplicationsFolder()) return;
  const { response } = await dialog.showMessageBox({
    message: 'Move Chrome Relay to Applications?',
    detail: 'The relay runs from the app, so the app has to stay in one place.',
    buttons: ['Move to Applications', 'Leave It Here'],
    cancelId: 1,
  });
  // Set-up must not go on from the old place while the app is quitting.
  if (response === 0 && app.moveToApplicationsFolder()) await new Promise((resolve) => app.once('quit', resolve));
}
