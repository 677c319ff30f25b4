import { RelayError } from './relay-error.ts';

export const appErrors = {
  relayDown: () => new RelayError('RELAY_DOWN', 'The relay is not running. Start it from the menu, then try again.'),
  unknownAction: (action: string) =>
    new RelayError('NOT_ALLOWED', `A window of the app may not ask for ${action}. Quit the app and open it again.`),
  screenLocked: () =>
    new RelayError('NOT_ALLOWED', 'Nothing was allowed while the screen was locked. Answer in the popover.'),
  badShortcut: (shortcut: string) =>
    new RelayError('BAD_REQUEST', `${shortcut} cannot be a shortcut. Choose other keys.`),
  loginItemNeedsPackage: () =>
    new RelayError('UNAVAILABLE', 'Only the packaged app can open at login. Build it with npm run package.'),
  fileTooLarge: (path: string, megabytes: number) =>
    new RelayError('TOO_LARGE', `${path} is larger than ${megabytes} MB. Choose a password manager's CSV export.`),
  fileFailed: (path: string, cause: string) =>
    new RelayError('UNAVAILABLE', `${path} cannot be used (${cause}). Choose another place.`),
  notRegistered: (warnings: string[]) => new RelayError('UNAVAILABLE', warnings.join(' ')),
  unreadablePreferences: (path: string, cause: string) =>
    new RelayError('UNREADABLE_FILE', `${path} cannot be read (${cause}). Repair it or move it away.`),
};
