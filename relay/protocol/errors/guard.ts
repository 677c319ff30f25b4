import type { Access } from '../rules.ts';
import { RelayError } from './relay-error.ts';

const quote = (text: string) => JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
const NOT_PERFORMED = 'The action was not performed.';

export const guardErrors = {
  paused: () =>
    new RelayError('PAUSED', `This agent is paused. ${NOT_PERFORMED} Ask the person to resume it, then retry.`),

  badHost: (text: string) =>
    new RelayError('BAD_REQUEST', `${quote(text)} is not a host. Give one like app.example.com or *.example.com.`),
  publicSuffix: (suffix: string) =>
    new RelayError('BAD_REQUEST', `*.${suffix} covers unrelated sites. Name one, like *.example.${suffix}.`),
  noRule: (host: string) => new RelayError('NOT_FOUND', `${host} has no such rule. See chrome-relay sites list.`),
  ruleIsShared: (host: string) =>
    new RelayError('BAD_REQUEST', `The rule for ${host} is for every profile. Forget it without naming a profile.`),

  badUrl: () => new RelayError('BAD_REQUEST', 'That is not a URL. Give a whole one, like https://example.com/.'),
  scheme: (scheme: string) =>
    new RelayError('NOT_ALLOWED', `Agents cannot use ${quote(scheme)} pages. Use an http or https URL.`),
  ownPort: () => new RelayError('NOT_ALLOWED', "Agent tabs cannot open the relay's own port. Use another address."),
  blocked: (host: string) =>
    new RelayError('NOT_ALLOWED', `The person has blocked ${host}. ${NOT_PERFORMED} Go on without it, or tell them.`),

  approvalPending: (id: string, wish: string) =>
    new RelayError(
      'APPROVAL_PENDING',
      `Request ${id} asks the person to let you ${wish}. ${NOT_PERFORMED} Run chrome-relay wait ${id}, then retry.`,
    ),
  approvalExpired: (id: string, wish: string) =>
    new RelayError(
      'APPROVAL_EXPIRED',
      `Request ${id} to ${wish} got no answer. ${NOT_PERFORMED} Tell the person, or retry to ask again.`,
    ),
  denied: (id: string, wish: string) =>
    new RelayError('DENIED', `Request ${id} to ${wish} was denied. ${NOT_PERFORMED} Do not retry; tell the person.`),
  readOnly: (host: string) =>
    new RelayError(
      'DENIED',
      `The person allowed only reading on ${host}. ${NOT_PERFORMED} Use read_page, fetch or screenshot, or tell them why you need more.`,
    ),
  cancelled: () => new RelayError('TIMEOUT', `The call was cancelled while it waited. ${NOT_PERFORMED} Retry it.`),

  noRequest: (id: string) => new RelayError('NOT_FOUND', `There is no request ${quote(id)}. See chrome-relay status.`),
  settled: (id: string, outcome: string) =>
    new RelayError('BAD_REQUEST', `Request ${id} is already ${outcome}. See chrome-relay status for open ones.`),
  wrongKind: (id: string, kind: string) =>
    new RelayError(
      'BAD_REQUEST',
      `Request ${id} is a ${kind} request. Use chrome-relay ${kind === 'question' ? 'answer' : 'approve'} ${id} or chrome-relay deny ${id}.`,
    ),
  tooManyRequests: (ids: string[]) =>
    new RelayError(
      'TOO_MANY',
      `${ids.length} of your requests are waiting for the person. ${NOT_PERFORMED} Run chrome-relay wait ${ids[0]}, then retry.`,
    ),

  noLocalFiles: () =>
    new RelayError('NOT_ALLOWED', "A remote key cannot use this machine's files. Run the agent on this machine."),
  dataFolder: () => new RelayError('NOT_ALLOWED', "Agents cannot use the relay's data folder. Choose another path."),
  noFile: (path: string) => new RelayError('NOT_FOUND', `${quote(path)} does not exist. Check the path.`),
  badPath: (path: string, cause: string) =>
    new RelayError('BAD_REQUEST', `${quote(path)} cannot be used (${cause}). Choose another path.`),

  unknownSetting: (name: string, known: string[]) =>
    new RelayError('BAD_REQUEST', `There is no setting ${quote(name)}. The settings are ${known.join(', ')}.`),
  badSetting: (name: string, wanted: string, text: string) =>
    new RelayError('BAD_REQUEST', `${name} must be ${wanted}, and ${quote(text)} is not.`),
  badCursor: () => new RelayError('BAD_REQUEST', 'cursor: pass the cursor of an earlier answer, unchanged.'),

  noKeychain: (cause: string) =>
    new RelayError(
      'UNAVAILABLE',
      `The vault needs the system keychain, which did not answer (${cause}). Nothing was stored. Unlock it, or on Linux start a Secret Service such as gnome-keyring, then retry.`,
    ),
  vaultKeyMissing: (path: string) =>
    new RelayError(
      'UNREADABLE_FILE',
      `The key of ${path} is not in the keychain. Restore the keychain, or move that file away to start an empty vault.`,
    ),
  vaultDamaged: (path: string) =>
    new RelayError(
      'UNREADABLE_FILE',
      `${path} is damaged or has another key. Restore it from a backup, or move it away.`,
    ),
  noLogin: (id: string) => new RelayError('NOT_FOUND', `There is no login ${quote(id)}. See chrome-relay logins list.`),
  badOrigin: () =>
    new RelayError('BAD_REQUEST', 'A login needs an HTTPS or loopback address, like https://app.example.com.'),
  badTotp: () =>
    new RelayError(
      'BAD_REQUEST',
      "The TOTP secret is not valid. Give the site's base32 set-up key or otpauth://totp URI.",
    ),
  badCsv: (cause: string) =>
    new RelayError('BAD_REQUEST', `${cause}. Nothing was imported. Export a CSV file from the password manager again.`),
  csvTooLarge: (megabytes: number) =>
    new RelayError('TOO_LARGE', `The file is over ${megabytes} MB. Nothing was imported. Split it into smaller files.`),
};

/** What a request asks for, worded to follow "to". */
export const wishes = {
  site: (host: string, access: Access) => (access === 'read' ? `read ${host}` : `act on ${host}`),
  file: (path: string, access: Access) => `${access === 'read' ? 'read' : 'write to'} ${quote(path)}`,
};
