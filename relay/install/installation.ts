import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../protocol/home.ts';
import { StoredFile } from '../protocol/stored-file.ts';

/** What `setup` keeps in the home folder, beside the person's data. */
export function installedPaths({ dir }: Home) {
  return {
    record: join(dir, 'install.json'),
    /** The copy of the code that the service and the command run. */
    programDir: join(dir, 'program'),
    shim: join(dir, 'bin', 'chrome-relay'),
    /** Exists from `stop` until `start`. */
    stoppedMarker: join(dir, 'stopped'),
  };
}

const recordSchema = z.object({
  /** The code that was copied, where `update` looks for newer code, and what runs it. */
  source: z.object({ dir: z.string(), runtime: z.string(), electron: z.boolean() }).optional(),
  /** Whether launchd is to keep the relay running, where there is one. */
  service: z.boolean().default(true),
  /** `CHROME_RELAY_BROWSER` as it was at setup. */
  browser: z.string().optional(),
  /** Whether every agent app that is found should be registered. */
  agents: z.boolean().default(true),
  /** The link to the shim in a folder on PATH. */
  link: z.string().optional(),
});

export function installRecord(home: Home) {
  return new StoredFile(installedPaths(home).record, recordSchema);
}

export function isSetUp(home: Home): boolean {
  return installRecord(home).value.source !== undefined;
}
