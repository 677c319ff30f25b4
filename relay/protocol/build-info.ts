declare const __VERSION__: string;
declare const __BUILD__: string;

export const VERSION = __VERSION__;
/** A hash of the sources. Relay, CLI, app and extension built together share it. */
export const BUILD = __BUILD__;
