import { commandExpression, type Launch, OPENER, type PageMessages, SELF, type WindowAct } from '../page/messages.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { RelayError } from '../protocol/errors/relay-error.ts';
import { LIMITS } from '../protocol/limits.ts';
import { hostOf } from '../protocol/rules.ts';
import type { Frame } from './frame.ts';
import { ifPageGone } from './link/chrome-error.ts';
import { blank } from './navigation.ts';
import type { Tab } from './tab.ts';

/** How long a popup may take to reach its first page before the agent is shown it anyway. */
const OPENING_MS = 5000;
const STEP_MS = 10_000;

/** What ties a popup to the frame that opened it. */
interface Bond {
  /** The opener's name for its stand-in. */
  id: string;
  name: string;
  opener: Frame;
  /** Null for `noopener`. */
  openerFacts: { origin: string; href: string; functions: string[] } | null;
  /** Set if it is only there for a download. */
  linkName?: string;
  popup?: Tab;
  /** Things are done to a popup in the order asked, once it is there. */
  queue: Promise<unknown>;
}

const originOf = (frame: Frame) => {
  const origin = frame.context()?.origin ?? '';
  return hostOf(origin) ? origin : 'null';
};

/** Opens hidden tabs for a page's popups, and carries what popup and opener do to each other's stand-ins. */
export class Popups {
  readonly #tab: Tab;
  readonly #bonds = new Set<Bond>();
  /** Set if this tab is itself a popup. */
  #own: Bond | undefined;
  /** The tab that opened it, also if that was a real popup which the extension caught. */
  opener: Tab | undefined;
  /** Its own script, or its opener's, has closed it. */
  hasFinished = false;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** The tab that holds its real `Window`, and no stand-in. */
  get realOpener(): Tab | undefined {
    return this.#own ? undefined : this.opener;
  }

  /** The page, which the person has, is about to need the debugger to reach its opener. */
  async tether(): Promise<void> {
    const { debuggee, pages, frames, seal } = this.#tab;
    if (!this.#own || seal !== 'person') return;
    for (let tries = 0; tries < 3 && !(await pages.shim(frames.main, 'attached')); tries++) {
      debuggee.insists = true;
      if (!debuggee.isReady) debuggee.restart();
      await debuggee.whenReady().catch(ifPageGone);
      debuggee.insists = false;
    }
  }

  /** A tab that the person has is never closed under them, so it is taken back first. */
  async finish(): Promise<void> {
    const tab = this.#tab;
    this.hasFinished = true;
    if (tab.seal === 'person') await tab.profile.call('hide', { tabId: tab.id }).catch(ifPageGone);
    await tab.close();
  }

  /** Runs in each new document of a popup, after the shim. */
  startScript(): string {
    return this.#own ? commandExpression('becomePopup', [this.#own.openerFacts]) : '';
  }

  open({ id, name, launch, keepsOpener, storage, functions }: PageMessages['open'], opener: Frame): void {
    const named = name ? [...this.#bonds].find((bond) => bond.name === name && bond.opener === opener) : undefined;
    if (named) {
      named.id = id;
      if (launch.url !== 'about:blank') this.pass({ id, deed: { act: 'navigate', launch } }, opener);
      return;
    }
    const origin = originOf(opener);
    const openerFacts = keepsOpener ? { origin, href: opener.url, functions } : null;
    this.#start({ id, name, opener, openerFacts, queue: Promise.resolve() }, launch, storage);
  }

  /** Loads a link with `download` in a tab that nobody is shown. */
  download(url: string, linkName: string, opener: Frame): void {
    this.#start({ id: '', name: '', opener, openerFacts: null, linkName, queue: Promise.resolve() }, { url }, []);
  }

  #start(bond: Bond, launch: Launch, storage: string[][]): void {
    this.#bonds.add(bond);
    bond.queue = this.#launch(bond, originOf(bond.opener), launch, storage).catch((error) => {
      this.#tab.notify(
        `${bond.linkName === undefined ? 'A popup did not open' : 'A download was not saved'}. ${RelayError.from(error).message}`,
      );
      this.#release(bond);
      return bond.popup?.close();
    });
  }

  pass({ id, deed }: PageMessages['window'], from: Frame): void {
    const own = from.parent ? undefined : this.#own;
    const origin = originOf(from);
    if (id === SELF && own && deed.act === 'close') void own.queue.then(() => this.finish());
    else if (id === OPENER && own?.openerFacts && deed.act !== 'close') {
      own.queue = own.queue.then(() => perform(deed, own.opener, own.id, origin)).catch(ifPageGone);
    } else {
      const bond = [...this.#bonds].find((bond) => bond.id === id && bond.opener === from);
      if (bond)
        bond.queue = bond.queue
          .then(() => bond.popup && perform(deed, bond.popup.frames.main, OPENER, origin))
          .catch(ifPageGone);
    }
  }

  end(): void {
    if (this.#own) this.#own.opener.session.tab.popups.#release(this.#own);
    for (const { popup } of this.#bonds)
      if (popup) void popup.pages.shimWhenBack(popup.frames.main, 'learn', OPENER, { closed: true });
  }

  /**
   * A navigation that the relay started would count as typed by the person, and get cookies that a link from another
   * site never does. So the new tab first takes on the opener's origin, with an empty page, and leaves from there.
   */
  async #launch(bond: Bond, origin: string, launch: Launch, storage: string[][]): Promise<void> {
    const popup = await this.#tab.policy.openPopup(this.#tab);
    const { root, frames, pages } = popup;
    bond.popup = popup;
    popup.popups.#own = bond;
    popup.popups.opener = this.#tab;
    popup.awake.hold();
    popup.awake.release();
    await root.own('Page.addScriptToEvaluateOnNewDocument', {
      source: popup.popups.startScript(),
      runImmediately: true,
    });
    if (origin !== 'null')
      await visitBlank(popup, bond.opener.url.startsWith(`${origin}/`) ? bond.opener.url : `${origin}/`);
    await pages.shim(frames.main, 'prepare', bond.name, storage);
    popup.downloads.linkName = bond.linkName;
    const { loaderId } = frames.main;
    const hasArrived = () => frames.main.loaderId !== loaderId && frames.main.context() !== undefined;
    if (origin !== 'null' || launch.url !== 'about:blank') await pages.shim(frames.main, 'launch', launch);

    let told: string | null = 'about:blank';
    popup.on('step', () => {
      const href = originOf(frames.main) === originOf(bond.opener) ? frames.main.url : null;
      if (!hasArrived() || href === told || !bond.openerFacts) return;
      told = href;
      void this.#tab.pages.shimWhenBack(bond.opener, 'learn', bond.id, { href });
    });
    if (origin !== 'null' || launch.url !== 'about:blank')
      await popup.until(hasArrived, bond.linkName === undefined ? OPENING_MS : LIMITS.commandMs);
    // A tab that was opened only for a download is never shown, and closes with it.
    if (popup.gone || (popup.downloads.isBusy && !hasArrived())) return;
    if (bond.linkName !== undefined) throw browserErrors.downloadFailed('the server did not answer');
    popup.opening = false;
    popup.refresh();
  }

  #release(bond: Bond): void {
    if (this.#bonds.delete(bond)) void this.#tab.pages.shimWhenBack(bond.opener, 'learn', bond.id, { closed: true });
  }
}

async function visitBlank({ root, frames }: Tab, address: string): Promise<void> {
  const url = address.replace(/#.*/s, '');
  const bypass = (on: boolean) => {
    if (root.tab.network.bypassesWorkers) return;
    if (on) void root.post('Network.enable');
    void root.post('Network.setBypassServiceWorker', { bypass: on });
    if (!on) void root.post('Network.disable');
  };
  bypass(true);
  await root.interception.serveBlank(url);
  const { loaderId } = await root.own('Page.navigate', { url });
  await root.tab.until(() => frames.main.loaderId === loaderId && frames.main.hasReached('load'), STEP_MS);
  bypass(false);
  await root.interception.serveBlank(undefined);
}

/** `origin` is the sender's, as Chrome reports it. Each act is allowed where it is between real windows. */
async function perform(deed: WindowAct, frame: Frame, senderId: string, origin: string): Promise<unknown> {
  const { session } = frame;
  const { tab } = session;
  if (deed.act === 'close') return tab.popups.finish();
  await tab.until(() => tab.debuggee.isReady && frame.context() !== undefined, STEP_MS);
  const isSameOrigin = origin !== 'null' && origin === originOf(frame);
  // While the tab is sealed, a page that an agent may have changed gets to do nothing to it but post.
  if (tab.seal && tab.seal !== 'beside' && deed.act !== 'post') return undefined;
  switch (deed.act) {
    case 'post':
      if (deed.targetOrigin !== '*' && deed.targetOrigin !== originOf(frame)) return undefined;
      return tab.pages.shimWhenBack(frame, 'receive', senderId, origin, deed.data);
    case 'navigate':
      if (isSameOrigin) return tab.pages.shim(frame, 'launch', deed.launch);
      if (!hostOf(deed.launch.url) || !deed.launch.url.startsWith('http')) return undefined;
      // Leaving from the page that is there would lend the request that page's origin. A blank one has none.
      await blank(frame);
      return tab.pages.shim(frame, 'launch', { url: deed.launch.url });
    case 'reload':
      return isSameOrigin && tab.pages.shim(frame, 'launch', { url: frame.url.replace(/#.*/s, '') });
    case 'call':
      return isSameOrigin && tab.pages.shim(frame, 'invoke', deed.name, deed.args);
    case 'write':
      return isSameOrigin && tab.pages.watcher(frame, 'write', deed.html);
  }
}
