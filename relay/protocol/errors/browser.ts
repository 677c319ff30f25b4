import { LIMITS } from '../limits.ts';
import { RelayError } from './relay-error.ts';

const megabytes = (bytes: number) => `${Math.round(bytes / 1024 / 1024)} MB`;

export const browserErrors = {
  noProfiles: () =>
    new RelayError(
      'PROFILE_OFFLINE',
      'No Chrome profile has the extension yet. Run chrome-relay doctor for the steps.',
    ),
  unknownProfile: (name: string, known: string[]) =>
    new RelayError(
      'NOT_FOUND',
      `There is no profile ${JSON.stringify(name)}. The profiles are: ${known.join(', ') || 'none'}.`,
    ),
  profileOffline: (name: string) =>
    new RelayError(
      'PROFILE_OFFLINE',
      `${name} is not connected. Open that Chrome profile, or run chrome-relay doctor.`,
    ),
  profileNameTaken: (name: string) =>
    new RelayError('BAD_REQUEST', `Another profile is named ${name}. Pick another name.`),
  profileInUse: (name: string) =>
    new RelayError('BAD_REQUEST', `${name} is connected. Remove the extension from that profile first.`),
  otherProfile: () => new RelayError('NOT_ALLOWED', 'This key reaches one profile only. Ask the person for another.'),

  tabGone: (why = 'was closed') => new RelayError('TAB_GONE', `The tab ${why}. Open a new one.`),
  unknownTab: (id: number | string) =>
    new RelayError('TAB_GONE', `You have no tab ${id}. List your tabs, or open a new one.`),
  frameGone: () => new RelayError('TAB_GONE', 'That frame or worker is gone. Look at the page again.'),
  tooManyTabs: () => new RelayError('TOO_MANY', `An agent may have ${LIMITS.tabsPerAgent} tabs. Close some first.`),
  sealed: () =>
    new RelayError(
      'SEALED',
      'The person has this tab; not performed. Retry once they hand it back, or use another tab.',
    ),
  frameHidden: () =>
    new RelayError(
      'NOT_ALLOWED',
      'That belongs to a frame whose host is not granted. Ask the person to allow the host.',
    ),
  pageLeft: () =>
    new RelayError('INTERRUPTED', 'The page went to a host that is not granted meanwhile. Look at it again.'),
  pageChanged: () =>
    new RelayError('STALE_REF', 'The tab went on to another page first; not performed. Look at the page again.'),
  notWritable: () =>
    new RelayError(
      'BAD_REQUEST',
      'This document takes no new content: it is XML, or its policy forbids it. Go to about:blank first.',
    ),
  cutShort: () =>
    new RelayError('INTERRUPTED', 'The person stopped this agent while this was under way, and it may have run.'),
  cannotAttach: (cause: string) =>
    new RelayError(
      'UNAVAILABLE',
      `Chrome does not let the relay into this tab (${cause}); not performed. Open a new tab.`,
    ),
  interrupted: () =>
    new RelayError(
      'INTERRUPTED',
      'The connection to the tab broke, and this may have run. Look at the page before retrying.',
    ),
  timeout: (what: string) =>
    new RelayError(
      'TIMEOUT',
      `Chrome did not answer ${what} in time; it may still run. If the page hangs, close the tab.`,
    ),
  heldByDialog: (type: string) =>
    new RelayError(
      'TIMEOUT',
      `The page waits on its ${type} dialog. This may have run, or may still once that is answered.`,
    ),
  navigationFailed: (url: string, cause: string) =>
    new RelayError('NAVIGATION_FAILED', `${url} did not load (${cause}). Check the address and the server.`),
  resultTooLarge: () =>
    new RelayError('TOO_LARGE', `The result is over ${megabytes(LIMITS.messageBytes)}. Ask for less at a time.`),
  downloadTooLarge: () =>
    new RelayError('TOO_LARGE', `A download may have ${megabytes(LIMITS.downloadBytes)} at most.`),
  downloadFailed: (cause: string) =>
    new RelayError('NAVIGATION_FAILED', `The download failed (${cause}). Try it again.`),
  downloadsDenied: () => new RelayError('NOT_ALLOWED', 'This client has turned downloads off.'),
  noLocalFolder: () => new RelayError('NOT_ALLOWED', 'An agent with a named key has no folder here to download to.'),
  uploadTooLarge: () =>
    new RelayError(
      'TOO_LARGE',
      `Uploads over ${megabytes(LIMITS.copiedUploadBytes)} need "Allow access to file URLs" on for the extension. Ask the person.`,
    ),
  noSuchFile: (path: string) => new RelayError('NOT_FOUND', `${path} cannot be read. Check the path.`),
};
