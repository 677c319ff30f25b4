import { join } from 'node:path';
import { app } from 'electron';

export const IS_MAC = process.platform === 'darwin';

/** A file of the app itself: in `dist/app`, or in the package's asar. */
export const appFile = (...names: string[]) => join(app.getAppPath(), ...names);

/** Holds the relay's bundles and the unpacked extension. */
export const RELAY_DIR = app.isPackaged ? join(process.resourcesPath, 'relay') : appFile('..');
