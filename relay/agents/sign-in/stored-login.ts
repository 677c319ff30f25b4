import type { Frame } from '../../browser/frame.ts';
import { type FormStep, inSignInPage } from '../../browser/sign-in-page.ts';
import type { LoginInfo } from '../../protocol/control.ts';
import { signInCauses, signInErrors } from '../../protocol/errors/sign-in.ts';
import { DRAW_MS, sealAfresh } from './afresh.ts';
import type { Passage } from './passage.ts';

const LOOK_MS = 100;
/** How long a site may take over one step. */
const ANSWER_MS = 8000;
const ENTER = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 };

interface Form {
  frame: Frame;
  step: FormStep;
  loaderId: string;
}

export function chooseLogin(logins: LoginInfo[], origin: string, username?: string): LoginInfo | undefined {
  if (logins.length === 0) return undefined;
  const names = logins.map((login) => login.username);
  const exact = logins.filter((login) => username === undefined || login.username === username);
  const fitting = exact.length > 0 ? exact : logins.filter((login) => isSameName(login.username, username ?? ''));
  if (fitting.length === 0) throw signInErrors.noSuchLogin(origin, names);
  if (fitting.length > 1) throw signInErrors.whichLogin(origin, names);
  return fitting[0];
}

export function isSameName(one: string, other: string): boolean {
  return one.trim().toLowerCase() === other.trim().toLowerCase();
}

/** The step that the page shows, in a frame that has the login's origin, as has every frame around it. */
export async function findForm({ tab }: Passage, origin: string): Promise<Form | undefined> {
  const isOwn = (frame?: Frame): boolean => !frame || (frame.context()?.origin === origin && isOwn(frame.parent));
  for (const frame of tab.frames.all().filter(isOwn)) {
    const { loaderId } = frame;
    const step = await inSignInPage({ frame }, 'formStep');
    // A signed-in page may well have a lone field for an address or a code.
    if (step && (step === 'password' || tab.wall)) return { frame, step, loaderId };
  }
  return undefined;
}

/** Fills and submits each step once, in the sealed tab. The result is why it could not finish, if it could not. */
export async function useLogin(passage: Passage, login: LoginInfo): Promise<string | undefined> {
  const { tab, session } = passage;
  const done = new Set<FormStep>();
  await sealAfresh(passage, 'relay');
  let form = await nextForm(passage, login.origin, undefined);
  if (!form && !passage.looksThrough) return signInCauses.noForm;
  for (; form; form = await nextForm(passage, login.origin, form)) {
    if (done.has(form.step) || (form.step === 'username' && done.has('password'))) return signInCauses.rejected;
    if (form.step === 'code' && !login.hasTotp) return signInCauses.noTotp;
    session.guard.checkPaused(session.agent.id);
    if (tab.seal !== 'relay') return signInCauses.anotherStep;
    done.add(form.step);
    if (!(await submit(passage, login, form))) return signInCauses.noForm;
  }
  return tab.popups.hasFinished || (!tab.gone && passage.looksThrough) ? undefined : signInCauses.anotherStep;
}

async function submit(passage: Passage, { id, origin, username }: LoginInfo, form: Form): Promise<boolean> {
  const { tab, host, session } = passage;
  const { vault, redactor } = session.guard;
  const { frame, step, loaderId } = form;
  const { url } = tab;
  const password = step === 'password' ? (await vault.secretOf(id)).password : undefined;
  const code = step === 'code' ? await vault.totpCode(id) : undefined;
  redactor.add(password ?? code ?? '', host);
  if ((await inSignInPage(form, 'fillStep', origin, { username, password, code })) === false) return false;
  passage.record('type', `stored ${step}`, url);
  // The page gets a moment to enable its button, or to submit by itself.
  const isLeaving = () => frame.loaderId !== loaderId || (frame.loading && frame.heading !== undefined);
  if (await tab.until(isLeaving, LOOK_MS)) return true;
  if ((await inSignInPage(form, 'submitStep')) === false) {
    await tab.root.post('Input.dispatchKeyEvent', { ...ENTER, type: 'keyDown', text: '\r' });
    await tab.root.post('Input.dispatchKeyEvent', { ...ENTER, type: 'keyUp' });
  }
  passage.record('click', 'submit', url);
  return true;
}

/** The form that follows `last`, which is `last` again if the site keeps showing it. Nothing once the tab has none. */
async function nextForm(passage: Passage, origin: string, last: Form | undefined): Promise<Form | undefined> {
  const { tab } = passage;
  const deadline = performance.now() + (last ? ANSWER_MS : DRAW_MS);
  for (;;) {
    const form = await findForm(passage, origin);
    const isNew = form && (form.step !== last?.step || form.loaderId !== last.loaderId);
    if (tab.gone || tab.seal !== 'relay') return undefined;
    if (isNew || performance.now() > deadline) return form;
    const isElsewhere = () => Boolean(tab.wall) && (tab.wall === 'captcha' || URL.parse(tab.url)?.origin !== origin);
    if (form) await tab.until(() => form.frame.loaderId !== form.loaderId, LOOK_MS);
    else if (
      await passage.rests(
        () => passage.looksThrough || isElsewhere(),
        LOOK_MS,
        () => Boolean(tab.wall) && !isElsewhere(),
      )
    )
      return findForm(passage, origin);
    else await tab.until(() => false, LOOK_MS / 4);
  }
}
