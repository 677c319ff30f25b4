import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { hasErrno } from '../protocol/errors/errno.ts';
import { installErrors } from '../protocol/errors/install.ts';
import { browserDataDirs } from '../protocol/find-browser.ts';
import type { ChromeProfile, ChromeProfiles } from '../protocol/install.ts';

const localStateSchema = z.object({
  profile: z
    .object({ info_cache: z.record(z.string(), z.object({ name: z.string(), user_name: z.string() }).partial()) })
    .partial()
    .optional(),
});

/** The profiles of the person's Chrome, or else Chromium, as its `Local State` lists them. */
export async function chromeProfiles(dataDirs = Object.values(browserDataDirs())): Promise<ChromeProfiles> {
  for (const path of dataDirs.map((dir) => join(dir, 'Local State'))) {
    try {
      return { access: 'ok', profiles: profilesIn(await readFile(path, 'utf8')) };
    } catch (error) {
      // macOS may keep this file from anything without Full Disk Access.
      if (hasErrno(error, 'EPERM', 'EACCES')) return { access: 'denied', profiles: [] };
      if (!hasErrno(error, 'ENOENT')) throw installErrors.unreadableConfig(path, 'it is not a list of profiles');
    }
  }
  return { access: 'missing', profiles: [] };
}

function profilesIn(localState: string): ChromeProfile[] {
  const byFolder = localStateSchema.parse(JSON.parse(localState)).profile?.info_cache ?? {};
  return Object.entries(byFolder).map(([folder, { name, user_name }]) => ({
    folder,
    name: name || folder,
    email: user_name || null,
  }));
}
