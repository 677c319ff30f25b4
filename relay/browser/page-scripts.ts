import { z } from 'zod';
import {
  commandExpression,
  type PageMessage,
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
import { contextIsGone } from './link/chrome-error.ts';
import type { Tab } from './tab.ts';

const short = z.string().max(4096);
const launch = z.object({
  url: z.string(),
  noReferrer: z.boolean().optional(),
  post: z.object({ enctype: short, fields: z.array(z.tuple([z.string(), z.string()])) }).optional(),
});

/** The page can reach the shim's binding, so nothing that comes through it is taken on trust. */
const messageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('secret'), value: short, replaces: short.optional() }),
  z.object({ kind: z.literal('wall'), wall: z.enum(['password', 'passkey', 'code', 'sso', 'captcha']).nullable() }),
  z.object({ kind: z.literal('copy'), items: z.record(short, z.string()) }),
  z.object({ kind: z.literal('paste') }),
  z.object({ kind: z.literal('tether') }),
  z.object({ kind: z.literal('readClipboard'), ask: z.int() }),
  z.object({ kind: z.literal('refused'), what: z.string().max(100) }),
  z.object({ kind: z.literal('download'), url: z.string(), name: short, blob: z.int().optional() }),
  z.object({
    kind: z.literal('open'),
    id: short,
    launch,
    name: short,
    keepsOpener: z.boolean(),
    storage: z.array(z.array(z.string())),
    functions: z.array(short),
  }),
  z.object({
    kind: z.literal('window'),
    id: short,
    deed: z.discriminatedUnion('act', [
      z.object({ act: z.literal('post'), data: z.unknown(), targetOrigin: short }),
      z.object({ act: z.literal('navigate'), launch }),
      z.object({ act: z.literal('reload') }),
      z.object({ act: z.literal('close') }),
      z.object({ act: z.literal('write'), html: z.string() }),
      z.object({ act: z.literal('call'), name: short, args: z.unknown() }),
    ]),
  }),
]) satisfies z.ZodType<PageMessage>;

export function readPageMessage(json: string): PageMessage | undefined {
  try {
    return json.length > LIMITS.messageBytes ? undefined : messageSchema.safeParse(JSON.parse(json)).data;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return undefined;
  }
}

type Answer<F> = F extends (...args: never[]) => infer Result ? Result | undefined : never;

/** Puts the watcher and the shim into every frame, and carries what they and the relay say to each other. */
export class PageScripts {
  readonly #tab: Tab;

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
    return this.#run(frame.context(WATCH_WORLD), name, args) as Promise<Answer<WatchCommands[Name]>>;
  }

  shim<Name extends keyof ShimCommands>(frame: Frame, name: Name, ...args: Parameters<ShimCommands[Name]>) {
    return this.#run(frame.context(), name, args) as Promise<Answer<ShimCommands[Name]>>;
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

  /** Secrets may have been filled in while the debugger was away. */
  async rescan(): Promise<void> {
    await Promise.all(this.#tab.frames.all().map((frame) => this.watcher(frame, 'rescan')));
  }

  readonly events: EventTable = {
    'Runtime.bindingCalled': ({ name, payload, executionContextId }, session) => {
      if (name !== WATCH_BINDING && name !== SHIM_BINDING) return;
      const context = session.contextsById.get(executionContextId);
      const message = readPageMessage(payload);
      const { frame } = context ?? {};
      if (!context || !frame || !message) return;
      if (name === SHIM_BINDING ? context.isDefault : context.name === WATCH_WORLD) this.#tab.hear(message, frame);
    },
  };

  async #run(context: Context | undefined, name: string, args: unknown[]): Promise<unknown> {
    const expression = commandExpression(name, args);
    const reply = await context?.session.post('Runtime.evaluate', {
      expression,
      uniqueContextId: context.uniqueId,
      returnByValue: true,
      silent: true,
    });
    return reply?.result.value;
  }
}
