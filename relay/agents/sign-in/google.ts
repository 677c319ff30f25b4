import { inSignInPage } from '../../browser/sign-in-page.ts';
import { hostOf } from '../../protocol/rules.ts';
import { isGoogle } from '../../protocol/sign-in.ts';
import { sealAfresh } from './afresh.ts';
import type { Passage } from './passage.ts';
import type { Sealings } from './sealing.ts';

const LOOK_MS = 100;
const STEP_MS = 15_000;
/** How long each screen may stay before it counts as one for the person. Google draws them piece by piece. */
const PATIENCE_MS = { other: 1000, loading: 5000, chooser: 5000, confirmation: 5000 };
const TARGETS = { chooser: 'Google account', confirmation: 'Google Continue' };

/** The account that a site is signed in to: that of its rule, else the profile's own. */
function accountFor({ session: { guard, profile, agents }, home }: Passage): string {
  const own = agents.profiles.states().find(({ id }) => id === profile.id)?.email;
  return (guard.grants.accountFor(profile.id, hostOf(home) ?? '') ?? own ?? '').toLowerCase();
}

/** The next screen that the relay may press on. Nothing once the tab has left Google, or needs the person. */
async function nextScreen({ tab }: Passage, account: string, pressed: Set<string>, deadline: number) {
  let seen = { key: '', at: 0 };
  while (isGoogle(tab.url) && !tab.gone && !tab.isPaused && tab.seal !== 'person' && performance.now() < deadline) {
    const screen = (await inSignInPage({ frame: tab.frames.main }, 'googleScreen', account)) ?? 'loading';
    const isOurs = (screen === 'chooser' || screen === 'confirmation') && account !== '' && !pressed.has(screen);
    const key = `${screen} ${tab.url}`;
    // Seen twice, so that a list of permissions which is drawn a moment after its button is not missed.
    if (isOurs && key === seen.key && tab.frames.main.hasReached('load')) return screen;
    if (key !== seen.key) seen = { key, at: performance.now() };
    if (performance.now() - seen.at > PATIENCE_MS[screen]) break;
    await tab.until(() => !isGoogle(tab.url), LOOK_MS);
  }
  return undefined;
}

/** Chooses the account and presses Continue, once each. It never types, and leaves every other screen as it is. */
export async function passGoogle(passage: Passage, sealings: Sealings): Promise<void> {
  const { tab } = passage;
  const account = accountFor(passage);
  const pressed = new Set<string>();
  const deadline = performance.now() + STEP_MS;
  const next = () => nextScreen(passage, account, pressed, deadline);
  // Signing in is acting on the site that asks for it. Google often only sends the tab on, which needs no seal.
  if (!passage.session.allows(passage.home, 'act') || !(await next())) return;
  await sealings.during(passage, async () => {
    await sealAfresh(passage, 'relay');
    for (let screen = await next(); screen; screen = await next()) {
      const { url } = tab;
      // No answer means that the page has gone, as it does after a press.
      if ((await inSignInPage({ frame: tab.frames.main }, 'pressOnGoogle', account, screen)) === false) continue;
      pressed.add(screen);
      passage.record('click', TARGETS[screen], url);
    }
    // Unsealing restarts the debugger, which must not come between a popup and its message to the opener.
    if (!isGoogle(tab.url)) await passage.rests(() => tab.wall !== undefined, PATIENCE_MS.loading);
  });
}
