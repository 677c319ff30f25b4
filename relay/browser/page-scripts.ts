import type { Protocol } from 'devtools-protocol';
import {
  commandExpression,
  SHIM_BINDING,
  type ShimCommands,
  WATCH_BINDING,
  WATCH_WORLD,
  type WatchCommands,
} from '../page/messages.ts';
import clientWorldSource from '../page/shim/client-world.ts?script';
import shimSource from '../page/shim/main.ts?script';
import watchSource from '../page/watch/main.ts?script';
import { browserErrors } from '../protocol/errors/browser.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Farewell } from '../protocol/link.ts';
import type { EventTable } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import type { Context } from './contexts.ts';
import type { Frame } from './frame.ts';
import { contextIsGone, ifPageGone } from './link/chrome-error.ts';
import { MissedMessages } from './missed/messages.ts';
import { readPageMessage } from './page-messages.ts';
import type { Tab } from './tab.ts';

type Answer<F> = F extends (...args: never[]) => infer Result ? Result | undefined : never;

/** Puts the watcher and the shim into every frame, and carries what they and the relay say to each other. */
export class PageScripts {
  readonly #tab: Tab;
  readonly #missed = new MissedMessages(this);

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  install(session: CdpSession): Promise<unknown> {
    const tab = this.#tab;
    const mode = commandExpression('seal', [tab.seal === 'person']);
    const popup = session.parent ? '' : tab.popups.startScript();
    const add = (source: string, worldName?: string) =>
      session.post('Page.addScriptToEvaluateOnNewDocument', { source, worldName, runImmediately: true });
    return Promise.all([
      session.post('Runtime.addBinding', { name: WATCH_BINDING, executionContextName: WATCH_WORLD }),
      session.post('Runtime.addBinding', { name: SHIM_BINDING }),
      add(`${watchSource};${mode}`, WATCH_WORLD),
      add(`${shimSource};${mode};${popup}`),
    ]);
  }

  /** The answer is undefined if the frame has moved on. */
  watcher<Name extends keyof WatchCommands>(frame: Frame, name: Name, ...args: Parameters<WatchCommands[Name]>) {
    return run(frame.context(WATCH_WORLD), name, args) as Promise<Answer<WatchCommands[Name]>>;
  }

  shim<Name extends keyof ShimCommands>(frame: Frame, name: Name, ...args: Parameters<ShimCommands[Name]>) {
    return run(frame.context(), name, args) as Promise<Answer<ShimCommands[Name]>>;
  }

  /** Like `shim`, but held during a forced detach. It is for this document alone, and for what even a sealed one may get. */
  async shimWhenBack<Name extends 'receive' | 'learn' | 'retell' | 'answer'>(
    frame: Frame,
    name: Name,
    ...args: Parameters<ShimCommands[Name]>
  ): Promise<Answer<ShimCommands[Name]> | undefined> {
    const tab = this.#tab;
    const { loaderId } = frame;
    try {
      if (!tab.debuggee.isReady) await tab.debuggee.whenReady();
      const context = frame.loaderId === loaderId ? frame.context() : undefined;
      return (await context?.session.own('Runtime.evaluate', command(context, name, args)))?.result.value;
    } catch (error) {
      return tab.gone ? undefined : ifPageGone(error);
    }
  }

  /** For the agent. Chrome's `Page.setDocumentContent` would replace whichever document comes next, granted or not. */
  async write(frame: Frame, html: string): Promise<void> {
    const { loaderId } = frame;
    const isWatched = () => frame.context(WATCH_WORLD) !== undefined;
    if (!isWatched()) await this.#tab.until(isWatched, LIMITS.commandMs);
    const context = frame.context(WATCH_WORLD);
    if (!context || !frame.open || frame.loaderId !== loaderId) throw browserErrors.pageChanged();
    const request = { expression: commandExpression('write', [html]), uniqueContextId: context.uniqueId };
    const { exceptionDetails } = await context.session
      .send('Runtime.evaluate', request)
      .catch((error) => Promise.reject(contextIsGone(error) ? browserErrors.pageChanged() : error));
    if (exceptionDetails) throw browserErrors.notWritable();
  }

  /** Input goes by position and focus, so a frame that the agent may not act in has to refuse it by itself. */
  shield(frame: Frame): void {
    if (frame.parent) void this.watcher(frame, 'shield', !frame.open);
  }

  greet({ name, frame, session, uniqueId, isDefault }: Context): void {
    if (!isDefault && this.#tab.clientWorlds.has(name) && this.#tab.debuggee.isReady) {
      void session.post('Runtime.evaluate', { expression: clientWorldSource, uniqueContextId: uniqueId, silent: true });
    }
    if (name === WATCH_WORLD && frame && !frame.open) this.shield(frame);
  }

  /** The scripts stay in a page that is let go, and this tells them to stand aside. */
  farewells(): Farewell[] {
    const expression = commandExpression('seal', [true]);
    const contexts = this.#tab.frames.all().flatMap((frame) => [frame.context(), frame.context(WATCH_WORLD)]);
    return contexts.flatMap((context) =>
      context ? { childId: context.session.childId, uniqueContextId: context.uniqueId, expression } : [],
    );
  }

  /** While the debugger was away, secrets may have been filled in, and popups or downloads asked for. */
  async rescan(): Promise<void> {
    for (const frame of this.#tab.frames.all()) void this.#missed.askFor(frame);
    await Promise.all(this.#tab.frames.all().map((frame) => this.watcher(frame, 'rescan')));
  }

  readonly events: EventTable = {
    'Runtime.bindingCalled': ({ name, payload, executionContextId }, session) => {
      if (name !== WATCH_BINDING && name !== SHIM_BINDING) return;
      const context = session.contextsById.get(executionContextId);
      const message = readPageMessage(payload);
      const { frame } = context ?? {};
      if (!context || !frame || !message) return;
      const isOurs = name === SHIM_BINDING ? context.isDefault : context.name === WATCH_WORLD;
      if (isOurs && (!message.mark || this.#missed.admits(message.mark, frame))) this.#tab.hear(message, frame);
    },
  };
}

function command({ uniqueId }: Context, name: string, args: unknown[]): Protocol.Runtime.EvaluateRequest {
  return { expression: commandExpression(name, args), uniqueContextId: uniqueId, returnByValue: true, silent: true };
}

async function run(context: Context | undefined, name: string, args: unknown[]): Promise<unknown> {
  return (await context?.session.post('Runtime.evaluate', command(context, name, args)))?.result.value;
}
