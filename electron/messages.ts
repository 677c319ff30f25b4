import { agentName, folderName, keepEnd, oneLine, requestVerb } from '../relay/protocol/app/wording.ts';
import { appName } from '../relay/protocol/apps.ts';
import type { ControlParams } from '../relay/protocol/control.ts';
import type { Notice, RequestState } from '../relay/protocol/state.ts';
import { intentHandlers } from './intent-handlers.ts';
import type { Shell } from './shell.ts';

/** What a notification says and does. A click opens the popover, unless `onClick` says otherwise. */
export interface Message {
  title: string;
  lines: string[];
  buttons?: Record<string, () => unknown>;
  onClick?(): unknown;
  onReply?(reply: string): unknown;
}

/** The system cuts a long notification at its end, so the subject comes first and is short enough to fit. */
const SUBJECT_LENGTH = 44;
const QUESTION_LENGTH = 200;

export function requestMessage(request: RequestState, { relay }: Shell): Message {
  const { id, kind, agent, host, path, question, secret, access, profile, cwd } = request;
  const subject = kind === 'question' && !secret ? undefined : (path ?? host);
  const title = `${agentName(agent)} ${requestVerb(request)}`;
  const lines = [
    subject && keepEnd(subject, SUBJECT_LENGTH),
    `as ${profile}${cwd ? `, from ${keepEnd(folderName(cwd), SUBJECT_LENGTH)}` : ''}`,
    question && (question.length > QUESTION_LENGTH ? `${question.slice(0, QUESTION_LENGTH)}…` : question),
  ].flatMap((line) => (line ? oneLine(line) : []));

  const approve = (choice: Omit<ControlParams<'requests.approve'>, 'id'>) => () =>
    relay.call('requests.approve', { id, ...choice });
  const deny = () => relay.call('requests.deny', { id });
  const take = () => relay.call('requests.take', { id });
  const allow = { 'Allow This Agent': approve({ scope: 'agent' }), 'Allow Once': approve({ scope: 'once' }) };
  const readOnly = { 'Allow Read Only': approve({ scope: 'agent', readOnly: true }) };

  switch (kind) {
    case 'site': {
      // The first button is the one that shows without hovering.
      const first = access === 'read' ? readOnly : allow;
      const buttons = { ...first, ...allow, 'Always Allow': approve({ scope: 'always' }), ...readOnly, Deny: deny };
      return { title, lines, buttons };
    }
    case 'file':
      return { title, lines, buttons: { ...allow, Deny: deny } };
    case 'sign-in':
      return { title, lines, buttons: { 'Sign In': take, Deny: deny }, onClick: take };
    case 'question':
      // A reply field would show a code in the clear.
      return { title, lines, onReply: secret ? undefined : (answer) => relay.call('requests.answer', { id, answer }) };
  }
}

export function noticeMessage(notice: Notice, shell: Shell): Message {
  switch (notice.kind) {
    case 'profile-dropped':
      return {
        title: 'A Chrome profile went offline',
        lines: [`An agent needs ${oneLine(notice.profile)}. Open that profile in Chrome.`],
      };
    case 'debugging-cancelled':
      return {
        title: 'All agents are paused',
        lines: [`You pressed Cancel on the debugging bar in ${oneLine(notice.profile)}.`],
        buttons: { Resume: () => shell.relay.call('resume', {}) },
      };
    case 'refused': {
      const { caller, reason, fix, app } = notice.refusal;
      const allow = (key: string) => () => intentHandlers.allowApp({ app: key, allowed: true }, shell);
      return {
        title: `Refused ${caller}`,
        lines: [oneLine(`${reason} ${fix}`)],
        buttons: app ? { [`Allow ${appName(app)}`]: allow(app) } : undefined,
      };
    }
  }
}
