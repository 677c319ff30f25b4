import { appName } from '../../protocol/apps.ts';
import type { RequestOutcome } from '../../protocol/control.ts';
import { cliErrors } from '../../protocol/errors/cli.ts';
import type { RelayError } from '../../protocol/errors/relay-error.ts';
import type { RelayState, RequestKind, RequestState } from '../../protocol/state.ts';
import { command, done } from '../command.ts';
import { ask } from '../input.ts';
import { numberFrom } from '../parse.ts';
import { oneLine, paragraphs, remark } from '../terminal.ts';

const WORDING: Record<RequestKind, { wish(request: RequestState): string; reply: string }> = {
  site: { wish: ({ access, host }) => `wants to ${access === 'read' ? 'read' : 'act on'} ${host}`, reply: 'approve' },
  file: { wish: ({ path }) => `wants to use the file ${path}`, reply: 'approve' },
  'sign-in': { wish: ({ host, wall }) => `needs you to sign in to ${host}${wall ? ` (${wall})` : ''}`, reply: 'take' },
  question: { wish: ({ question, host }) => `asks${host ? ` on ${host}` : ''}: "${question}"`, reply: 'answer' },
};

const ERROR_BY_OUTCOME: Partial<Record<RequestOutcome, (id: string) => RelayError>> = {
  denied: cliErrors.denied,
  expired: cliErrors.expired,
  pending: cliErrors.stillPending,
};

function sentenceFor(request: RequestState): string {
  const { kind, app, agent, cwd, profile } = request;
  const who = `${app === 'key' ? agent : appName(app)}${cwd ? ` in ${cwd}` : ''}`;
  return oneLine(`${who}, as ${profile}, ${WORDING[kind].wish(request)}`);
}

export function requestSections({ requests, missed }: RelayState): string {
  const entry = (request: RequestState) =>
    `\n  ${sentenceFor(request)}\n    chrome-relay ${request.taken ? 'done' : WORDING[request.kind].reply} ${request.id}`;
  const list = (heading: string, items: RequestState[]) => items.length > 0 && heading + items.map(entry).join('');
  return paragraphs(list('Waiting for you', requests), list('Missed', missed));
}

export const requestCommands = {
  requests: command({
    summary: 'List what agents have asked of you',
    async run(_input, relay) {
      const state = await relay.call('status', {});
      return done(requestSections(state) || 'Nothing is waiting.', { requests: state.requests, missed: state.missed });
    },
  }),

  approve: command({
    summary: 'Grant a request, to the agent that made it',
    notes:
      'Grant a request, to the agent that made it. A site is granted to read and act, unless you give --read-only.',
    args: ['id'],
    options: {
      once: { help: 'Only this once' },
      always: { help: 'For every agent, from now on' },
      'read-only': { help: 'Only to open and read' },
    },
    async run({ id, once, always, 'read-only': readOnly }, relay) {
      if (once && always) throw cliErrors.usage('approve', 'Choose --once or --always');
      const scope = once ? 'once' : always ? 'always' : 'agent';
      const request = await relay.call('requests.approve', { id, scope, readOnly });
      const level = readOnly ? ', read only' : request.kind === 'site' ? ', to read and act' : '';
      const extent = `${scope === 'agent' ? 'for this agent' : scope}${level}`;
      return done(`Approved ${extent}: ${sentenceFor(request)}`, request);
    },
  }),

  deny: command({
    summary: 'Refuse a request',
    args: ['id'],
    async run({ id }, relay) {
      const request = await relay.call('requests.deny', { id });
      return done(`Denied: ${sentenceFor(request)}`, request);
    },
  }),

  answer: command({
    summary: "Answer an agent's question",
    notes:
      'Answer a question. Without TEXT it prompts, or reads a line from a pipe. A code can be given only that way.',
    args: ['id', 'text?'],
    async run({ id, text }, relay) {
      const { requests } = await relay.call('status', {});
      const request = requests.find((open) => open.id === id.trim().toLowerCase());
      if (request?.secret && text !== undefined) throw cliErrors.secretAsArgument(id);
      if (request && text === undefined) remark(sentenceFor(request));
      // Without an open request there is nothing to ask for, and the relay says what became of it.
      const [answer = text ?? ''] =
        request && text === undefined ? await ask([{ what: 'answer', hidden: request.secret }]) : [];
      await relay.call('requests.answer', { id, answer });
      return done('Answered.');
    },
  }),

  take: command({
    summary: 'Bring forward the tab of a sign-in request, sealed from the agent',
    args: ['id'],
    async run({ id }, relay) {
      await relay.call('requests.take', { id });
      return done(`The tab is yours. It goes back once you are signed in, or with chrome-relay done ${id}`);
    },
  }),

  done: command({
    summary: 'Hand back the tab of a sign-in request',
    args: ['id'],
    async run({ id }, relay) {
      await relay.call('requests.done', { id });
      return done('The agent has its tab back.');
    },
  }),

  wait: command({
    summary: 'Wait until the person has dealt with a request',
    args: ['id'],
    options: { timeout: { value: 'SECONDS', help: 'Give up sooner than the request expires' } },
    async run({ id, timeout }, relay) {
      const timeoutMs = timeout === undefined ? 3_600_000 : Math.round(numberFrom('--timeout', timeout) * 1000);
      const result = await relay.call('requests.wait', { id, timeoutMs });
      const error = ERROR_BY_OUTCOME[result.outcome]?.(id);
      if (error) throw error;
      return done(result.answer ?? `Request ${id} was ${result.outcome}. Try again.`, result);
    },
  }),
};
