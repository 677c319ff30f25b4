import { ChromeError, type Context, type Frame } from '../agents/tab.ts';
import { WATCH_WORLD } from '../page/messages.ts';
import type { PageApi } from '../page/tools/api.ts';
import toolsSource from '../page/tools/main.ts?script';
import markdownSource from '../page/tools/markdown.ts?script';
import { API_KEY } from '../page/tools/marks.ts';
import type { CdpResult } from '../protocol/cdp.ts';
import { hasCode, RelayError } from '../protocol/errors/relay-error.ts';
import { toolErrors } from '../protocol/errors/tools.ts';

const API = `globalThis[Symbol.for('${API_KEY}')]`;
const CHANGES_THE_PAGE = new Set<keyof PageApi>(['selectOptions', 'setPicker', 'scroll']);
const MAX_TRIES = 10;
const WORLD_WAIT_MS = 10_000;

/** The document, or the element in it, is no more. Callers look again or say that the ref is stale. */
export class Gone extends RelayError {
  constructor() {
    const { code, detail } = toolErrors.pageChanged();
    super(code, detail);
  }
}

export function ifGone(error: unknown): undefined {
  if (!(error instanceof Gone)) throw error;
}

const documentsByFrame = new WeakMap<Frame, PageDocument>();

/** One document in one frame, and the tools' script in it. A navigation makes a new one. */
export class PageDocument {
  /** The refs that the agent has been shown, by the document's own ids. */
  readonly refsById = new Map<number, number>();
  /** Its outline has been taken, so that there is something to tell changes from. */
  wasSeen = false;
  readonly #worldId: string;
  readonly #loaderId: string;
  readonly #ownerIdsByFrame = new WeakMap<Frame, Promise<number>>();
  readonly #loaded = new Set<string>();

  private constructor(
    readonly frame: Frame,
    world: Context,
  ) {
    this.#worldId = world.uniqueId;
    this.#loaderId = frame.loaderId;
  }

  /** Nothing while the frame is between documents. */
  static of(frame: Frame): PageDocument | undefined {
    const world = frame.context(WATCH_WORLD);
    if (!world) return undefined;
    const known = documentsByFrame.get(frame);
    if (known && known.#worldId === world.uniqueId) return known;
    const document = new PageDocument(frame, world);
    documentsByFrame.set(frame, document);
    return document;
  }

  static async whenThere(frame: Frame, signal: AbortSignal): Promise<PageDocument> {
    const { tab } = frame.session;
    if (!tab.debuggee.isReady) await tab.debuggee.whenReady();
    if (!PageDocument.of(frame)) await tab.until(() => PageDocument.of(frame) !== undefined, WORLD_WAIT_MS, signal);
    const document = PageDocument.of(frame);
    if (!document) throw tab.gone ?? new Gone();
    return document;
  }

  get tab() {
    return this.frame.session.tab;
  }

  get isGone(): boolean {
    const { tab, frame } = this;
    return tab.gone !== undefined || frame.loaderId !== this.#loaderId || tab.frames.find(frame.id) !== frame;
  }

  get parent(): PageDocument | undefined {
    const { parent } = this.frame;
    const document = parent && PageDocument.of(parent);
    if (parent && !document) throw new Gone();
    return document;
  }

  async call<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<Awaited<ReturnType<PageApi[Name]>>> {
    const scripts = name === 'content' && args[1] === 'markdown' ? [toolsSource, markdownSource] : [toolsSource];
    // An object literal would give a key named __proto__ another meaning than JSON does.
    const expression = `${API}.call('${name}', JSON.parse(${JSON.stringify(JSON.stringify(args))}))`;
    const { value, stale, tooDeep } = JSON.parse(
      (await this.#evaluate(expression, scripts, !CHANGES_THE_PAGE.has(name))).value,
    );
    if (stale) throw new Gone();
    if (tooDeep) throw toolErrors.tooDeep();
    return value;
  }

  /** For the few commands of Chrome's that take an element. */
  async objectOf(id: number): Promise<string> {
    return (await this.#evaluate(`${API}.elementOf(${id})`)).objectId ?? '';
  }

  /** The id of the element that holds a child frame. From then on, what is read here has that frame's place in it. */
  ownerOf(child: Frame): Promise<number> {
    let owner = this.#ownerIdsByFrame.get(child);
    if (!owner) {
      owner = this.#unlessGone(this.#findOwner(child));
      owner.catch(() => this.#ownerIdsByFrame.delete(child));
      this.#ownerIdsByFrame.set(child, owner);
    }
    return owner;
  }

  async #findOwner({ id: frameId }: Frame): Promise<number> {
    const { session } = this.frame;
    const [{ backendNodeId }] = await Promise.all([
      session.send('DOM.getFrameOwner', { frameId }),
      this.#evaluate('0'),
    ]);
    const executionContextId = this.frame.context(WATCH_WORLD)?.id;
    if (executionContextId === undefined) throw new Gone();
    const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId });
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `function (frameId) { return ${API}.adoptFrame(this, frameId); }`,
      arguments: [{ value: frameId }],
    });
    if (exceptionDetails) throw new Gone();
    return result.value;
  }

  async #evaluate(code: string, scripts = [toolsSource], mayRepeat = true) {
    const missing = scripts.filter((script) => !this.#loaded.has(script));
    const request = {
      expression: missing.join('') + code,
      uniqueContextId: this.#worldId,
      awaitPromise: true,
      silent: true,
    };
    // A forced detach cuts a command off, but leaves the world as it was.
    const send = (tries: number): Promise<CdpResult<'Runtime.evaluate'>> =>
      this.frame.session.send('Runtime.evaluate', request).catch((error) => {
        if (mayRepeat && tries < MAX_TRIES && hasCode(error, 'INTERRUPTED') && !this.isGone) return send(tries + 1);
        throw error;
      });
    const { result, exceptionDetails } = await this.#unlessGone(send(1));
    if (exceptionDetails) throw new Error(`The tools' page script failed: ${result.description?.slice(0, 300)}`);
    for (const script of missing) this.#loaded.add(script);
    return result;
  }

  /** Our script throws nothing through Chrome, so an error of Chrome's means that its world has ended. */
  async #unlessGone<Value>(command: Promise<Value>): Promise<Value> {
    try {
      return await command;
    } catch (error) {
      if (this.tab.gone) throw this.tab.gone;
      const isHidden = hasCode(error, 'NOT_ALLOWED') && this.frame.parent && this.isGone;
      throw error instanceof ChromeError || hasCode(error, 'TAB_GONE', 'INTERRUPTED') || isHidden ? new Gone() : error;
    }
  }
}
