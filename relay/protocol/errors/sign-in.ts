import { RelayError } from './relay-error.ts';

const NOT_PERFORMED = 'The action was not performed.';

export const signInErrors = {
  needed: (id: string, host: string, mayType: boolean, cause = '') =>
    new RelayError(
      'SIGN_IN_NEEDED',
      [
        cause || (mayType && 'If you were given credentials for this site, type them. If not:'),
        `Request ${id} asks the person to sign in at ${host}. ${NOT_PERFORMED} Run chrome-relay wait ${id}, then retry.`,
        !cause && 'Or call sign_in to use a stored login.',
      ]
        .filter(Boolean)
        .join(' '),
    ),
  inPersonsHands: (id: string, host: string) =>
    new RelayError(
      'SIGN_IN_NEEDED',
      `The person is signing in at ${host} for request ${id}. ${NOT_PERFORMED} Run chrome-relay wait ${id}, then retry.`,
    ),
  underWay: (host: string) =>
    new RelayError('SEALED', `The relay is signing in at ${host}. ${NOT_PERFORMED} Retry in a few seconds.`),
  noTab: (id: string) =>
    new RelayError('TAB_GONE', `The tab of request ${id} has left the sign-in. Let the agent open the page again.`),
  notReloaded: (host: string) =>
    new RelayError(
      'UNAVAILABLE',
      `The page at ${host} did not load afresh, so nothing secret may be typed into it. Close the tab and open it again.`,
    ),

  whichLogin: (origin: string, names: string[]) =>
    new RelayError('AMBIGUOUS', `${origin} has several logins. Give username as one of ${JSON.stringify(names)}.`),
  noSuchLogin: (origin: string, names: string[]) =>
    new RelayError(
      'NOT_FOUND',
      `${origin} has no login of that name. Give username as one of ${JSON.stringify(names)}.`,
    ),
  noPage: () => new RelayError('BAD_REQUEST', 'This tab shows no web page. Navigate to the sign-in page first.'),
  unsafeOrigin: () =>
    new RelayError(
      'NOT_ALLOWED',
      'Passwords go only to HTTPS and loopback pages. Open the HTTPS address of this page.',
    ),
  loginExists: (origin: string, username: string) =>
    new RelayError(
      'NOT_ALLOWED',
      `${origin} already has a login for ${JSON.stringify(username)}, and it was not changed. Use sign_in, or another username.`,
    ),
  noPasswordField: () =>
    new RelayError('NOT_FOUND', 'There is no field for a new password. Nothing was stored. Name one with target.'),
  passwordTooShort: (length: number) =>
    new RelayError(
      'NOT_ACTIONABLE',
      `The field takes ${length} characters, too few for a safe password. Nothing was stored. Check the target.`,
    ),
  savedNotFilled: () =>
    new RelayError('NOT_ACTIONABLE', 'The login is stored, but the field did not take it. Call create_login again.'),

  unanswered: (id: string) =>
    new RelayError(
      'APPROVAL_PENDING',
      `Request ${id} puts your question to the person. Run chrome-relay wait ${id}, which prints the answer.`,
    ),
  codePending: (id: string) =>
    new RelayError(
      'APPROVAL_PENDING',
      `Request ${id} asks the person for the code. ${NOT_PERFORMED} Run chrome-relay wait ${id}, then make the same call again.`,
    ),
  otherOrigin: (origin: string) =>
    new RelayError(
      'NOT_ALLOWED',
      `The code was given for ${origin}, which the field is not on. It was not entered. Ask again.`,
    ),
  noTextField: () => new RelayError('NOT_ACTIONABLE', 'A code goes only into a text field. Name one with target.'),
  codeNotFilled: () =>
    new RelayError('NOT_ACTIONABLE', 'The field did not take the code. Look at the page, then ask again.'),
};

/** Why `sign_in` turned to the person. */
export const signInCauses = {
  noLogin: (origin: string) => `No login is stored for ${origin}.`,
  notSecure: 'Stored logins go only to HTTPS and loopback pages.',
  vaultShut: 'The vault cannot be opened; chrome-relay logins list says why.',
  noForm: 'The page has no form that a stored login fits.',
  noTotp: 'The site wants a one-time code, and the login has no TOTP secret.',
  rejected: 'The site did not accept the stored login.',
  anotherStep: 'The site wants another step after the stored login.',
};
