import { RelayError } from './relay-error.ts';

export const devToolsErrors = {
  malformed: (what: string) =>
    new RelayError('BAD_REQUEST', `${what}. A command is JSON: {id, method, params, sessionId}.`),
  tooDeep: (levels: number) => new RelayError('TOO_LARGE', `params may nest ${levels} levels at most.`),
  badParam: (name: string, wanted: string) => new RelayError('BAD_REQUEST', `${name} must be ${wanted}.`),
  unknownMethod: (method: string) =>
    new RelayError('NOT_ALLOWED', `${method.slice(0, 100)} is not a method that the relay passes on.`),
  refused: (method: string, reason: string) => new RelayError('NOT_ALLOWED', `${method} is refused. ${reason}`),
  needsPage: (method: string) =>
    new RelayError('BAD_REQUEST', `${method} needs a page's session. Attach to a target first.`),
  unknownSession: () => new RelayError('TAB_GONE', 'Session with given id not found. Attach to the target again.'),
  unknownTarget: () =>
    new RelayError('TAB_GONE', 'No target with given id found. List your targets, or open a new one.'),
  reservedName: () => new RelayError('NOT_ALLOWED', "That name is the relay's own. Pick another."),
  foreignCookie: (name: string) =>
    new RelayError(
      'NOT_ALLOWED',
      `The cookie ${JSON.stringify(name)} is the person's, and changing it could sign them out.`,
    ),
  /** Puppeteer's waits start again on these first words, as they do after a navigation. */
  scriptInterrupted: () =>
    new RelayError(
      'INTERRUPTED',
      'Execution context was destroyed: the connection to the tab broke, and the script may have run. Look at the page before retrying.',
    ),
  notReading: () => new RelayError('TOO_MANY', 'Too many events were left unread. Reconnect.'),
};
