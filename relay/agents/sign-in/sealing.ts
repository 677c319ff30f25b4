import { ifPageGone } from '../../browser/link/chrome-error.ts';
import { inSignInPage } from '../../browser/sign-in-page.ts';
import type { Tab } from '../../browser/tab.ts';
import type { RelayError } from '../../protocol/errors/relay-error.ts';
import { signInErrors } from '../../protocol/errors/sign-in.ts';
import type { AgentSession } from '../session.ts';
import { forgetHistory } from './afresh.ts';
import { Bystanders } from './bystanders.ts';
import type { Passage } from './passage.ts';

/** The sign-ins that are under way in sealed tabs. */
export class Sealings {
  readonly #all = new Set<Bystanders>();

  /** Runs a sign-in that seals its tab. However it ends, the tab and its bystanders go back to the agent. */
  async during<Result>(passage: Passage, signIn: () => Promise<Result>): Promise<Result> {
    const { tab } = passage;
    const bystanders = new Bystanders(passage);
    this.#all.add(bystanders);
    tab.awake.hold();
    try {
      await bystanders.start();
      return await signIn();
    } finally {
      // The person may have taken the tab over from one of the relay's own steps.
      const isOurs = tab.seal === 'relay' || (tab.seal === 'person' && passage.handedFor);
      if (isOurs && !tab.gone) await giveBack(tab).catch(ifPageGone);
      tab.awake.release();
      await bystanders.end();
      this.#all.delete(bystanders);
      passage.session.agents.emit('change');
    }
  }

  /** Why an agent may not use this tab, or go to this address, just now. */
  refusal({ agent, profile }: AgentSession, tab: Tab | undefined, url?: string): RelayError | undefined {
    for (const bystanders of this.#all) {
      const { session, handedFor, host } = bystanders.passage;
      if (session.agent.id !== agent.id || session.profile !== profile || !bystanders.covers(tab, url)) continue;
      return handedFor
        ? signInErrors.inPersonsHands(handedFor.id, handedFor.ask.host ?? host)
        : signInErrors.underWay(host);
    }
    return undefined;
  }
}

/** The fields are wiped under the relay's own seal, where no password manager keeps the debugger away. */
async function giveBack(tab: Tab): Promise<void> {
  try {
    await tab.setSeal('relay');
    await Promise.all([...tab.frames.all().map((frame) => inSignInPage({ frame }, 'wipe')), forgetHistory(tab)]);
  } finally {
    if (tab.seal === 'relay' && !tab.gone) await tab.setSeal(undefined);
  }
}
