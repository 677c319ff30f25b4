import { execFile } from 'node:child_process';
import { installErrors } from '../relay/protocol/errors/install.ts';

/** Longer than the 20 s that the plist gives the job to exit. */
const TIMEOUT_MS = 30_000;

/** The exit codes of `launchctl` that are not plain failures. `launchctl error CODE` explains each. */
export const Status = { ok: 0, noSuchProcess: 3, inputOutput: 5, inProgress: 36, alreadyInProgress: 37, notFound: 113 };

export interface Outcome {
  status: number;
  output: string;
}

export function launchctl(verb: string, ...args: string[]): Promise<Outcome> {
  // An MCP host may pass on no PATH.
  const env = { ...process.env, PATH: [process.env.PATH, '/bin'].filter(Boolean).join(':') };
  return new Promise((resolve, reject) => {
    execFile('launchctl', [verb, ...args], { env, timeout: TIMEOUT_MS }, (error, _stdout, stderr) => {
      const status = error ? error.code : Status.ok;
      if (typeof status === 'number') resolve({ status, output: stderr.trim() });
      else reject(installErrors.launchctl(verb, -1, error?.message ?? ''));
    });
  });
}
