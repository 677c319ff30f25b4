import type { Protocol } from 'devtools-protocol';
import pLimit from 'p-limit';
import type { AgentSession } from '../agents/session.ts';
import type { CdpEvent, CdpSession, Frame, Tab } from '../agents/tab.ts';
import { clip } from '../page/tools/marks.ts';
import timersSource from '../page/tools/timers.ts?script';
import { within } from '../protocol/within.ts';
import { ifGone, PageDocument } from './document.ts';
import { RequestLog } from './request-log.ts';

const MAX_NOTES = 10;
/** A frame that takes longer than this to answer is left out, so that it cannot hold up the page around it. */
export const FRAME_TIMEOUT_MS = 5000;

const pagesByTab = new WeakMap<Tab, Page>();

/** What the tools keep about a tab, from the first time that they use it. */
export class Page {
  readonly requests = new RequestLog();
  /** Runs one call at a time. */
  readonly inTurn = pLimit(1);
  /** The answer to the next `confirm` or `prompt`. */
  nextAnswer: { accept: boolean; text?: string } | undefined;
  /** When the page last said that it would navigate, until Chrome has begun to. */
  navigationAskedAt = 0;
  /** What a drag that the page has started is carrying. */
  dragged: Protocol.Input.DragData | undefined;
  /** The address that the agent last heard the tab to have. */
  reportedUrl: string | undefined;
  /** It serves one fetch, and is none of the tabs that the agent works in. */
  isBorrowed = false;
  readonly #dialogNotes: string[] = [];
  readonly #generationsBySession = new WeakMap<CdpSession, number>();

  private constructor(
    readonly session: AgentSession,
    readonly tab: Tab,
  ) {
    tab.observe(['Network', 'Page'], (event, source) => this.#hear(event, source));
    tab.on('step', () => this.#watchTimers());
    this.#watchTimers();
    // A DevTools client answers the dialogs of its own tab, except those that a tool brings about.
    tab.on('dialog', () => (session.key === 'tools' || this.inTurn.activeCount > 0) && this.answerDialog());
  }

  static of(session: AgentSession, tab: Tab): Page {
    const page = pagesByTab.get(tab) ?? new Page(session, tab);
    pagesByTab.set(tab, page);
    return page;
  }

  static isBorrowed(tab: Tab): boolean {
    return pagesByTab.get(tab)?.isBorrowed ?? false;
  }

  main(signal: AbortSignal): Promise<PageDocument> {
    return PageDocument.whenThere(this.tab.frames.main, signal);
  }

  /** A document and those of the frames that are drawn in it and granted, parents first. */
  async documentsFrom(top: PageDocument): Promise<PageDocument[]> {
    const below = async (frame: Frame) => {
      const document = frame.visible ? PageDocument.of(frame) : undefined;
      const isDrawn = document && (await top.call('isVisible', await top.ownerOf(frame)));
      return isDrawn ? this.documentsFrom(document) : [];
    };
    const lists = [...top.frame.children].map((frame) => within(FRAME_TIMEOUT_MS, below(frame).catch(ifGone)));
    return [top, ...(await Promise.all(lists)).flatMap((list) => list ?? [])];
  }

  /** Asks each document. A frame that has gone or hangs gives no answer. */
  async ask<Answer>(documents: PageDocument[], question: (document: PageDocument) => Promise<Answer>) {
    const answers = await Promise.all(
      documents.map((document, index) =>
        index === 0 ? question(document) : within(FRAME_TIMEOUT_MS, question(document).catch(ifGone)),
      ),
    );
    return documents.flatMap((document, index) => {
      const answer = answers[index];
      return answer === undefined ? [] : [{ document, answer: answer as Answer }];
    });
  }

  /** An alert is acknowledged. Anything that asks is refused, unless the agent has said otherwise. */
  answerDialog(): void {
    const { tab } = this;
    if (!tab.dialogs.current) return;
    const { type, message, defaultPrompt, frameId } = tab.dialogs.current;
    const mayAnswer = type !== 'alert' && !tab.isWithheld && tab.frames.find(frameId)?.open;
    const answer = mayAnswer ? this.nextAnswer : undefined;
    if (answer) this.nextAnswer = undefined;
    const accept = type === 'alert' || answer?.accept === true;
    void tab.root.post('Page.handleJavaScriptDialog', { accept, promptText: answer?.text ?? defaultPrompt });
    const outcome = type === 'alert' ? 'acknowledged' : accept ? 'accepted' : 'dismissed';
    const hint = accept || answer ? '' : ' To accept it, click again with accept, or call dialog first.';
    if (this.#dialogNotes.length === MAX_NOTES) this.#dialogNotes.shift();
    this.#dialogNotes.push(`The ${type} ${JSON.stringify(clip(message, 500))} was ${outcome}.${hint}`);
  }

  /** What happened in the tab that the agent has not been told yet. It quotes the page. */
  takeNotes(): string[] {
    return [...this.#dialogNotes.splice(0), ...this.tab.notices.splice(0)];
  }

  #hear(event: CdpEvent, source: CdpSession): void {
    const { method } = event;
    const params = () =>
      event.params as { disposition?: string; frame?: { parentId?: string }; data?: Protocol.Input.DragData };
    if (method === 'Page.frameRequestedNavigation' && params().disposition === 'currentTab')
      this.navigationAskedAt = Date.now();
    else if (method === 'Page.frameStartedNavigating' || method === 'Page.navigatedWithinDocument')
      this.navigationAskedAt = 0;
    else if (method === 'Page.frameNavigated' && !params().frame?.parentId) this.requests.endAll();
    else if (method === 'Input.dragIntercepted') this.dragged = params().data;
    else this.requests.hear(event, source);
  }

  /** Each of Chrome's sessions needs the script anew: a cross-site frame's, and the tab's own after a detach. */
  #watchTimers(): void {
    const { root, debuggee, seal } = this.tab;
    if (seal || !debuggee.isReady) return;
    for (const session of root.tree()) {
      if (session.isWorker || !session.visible || this.#generationsBySession.get(session) === debuggee.generation)
        continue;
      this.#generationsBySession.set(session, debuggee.generation);
      void session.post('Page.addScriptToEvaluateOnNewDocument', { source: timersSource, runImmediately: true });
    }
  }
}
