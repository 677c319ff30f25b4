import { RelayError } from './relay-error.ts';

const quote = (text: string) => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
const NOT_PERFORMED = 'The action was not performed.';

export const toolErrors = {
  unknownTool: (name: string, known: string[], field = 'name') =>
    new RelayError('BAD_REQUEST', `${field}: there is no tool ${quote(name)}. The tools are ${known.join(', ')}.`),
  badField: (field: string, cause: string) => new RelayError('BAD_REQUEST', `${field}: ${cause}.`),
  oneOf: (...fields: string[]) => new RelayError('BAD_REQUEST', `${fields.join(', ')}: give exactly one of these.`),
  badUrl: (field: string, text: string) =>
    new RelayError('BAD_REQUEST', `${field}: ${quote(text)} is not an address. Give one like example.com/page.`),
  badKey: (field: string, key: string) =>
    new RelayError(
      'BAD_REQUEST',
      `${field}: there is no key ${quote(key)}. Use a character or a name such as Enter, Tab, ArrowDown or Mod+A. For text, use type.`,
    ),
  badJson: () => new RelayError('BAD_REQUEST', 'The body is not a JSON object. Send one like {"url":"example.com"}.'),

  noTab: () => new RelayError('TAB_GONE', 'You have no open tab. Open one with navigate.'),
  unknownTab: (id: number) => new RelayError('TAB_GONE', `You have no tab ${id}. See yours with tabs.`),
  noHistory: (direction: string) =>
    new RelayError('NAVIGATION_FAILED', `There is no page to go ${direction} to. Give navigate an address.`),
  isFile: (url: string) => new RelayError('NAVIGATION_FAILED', `${url} is a file, not a page. Save it with download.`),
  pageChanged: () => new RelayError('INTERRUPTED', 'The page changed while it was being read. Retry.'),
  frameChanged: () =>
    new RelayError('INTERRUPTED', 'The page changed during the action, which may have run. Look with read_page.'),

  staleRef: (ref: string) =>
    new RelayError(
      'STALE_REF',
      `${ref} is no longer on the page. ${NOT_PERFORMED} Use its label, or read_page for new refs.`,
    ),
  refOfOtherTab: (ref: string, tabId: number) =>
    new RelayError(
      'STALE_REF',
      `${ref} is in tab ${tabId}. ${NOT_PERFORMED} Pass that tab_id, or select it with tabs.`,
    ),
  noMatch: (target: string, closest: string) =>
    new RelayError(
      'NOT_FOUND',
      `Nothing visible matches ${quote(target)}. ${NOT_PERFORMED} ${closest ? `Use a whole label or a ref. The closest:\n${closest}` : 'Look with read_page or find.'}`,
    ),
  ambiguous: (target: string, count: number, candidates: string) =>
    new RelayError(
      'AMBIGUOUS',
      `${quote(target)} matches ${count < 200 ? count : 'many'} elements. ${NOT_PERFORMED} Use the ref of one:\n${candidates}`,
    ),
  /** `obstacle` is marked as page text by the caller. */
  notActionable: (target: string, obstacle: string) =>
    new RelayError('NOT_ACTIONABLE', `${quote(target)} cannot be used so. ${NOT_PERFORMED} The reason:\n${obstacle}`),
  notKept: (target: string, holds: string) =>
    new RelayError(
      'NOT_ACTIONABLE',
      `${quote(target)} did not keep what it was given. Try another value. It holds:\n${holds}`,
    ),
  noFileChooser: (target: string) =>
    new RelayError(
      'NOT_ACTIONABLE',
      `${quote(target)} was clicked but asked for no file. Name the file input or its button.`,
    ),
  noDownload: (what: string, cause = 'Look with read_page.') =>
    new RelayError('NAVIGATION_FAILED', `${quote(what)} was opened but gave no file. ${cause}`),
  badStatus: (url: string, status: number) =>
    new RelayError('NAVIGATION_FAILED', `${url} answered HTTP ${status}, so nothing was saved. Check the address.`),
  signInWall: (url: string) =>
    new RelayError('SIGN_IN_NEEDED', `${url} asks for a sign-in. Ask the person to sign in there, or call sign_in.`),
  inBorrowedTab: ({ code, detail }: RelayError) =>
    new RelayError(code, `${detail} Before sign_in or typing, open the address with navigate.`),
  stillPending: (id: string, isSignIn: boolean) =>
    new RelayError(
      isSignIn ? 'SIGN_IN_NEEDED' : 'APPROVAL_PENDING',
      `Request ${id} has no answer yet. Tell the person, then wait for it again.`,
    ),
  notGranted: (id: string, outcome: 'denied' | 'expired') =>
    outcome === 'denied'
      ? new RelayError('DENIED', `Request ${id} was denied. Do not retry; tell the person.`)
      : new RelayError('APPROVAL_EXPIRED', `Request ${id} got no answer. Tell the person, or retry to ask again.`),
  /** The first failure of a batch or form, with what came before it. */
  stoppedAt: (cause: RelayError, progress: string) => new RelayError(cause.code, `${cause.detail}\n${progress}`),

  timedOut: (what: string, ms: number) =>
    new RelayError('TIMEOUT', `Waited ${ms / 1000} s for ${what}. Look at the page, or allow more time.`),
  cancelled: () => new RelayError('INTERRUPTED', 'The call was cancelled. What it had begun may have run.'),
  scriptFailed: (cause: string) => new RelayError('SCRIPT_FAILED', `The script threw. Correct it and retry.\n${cause}`),
  resultTooLarge: (megabytes: number) =>
    new RelayError('TOO_LARGE', `The result is over ${megabytes} MB. Ask for a part of it.`),
  tooDeep: () =>
    new RelayError(
      'TOO_LARGE',
      'The page is nested too deeply to be read whole. Name a part as target, or use screenshot.',
    ),
  captureTooLarge: (pixels: number) =>
    new RelayError('TOO_LARGE', `That is over ${pixels} pixels long. Capture the viewport or a smaller target.`),
  noRequest: (id: number) => new RelayError('NOT_FOUND', `There is no request ${id}. List them with read_network.`),
  noBody: (id: number) => new RelayError('NOT_FOUND', `Chrome has no text for request ${id}. Use fetch or download.`),

  noTemplate: (name: string, known: string[]) =>
    new RelayError(
      'NOT_FOUND',
      `There is no template ${quote(name)}. ${known.length > 0 ? `The templates are ${known.map(quote).join(', ')}.` : 'Save one by giving fields with it.'}`,
    ),
  tooManyTemplates: (limit: number, path: string) =>
    new RelayError('TOO_MANY', `There are ${limit} templates. Reuse a name, or remove some from ${path}.`),
  queueFull: (limit: number) =>
    new RelayError('TOO_MANY', `${limit} pages are waiting to be fetched. Retry when they are done.`),
  execOff: () =>
    new RelayError(
      'NOT_ALLOWED',
      '/exec is off. The person can turn it on with chrome-relay config set allowExec true.',
    ),
};
