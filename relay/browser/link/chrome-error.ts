import { browserErrors } from '../../protocol/errors/browser.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import { OVERSIZED } from '../../protocol/limits.ts';

// This is the one module that reads Chrome's error texts.

/** An error of Chrome's own. DevTools clients match on its text, so they get `native` unchanged. */
export class ChromeError extends RelayError {
  constructor(readonly native: { code: number; message: string; data?: string }) {
    super('CHROME_ERROR', native.data ? `${native.message} (${native.data})` : native.message);
  }
}

const serverError = (message: string) => new ChromeError({ code: -32000, message });

/** What Chrome says of things that are gone. The relay says the same of things that are hidden. */
export const asChromeWould = {
  noContext: () => serverError('Cannot find context with specified id'),
  noFrame: () => serverError('No frame for given id found'),
  noResource: () => serverError('No resource with given identifier found'),
  noRequest: () => new ChromeError({ code: -32602, message: 'Invalid InterceptionId.' }),
  noScript: () => serverError('Script not found'),
};

export function fromExtension(message: string): RelayError {
  if (message === OVERSIZED) return browserErrors.resultTooLarge();
  if (/^No tab with (given )?id/.test(message)) return browserErrors.tabGone();
  if (/^Detached while handling command|^No SW$/.test(message)) return browserErrors.interrupted();
  if (!message.startsWith('{"code":')) return serverError(message);
  try {
    const { code, message: text, data } = JSON.parse(message);
    return new ChromeError({ code: Number(code), message: String(text), data: data && String(data) });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return serverError(message);
  }
}

const says = (pattern: RegExp) => (error: unknown) =>
  error instanceof ChromeError && pattern.test(error.native.message);

/** The command never reached the page, so sending it again repeats nothing. */
export const wasNotSent = says(/^Debugger is not attached|^Cannot access (a chrome-extension:\/\/ URL|contents of)/);
export const contextIsGone = says(/^uniqueContextId not found|^Cannot find context with specified id/);
export const objectIsGone = says(/^Could not find object with given id/);
export const fileAccessIsOff = says(/^Not allowed/);

/** A `catch` handler for the relay's own commands to a page that may have moved on, closed or hung. */
export function ifPageGone(error: unknown): undefined {
  const expected = [
    'CHROME_ERROR',
    'TAB_GONE',
    'INTERRUPTED',
    'TIMEOUT',
    'PROFILE_OFFLINE',
    'UNAVAILABLE',
    'DIALOG_OPEN',
  ];
  if (!(error instanceof RelayError && expected.includes(error.code))) throw error;
}
