import { ifPageGone } from '../../browser/link/chrome-error.ts';
import { PERSON_WAIT_MS } from '../../guard/guard.ts';
import { safeOrigin } from '../../guard/vault/login.ts';
import type { LoginInfo } from '../../protocol/control.ts';
import { hasCode } from '../../protocol/errors/relay-error.ts';
import { signInCauses, signInErrors } from '../../protocol/errors/sign-in.ts';
import type { Action } from '../action.ts';
import type { Via } from '../session.ts';
import { hearFrom } from './afresh.ts';
import type { Passage } from './passage.ts';
import { chooseLogin, findForm, useLogin } from './stored-login.ts';

const HEAR_MS = 3000;

/**
 * Signs in on the tab's page from the vault, else through the person. The result is the stored login's user name, if
 * that did it. A provider's page needs no grant for this, and gets none: the site that sent the tab there does.
 */
export async function signIn(passage: Passage, via: Via, username?: string): Promise<string | undefined> {
  const { tab, session } = passage;
  const { signIns } = session;
  const deadline = performance.now() + PERSON_WAIT_MS;
  await tab.until(() => !passage.work || passage.handedFor !== undefined, PERSON_WAIT_MS, via.signal);
  if (passage.handedFor) return void (await signIns.pass(tab, { ...via, waits: true, deadline }));
  if (!passage.host) throw signInErrors.noPage();
  await hearFrom(tab, HEAR_MS, via.signal);
  const isAtProvider = !tab.frames.main.visible && passage.wall !== undefined;
  const destination = isAtProvider ? passage.home : tab.url;
  const action: Action = {
    ...via,
    name: 'sign-in',
    access: 'act',
    tab,
    destination,
    waits: false,
    target: passage.host,
  };
  return session.act(action, async () => {
    const { login, cause } = await tryVault(passage, username);
    if (login && !cause) return login.username;
    if (tab.gone) throw tab.gone;
    Object.assign(passage, { typingAt: undefined, quietWall: undefined });
    await signIns.pass(tab, { ...via, waits: true, deadline, cause });
    return undefined;
  });
}

async function tryVault(passage: Passage, username?: string): Promise<{ login?: LoginInfo; cause?: string }> {
  const { tab, session } = passage;
  const { walls, sealings } = session.signIns;
  const origin = safeOrigin(tab.url);
  if (!origin) return { cause: signInCauses.notSecure };
  let logins: LoginInfo[];
  try {
    logins = await session.guard.vault.find(origin);
  } catch (error) {
    if (!hasCode(error, 'UNAVAILABLE', 'UNREADABLE_FILE')) throw error;
    return { cause: signInCauses.vaultShut };
  }
  const login = chooseLogin(logins, origin, username);
  if (!login) return { cause: signInCauses.noLogin(origin) };
  if (!(await findForm(passage, origin))) return { cause: signInCauses.noForm };
  session.admission.checkTab(tab);
  const { request } = passage;
  walls.stepBack(passage);
  const cause = await passage.run(() => sealings.during(passage, () => useLogin(passage, login)));
  // Other tabs that are waiting at the same wall can now go on.
  if (!cause && request?.outcome === 'pending' && !request.taken) session.guard.requests.done(request.id);
  if (!tab.gone) await tab.debuggee.whenReady().catch(ifPageGone);
  return { login, cause };
}
