import { RelayError } from './relay-error.ts';

export const connectionErrors = {
  relayDown: (port: number) =>
    new RelayError('RELAY_DOWN', `No relay is listening on port ${port}. Run chrome-relay start.`),
  portTaken: (port: number) =>
    new RelayError(
      'PORT_TAKEN',
      `Another program, or a relay with another CHROME_RELAY_HOME, holds port ${port}. Quit it, or set CHROME_RELAY_PORT to a free port and run chrome-relay setup.`,
    ),
  portSilent: (port: number) =>
    new RelayError(
      'PORT_TAKEN',
      `The program on port ${port} does not answer. Find it with lsof -iTCP:${port} and quit it, or set CHROME_RELAY_PORT to a free port and run chrome-relay setup.`,
    ),
  alreadyRunning: (port: number) =>
    new RelayError('PORT_TAKEN', `A relay is already running on port ${port}. See chrome-relay status.`),
  sandboxed: () =>
    new RelayError(
      'SANDBOXED',
      "This shell's sandbox blocks connections to 127.0.0.1. Use the chrome-relay MCP tools, which run outside it.",
    ),
  keyRefused: () =>
    new RelayError(
      'UNAUTHORIZED',
      'The relay does not know the key in CHROME_RELAY_TOKEN. Ask the person for one from chrome-relay keys add NAME.',
    ),
  closed: () => new RelayError('RELAY_DOWN', 'The connection to the relay is closed, so nothing was sent. Try again.'),
  lost: () =>
    new RelayError('INTERRUPTED', 'The relay went away before it answered. The call may have run: check, then retry.'),
  cancelled: () => new RelayError('INTERRUPTED', 'The call was cancelled. It may have run in part.'),
  messageTooLarge: (bytes: number) =>
    new RelayError('TOO_LARGE', `A message may hold at most ${bytes / 2 ** 20} MB. Send or ask for less at a time.`),
  unreadableSecrets: (path: string, cause: string) =>
    new RelayError('UNREADABLE_FILE', `${path} cannot be read (${cause}). Move it away and run chrome-relay setup.`),
};
