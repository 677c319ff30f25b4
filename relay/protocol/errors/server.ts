import { RelayError } from './relay-error.ts';

export const serverErrors = {
  cannotListen: (port: number, cause: string) =>
    new RelayError('UNAVAILABLE', `Port ${port} cannot be opened (${cause}). Set CHROME_RELAY_PORT to another.`),
  noSuchRoute: () =>
    new RelayError('NOT_FOUND', 'No such route. There are GET /health, POST /fetch, POST /extract and POST /exec.'),
  needsWebSocket: () =>
    new RelayError('BAD_REQUEST', 'This is a DevTools WebSocket. Give the URL from chrome-relay url to your client.'),
  malformedHttp: () => new RelayError('BAD_REQUEST', 'The request is not valid HTTP. Use http:// or ws://, not TLS.'),
  bodyTooLarge: (bytes: number) =>
    new RelayError('TOO_LARGE', `A request body may hold at most ${bytes / 2 ** 20} MB. Send less at a time.`),
  malformedMessage: () => new RelayError('BAD_REQUEST', 'Each line must be one JSON message. Use the relay client.'),
  noSuchMethod: () =>
    new RelayError('NOT_FOUND', 'The relay has no such method. It may be older than this: run chrome-relay update.'),
  tooManyCalls: (limit: number) =>
    new RelayError('TOO_MANY', `A connection may have ${limit} calls open at once. Wait for some to finish.`),
  noSuchAgent: (typed: string) => new RelayError('NOT_FOUND', `No agent is called ${typed}. See chrome-relay status.`),
  noSessionOf: (app: string) =>
    new RelayError(
      'NOT_FOUND',
      `No ${app} session is connected, and each session is an agent of its own. Nothing was changed. See chrome-relay status.`,
    ),
  ambiguousAgent: (typed: string, ids: string[]) =>
    new RelayError('AMBIGUOUS', `${typed} could be any of ${ids.join(', ')}. Name one of them.`),

  badBrowserName: () =>
    new RelayError('BAD_REQUEST', 'name: A browser is named with up to 40 letters, digits, dashes and underscores.'),
  browserNameTaken: (name: string) =>
    new RelayError('BAD_REQUEST', `name: Another profile is named ${name}. Choose another name.`),
  noSuchBrowser: (name: string) =>
    new RelayError('NOT_FOUND', `No dedicated browser is named ${name}. See chrome-relay browser list.`),
  browserStopped: (name: string) =>
    new RelayError('PROFILE_OFFLINE', `The browser ${name} was stopped. Run chrome-relay browser start ${name}.`),
  browserNotFound: () =>
    new RelayError(
      'UNAVAILABLE',
      'Neither Chrome nor Chromium was found. Install one, or set CHROME_RELAY_BROWSER to its path and restart the relay.',
    ),
  browserFailed: (name: string, cause: string) =>
    new RelayError('UNAVAILABLE', `The browser ${name} did not start: ${cause}. Run chrome-relay doctor.`),
  noDisplay: (name: string) =>
    new RelayError(
      'UNAVAILABLE',
      `The browser ${name} cannot have a window, as the relay has no display. Restart the relay from a desktop, or keep the browser headless and use chrome-relay logins add.`,
    ),
  startingIsOff: (name: string) =>
    new RelayError(
      'PROFILE_OFFLINE',
      `${name} is not connected, and the startProfiles setting is off. Ask the person to open that Chrome profile.`,
    ),
  cannotStartProfile: (name: string, cause: string) =>
    new RelayError(
      'PROFILE_OFFLINE',
      `${name} is not connected, and cannot be started: ${cause}. Ask the person to open that Chrome profile.`,
    ),
};
