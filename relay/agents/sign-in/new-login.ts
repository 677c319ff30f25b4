import pLimit from 'p-limit';
import { inSignInPage, type Spot } from '../../browser/sign-in-page.ts';
import { safeOrigin } from '../../guard/vault/login.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import { hostOf } from '../../protocol/rules.ts';
import type { AgentSession } from '../session.ts';
import { isSameName } from './stored-login.ts';

const USUAL_LENGTH = 20;
const LEAST_LENGTH = 8;
const MOST_LENGTH = 128;

/** The logins that each session made. It may fill those in again, as after a form that was sent back. */
const idsBySession = new WeakMap<AgentSession, Set<string>>();
/** One at a time, so that two calls cannot both find a name free. */
const inTurn = pLimit(1);

/** Stores a new password, and only then puts it into the page. Call it inside `act`. The result is the origin. */
export async function createLogin(session: AgentSession, spot: Spot, username: string): Promise<string> {
  const pageOrigin = spot.frame.context()?.origin ?? '';
  const origin = safeOrigin(pageOrigin);
  if (origin !== pageOrigin) throw signInErrors.unsafeOrigin();
  const limits = await inSignInPage(spot, 'passwordLimits');
  if (!limits) throw signInErrors.noPasswordField();
  const most = limits.most < 0 ? MOST_LENGTH : Math.min(limits.most, MOST_LENGTH);
  if (most < LEAST_LENGTH) throw signInErrors.passwordTooShort(most);

  const length = Math.min(Math.max(USUAL_LENGTH, limits.least), most);
  const password = await inTurn(() => store(session, origin, username, length));
  session.guard.redactor.add(password, hostOf(origin) ?? '');
  session.admission.checkTab(spot.frame.session.tab);
  if (!(await inSignInPage(spot, 'fillPassword', origin, password))) throw signInErrors.savedNotFilled();
  return origin;
}

async function store(session: AgentSession, origin: string, username: string, length: number): Promise<string> {
  const { vault } = session.guard;
  const own = idsBySession.get(session) ?? new Set();
  idsBySession.set(session, own);
  const known = (await vault.find(origin)).find((login) => isSameName(login.username, username));
  if (known && !own.has(known.id)) throw signInErrors.loginExists(origin, known.username);
  if (known) return (await vault.secretOf(known.id)).password;
  const password = vault.generatePassword(length);
  own.add((await vault.add({ url: origin, username, password })).id);
  return password;
}
