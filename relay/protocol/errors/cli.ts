import { RelayError } from './relay-error.ts';

const badRequest = (detail: string) => new RelayError('BAD_REQUEST', detail);

export const cliErrors = {
  unknownCommand: (typed: string, similar: string[]) =>
    badRequest(
      `There is no command "${typed}". ${similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See chrome-relay --help.'}`,
    ),
  usage: (command: string, cause: string) => badRequest(`${cause}. See chrome-relay ${command} --help.`),
  notANumber: (name: string, text: string) => badRequest(`${name} must be a number, and "${text}" is none.`),
  notJson: (name: string, cause: string) =>
    badRequest(`${name} must be JSON (${cause}). Put it in single quotes, or give - and pipe it in.`),
  notATime: (name: string, text: string) =>
    badRequest(`${name} cannot be "${text}". Write it like 2h, 3 days, yesterday, 14:30 or 2027-01-31 14:30.`),
  unknownSetting: (name: string, known: string[]) =>
    badRequest(`There is no setting "${name}". Choose from ${known.join(', ')}.`),
  secretAsArgument: (id: string) =>
    badRequest(`This answer is secret, so it may not be an argument. Run chrome-relay answer ${id} and type it there.`),
  nothingEntered: (what: string) => badRequest(`No ${what} was given. Type it at the prompt, or pipe it in.`),
  inputTooLarge: (name: string, bytes: number) =>
    new RelayError('TOO_LARGE', `${name} holds more than ${bytes / 2 ** 20} MB. Check that it is the right file.`),
  file: (cause: string) => badRequest(`${cause}. Check the path and its permissions.`),
  denied: (id: string) => new RelayError('DENIED', `The person denied request ${id}. Nothing was done.`),
  expired: (id: string) =>
    new RelayError('APPROVAL_EXPIRED', `Nobody answered request ${id}. Nothing was done; tell the person.`),
  stillPending: (id: string) =>
    new RelayError('APPROVAL_PENDING', `Request ${id} is still open. Run chrome-relay wait ${id} again.`),
};
