/** Follows from the manifest's `key`. It is public, so it proves nothing about a caller. */
export const EXTENSION_ID = 'dfalcfmdnnmoojcoklimnnhcmbicjjag';

/** The file in the extension's folder that tells it how to reach its relay. */
export const PAIRING_FILE = 'pairing.json';

export interface Pairing {
  port: number;
  secret: string;
  /** The name of the dedicated browser that this copy of the extension was made for. */
  dedicated?: string;
}
