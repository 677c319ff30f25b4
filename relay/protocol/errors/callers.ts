import { appName } from '../apps.ts';
import { type ErrorCode, RelayError } from './relay-error.ts';

/** Why a caller is turned away: an error for the caller, and a reason and a fix for the person. */
export interface Grounds {
  error: RelayError;
  reason: string;
  fix: string;
  app?: string;
  /** Any web page can cause it, so it raises no notification. */
  quiet?: boolean;
}

const MAKE_KEY = 'If it is yours, give it a key: chrome-relay keys add NAME';
const ASK_FOR_KEY = 'ask the person for a key (chrome-relay keys add NAME)';

const NOT_THE_PERSON = {
  agent: "this is an agent's shell",
  key: 'CHROME_RELAY_TOKEN makes this command act as a key',
  'no-terminal': 'this is neither the app nor a terminal',
};

function refuse(code: ErrorCode, detail: string, forPerson: Omit<Grounds, 'error'>): Grounds {
  return { error: new RelayError(code, detail), ...forPerson };
}

export const grounds = {
  noToken: () =>
    refuse('UNAUTHORIZED', `No token was sent. Use chrome-relay url or chrome-relay token, or ${ASK_FOR_KEY}.`, {
      reason: 'It sent no token.',
      fix: MAKE_KEY,
    }),
  badToken: () =>
    refuse('UNAUTHORIZED', `The token is wrong or revoked. Run chrome-relay url again, or ${ASK_FOR_KEY}.`, {
      reason: 'Its token is wrong or revoked.',
      fix: MAKE_KEY,
    }),
  unknownProgram: () =>
    refuse('NOT_ALLOWED', `This program is not part of an allowed agent app, so ${ASK_FOR_KEY}.`, {
      reason: 'It is not part of a known agent app.',
      fix: MAKE_KEY,
    }),
  appNotAllowed: (app: string, allowed: readonly string[]) =>
    refuse('NOT_ALLOWED', `${appName(app)} is not an allowed app. Ask the person to allow it in Chrome Relay.`, {
      reason: 'It is not among the allowed apps.',
      fix: `Allow it in Settings, or run: chrome-relay config set allowedApps ${[...allowed, app].join(',')}`,
      app,
    }),
  personOnly: (why: keyof typeof NOT_THE_PERSON) =>
    refuse(
      'NOT_ALLOWED',
      `Only the person may do this, and ${NOT_THE_PERSON[why]}. Ask the person to do it in the Chrome Relay menu-bar app or in a terminal of their own.`,
      {
        reason: 'It tried something that only you may do.',
        fix: "If that was you, use the menu-bar app, or a terminal outside your editor or agent's app.",
      },
    ),
  notChrome: () =>
    refuse('NOT_ALLOWED', 'Only the Chrome Relay extension, in Chrome or Chromium, may connect here.', {
      reason: 'It connected as the extension, but is not Chrome or Chromium.',
      fix: 'Load the extension in Chrome or Chromium.',
    }),
  webPage: () =>
    refuse('NOT_ALLOWED', 'Web pages may not use the relay. A program must send no Origin header.', {
      reason: 'Web pages may never use the relay.',
      fix: 'Nothing needs doing. If it is a program of yours, have it send no Origin header.',
      quiet: true,
    }),
  foreignHost: () =>
    refuse('NOT_ALLOWED', 'The Host header must be 127.0.0.1 or localhost. Use that address, or set the header.', {
      reason: 'It used a name other than 127.0.0.1 or localhost.',
      fix: 'If it is a program of yours, have it send Host: localhost.',
      quiet: true,
    }),
};

export const callerErrors = {
  lookUpFailed: (tool: string, cause: string) =>
    new RelayError('UNAVAILABLE', `The relay could not tell who is calling: ${tool} failed (${cause}). Try again.`),
  wrongProof: () =>
    new RelayError('UNAUTHORIZED', 'The control secret is wrong. Use the same CHROME_RELAY_HOME as the relay.'),
  otherProfile: () =>
    new RelayError('NOT_ALLOWED', 'This token is for another profile. Ask the person for one that reaches this one.'),
  badKeyName: () =>
    new RelayError('BAD_REQUEST', 'name: A key is named with up to 64 letters, digits, dots, dashes and underscores.'),
  reservedKey: (name: string) => new RelayError('BAD_REQUEST', `name: ${name} is a built-in key. Choose another name.`),
  keyExists: (name: string) =>
    new RelayError('BAD_REQUEST', `name: There is a key named ${name} already. Revoke it, or choose another name.`),
  noSuchKey: (name: string) => new RelayError('NOT_FOUND', `No key is named ${name}. See chrome-relay keys list.`),
};
