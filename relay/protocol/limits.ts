const MB = 1024 * 1024;

/** The limits that the manual states. */
export const LIMITS = {
  /** One DevTools message, in either direction. */
  messageBytes: 64 * MB,
  /** Events that a client may leave unread before it is disconnected. */
  unreadEventBytes: 16 * MB,
  /** Past this many unanswered commands, a client's socket is not read until some are answered. */
  commandsInFlight: 4096,
  tabsPerAgent: 64,
  downloadBytes: 2048 * MB,
  /** Per upload, when Chrome does not let the extension read files itself. */
  copiedUploadBytes: 256 * MB,
  /** Just under the 30 s after which clients give up, so that they hear the reason. */
  commandMs: 28_000,
  /** A script that awaits a promise, for as long as its page stays responsive. */
  patientCommandMs: 600_000,
} as const;

/** What the extension answers in place of a result that is over the size limit. */
export const OVERSIZED = 'The result is too large';
