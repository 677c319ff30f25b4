/** Every error code, with the status it has over HTTP. */
export const HTTP_STATUS_BY_CODE = {
  UNAUTHORIZED: 401,
  NOT_ALLOWED: 403,
  BAD_REQUEST: 400,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  TOO_MANY: 429,
  PROFILE_OFFLINE: 503,
  TAB_GONE: 410,
  PAUSED: 423,
  SEALED: 423,
  APPROVAL_PENDING: 403,
  APPROVAL_EXPIRED: 403,
  DENIED: 403,
  SIGN_IN_NEEDED: 403,
  TIMEOUT: 504,
  INTERRUPTED: 502,
  NAVIGATION_FAILED: 502,
  SCRIPT_FAILED: 422,
  STALE_REF: 409,
  AMBIGUOUS: 409,
  NOT_ACTIONABLE: 409,
  DIALOG_OPEN: 409,
  CHROME_ERROR: 502,
  RELAY_DOWN: 503,
  PORT_TAKEN: 503,
  SANDBOXED: 503,
  UNAVAILABLE: 503,
  UNREADABLE_FILE: 500,
  INTERNAL: 500,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS_BY_CODE;

/** An error as it crosses a socket. The message already starts with the code. */
export interface WireError {
  code: ErrorCode;
  message: string;
}

/** The one error type. The files beside this one are its catalogue: each entry names a cause and a next step. */
export class RelayError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly detail: string,
  ) {
    super(`${code}: ${detail}`);
  }

  /** Anything that is not already coded is a bug of ours. */
  static from(error: unknown): RelayError {
    if (error instanceof RelayError) return error;
    const cause = error instanceof Error ? error.message : String(error);
    return new RelayError('INTERNAL', `${cause}. Run chrome-relay logs and report this.`);
  }

  static fromWire({ code, message }: WireError): RelayError {
    return new RelayError(code, message.slice(code.length + 2));
  }

  toJSON(): WireError {
    return { code: this.code, message: this.message };
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is RelayError {
  return error instanceof RelayError && codes.includes(error.code);
}

/** A `catch` handler that swallows the named codes and throws anything else on. */
export function ignore(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}
