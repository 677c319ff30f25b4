import { createLogin } from '../../agents/sign-in/new-login.ts';
import { askPerson, enterCode } from '../../agents/sign-in/questions.ts';
import { signIn } from '../../agents/sign-in/sign-in.ts';
import { type Handlers, Visit, visiting } from '../call.ts';
import { outline } from '../outline.ts';
import { lines } from '../output.ts';
import { Page } from '../page.ts';
import { AFTER_NAVIGATION } from '../readiness.ts';
import { lookAfter, perform, whyUnseen } from '../report.ts';
import { withTarget } from '../targets.ts';

function spotOf(visit: Visit, name: string) {
  return withTarget(visit, name, 'fill', async ({ document, id }) => ({
    frame: document.frame,
    objectId: await document.objectOf(id),
  }));
}

/** The page that a sign-in led to, which for a popup that has closed is its opener. */
async function pageAfter(visit: Visit): Promise<string> {
  const { call, page, tab } = visit;
  const { opener } = tab.popups;
  if (!tab.gone || !opener) return lookAfter(visit, AFTER_NAVIGATION, 0, outline);
  const back = await pageAfter(new Visit(call, Page.of(page.session, opener)));
  return lines(`The popup closed. Back in tab ${opener.id}.`, back);
}

export const signInHandlers: Handlers<'sign_in' | 'create_login' | 'ask_user'> = {
  sign_in: ({ username, tab_id }, call) =>
    visiting(call, tab_id, async (visit) => {
      const { session } = visit.page;
      const via = { via: call.tool, signal: call.signal };
      const name = await signIn(session.signIns.of(session, visit.tab), via, username);
      const outcome = name === undefined ? 'The sign-in was done without a stored login.' : `Signed in as ${name}.`;
      return lines(outcome, await pageAfter(visit).catch(whyUnseen));
    }),

  create_login: ({ username, target, tab_id }, call) =>
    visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'create-login', target }, async () => {
        const spot = target ? await spotOf(visit, target) : { frame: (await visit.main()).frame };
        const origin = await createLogin(visit.page.session, spot, username);
        return `Stored a login for ${username} at ${origin}, and filled in its password. Fill in the rest and submit.`;
      }),
    ),

  async ask_user({ question, target, tab_id }, call) {
    const { agents, caller, tool: via, signal } = call;
    if (target === undefined) {
      const session = agents.toolSession(caller);
      const answer = await session.act({ name: 'ask', via, access: 'none' }, () =>
        askPerson(session, question, signal),
      );
      return { text: `The person answered: ${answer}`, data: { answer } };
    }
    return visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'type', target }, async () => {
        await enterCode(visit.page.session, question, () => spotOf(visit, target), signal);
        return "The person's code is in the field.";
      }),
    );
  },
};
