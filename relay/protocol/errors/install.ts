import { RelayError } from './relay-error.ts';

export const installErrors = {
  notSetUp: (dir: string) =>
    new RelayError('RELAY_DOWN', `Chrome Relay is not set up in ${dir}. Run chrome-relay setup.`),
  noTunnel: (port: number) =>
    new RelayError(
      'RELAY_DOWN',
      `No relay answers on port ${port}. Ask the person to start it, and the ssh -R tunnel.`,
    ),
  setUpElsewhere: (port: number, asked: number) =>
    new RelayError(
      'RELAY_DOWN',
      `Chrome Relay is set up for port ${port}, not ${asked}. Set CHROME_RELAY_PORT to ${port}, or run chrome-relay setup to move it.`,
    ),
  stopped: () => new RelayError('RELAY_DOWN', 'The relay was stopped. The person starts it with chrome-relay start.'),
  didNotStart: (cause: string) =>
    new RelayError('RELAY_DOWN', `The relay did not start (${cause}). Run chrome-relay doctor.`),
  refusedToStart: (failure: string) => new RelayError('RELAY_DOWN', `The relay did not start. ${failure}`),
  didNotStop: (pid: number) =>
    new RelayError('TIMEOUT', `The relay (process ${pid}) is still running. Run chrome-relay logs to see why.`),
  movableApp: (path: string) =>
    new RelayError(
      'UNAVAILABLE',
      `Chrome Relay runs from a temporary place (${path}). Move it to Applications and open it from there.`,
    ),
  notBuilt: (dir: string) => new RelayError('UNAVAILABLE', `${dir} holds no complete build. Run npm run build.`),
  launchctl: (verb: string, status: number, output: string) =>
    new RelayError(
      'UNAVAILABLE',
      `launchctl ${verb} failed with ${status} (${output}). It needs you logged in at the Mac itself, and Chrome Relay (listed ` +
        'as node if npm installed it) allowed under System Settings > General > Login Items. To do without launchd, ' +
        'run chrome-relay setup --no-service.',
    ),
  jobLingers: (label: string) =>
    new RelayError('TIMEOUT', `launchd still holds ${label}. Wait a moment and run the command again.`),
  unknownApp: (app: string, known: string[]) =>
    new RelayError('BAD_REQUEST', `${app} is not an app that can be registered. Choose from ${known.join(', ')}.`),
  hostsOtherAgents: (app: string) =>
    new RelayError('BAD_REQUEST', `${app} uses the skills and MCP entries of the agents it runs. Add those instead.`),
  unreadableConfig: (path: string, cause: string) =>
    new RelayError('UNREADABLE_FILE', `${path} was left alone: ${cause}. Repair it and run the command again.`),
  nameTaken: (path: string) =>
    new RelayError(
      'NOT_ALLOWED',
      `${path} was left alone: its chrome-relay belongs to another program. Rename that one and run the command again.`,
    ),
};
