import { inSignInPage, type Spot } from '../../browser/sign-in-page.ts';
import { MINUTE } from '../../guard/durations.ts';
import { DENIAL_MS, PERSON_WAIT_MS } from '../../guard/guard.ts';
import type { Ask, PersonRequest } from '../../guard/request.ts';
import { guardErrors } from '../../protocol/errors/guard.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import { hostOf } from '../../protocol/rules.ts';
import type { AgentSession } from '../session.ts';

/** An answer that came after its call had given up is kept this long for the retry. */
const KEPT_MS = 5 * MINUTE;
const WISH = 'answer your question';

const originsByRequest = new WeakMap<PersonRequest, string>();

/** The request for this question: the last one if its outcome has yet to be told, else a pending one. */
function requestFor({ guard: { requests } }: AgentSession, ask: Ask): PersonRequest {
  const last = requests.latest(ask);
  const age = Date.now() - (last?.settledAt ?? 0);
  const isUntold = last && !last.spent && last.outcome !== 'withdrawn' && age < KEPT_MS;
  return isUntold || (last?.outcome === 'denied' && age < DENIAL_MS) ? last : requests.raise(ask);
}

/** Each answer is handed out once. */
async function answerTo({ guard, agent }: AgentSession, request: PersonRequest, signal?: AbortSignal): Promise<string> {
  const { id, ask } = request;
  await guard.requests.wait(id, PERSON_WAIT_MS, signal);
  guard.checkPaused(agent.id);
  if (signal?.aborted || request.outcome === 'withdrawn') throw guardErrors.cancelled();
  if (request.outcome === 'pending') throw ask.secret ? signInErrors.codePending(id) : signInErrors.unanswered(id);
  if (request.outcome === 'denied') throw guardErrors.denied(id, WISH);
  if (request.spent) throw guardErrors.settled(id, 'used');
  request.spent = true;
  if (request.outcome === 'expired') throw guardErrors.approvalExpired(id, WISH);
  return request.answer ?? '';
}

export function askPerson(session: AgentSession, question: string, signal?: AbortSignal): Promise<string> {
  return answerTo(session, requestFor(session, { kind: 'question', subject: session.subject, question }), signal);
}

/**
 * Asks for a code and enters it. Call it inside `act`. `find` gives the field, and is asked again once the person has
 * answered, since the page may have been drawn anew.
 */
export async function enterCode(
  session: AgentSession,
  question: string,
  find: () => Promise<Spot>,
  signal?: AbortSignal,
) {
  const originOf = ({ frame }: Spot) => frame.context()?.origin ?? '';
  const asked = await find();
  const host = hostOf(originOf(asked));
  if (!host) throw signInErrors.noPage();
  if (!(await inSignInPage(asked, 'isTextField'))) throw signInErrors.noTextField();
  const request = requestFor(session, { kind: 'question', subject: session.subject, question, host, secret: true });
  const origin = originsByRequest.get(request) ?? originOf(asked);
  originsByRequest.set(request, origin);
  const code = (await answerTo(session, request, signal)).trim();
  const field = await find();
  if (originOf(field) !== origin) throw signInErrors.otherOrigin(origin);
  if ((await inSignInPage(field, 'fillCode', origin, code)) === false) throw signInErrors.codeNotFilled();
}
