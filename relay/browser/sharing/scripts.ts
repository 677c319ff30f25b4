import { randomUUID } from 'node:crypto';
import { Script } from 'node:vm';
import type { Protocol } from 'devtools-protocol';
import { RESERVED_PREFIX } from '../../page/messages.ts';
import { type HostRule, levelOf } from '../../protocol/rules.ts';
import type { Frame } from '../frame.ts';
import { asChromeWould } from '../link/chrome-error.ts';
import type { Attachment } from './attachment.ts';

type Options = Protocol.Page.AddScriptToEvaluateOnNewDocumentRequest;

interface ClientScript {
  options: Options;
  /** The documents that were there when it was added, which it is not meant for unless it said so. */
  sparedLoaderIds: string[];
  chromesId: Promise<string | undefined> | undefined;
}

/**
 * A client's scripts for new documents. Chrome takes no commands between a navigation's start and the new page's first
 * script, so they cannot be taken out in time when the tab turns out to be going somewhere ungranted. Each therefore
 * carries the grants with it and checks the host itself.
 */
export class ClientScripts {
  readonly #attachment: Attachment;
  readonly #scriptsById = new Map<string, ClientScript>();
  #rules: readonly HostRule[] | undefined;
  #hasLapsed = false;

  constructor(attachment: Attachment) {
    this.#attachment = attachment;
  }

  async add(options: Options): Promise<string> {
    const { session } = this.#attachment;
    const { tab } = session;
    if (!tab.debuggee.isReady) await tab.debuggee.whenReady();
    this.refresh();
    const id = randomUUID();
    const sparedLoaderIds = options.runImmediately ? [] : this.#frames().map(({ loaderId }) => loaderId);
    const script: ClientScript = { options, sparedLoaderIds, chromesId: undefined };
    this.#scriptsById.set(id, script);
    await this.#install(id, script, options.runImmediately);
    if (!options.runImmediately) this.#runWhereMissed(id, script);
    return id;
  }

  async remove(id: string): Promise<void> {
    const script = this.#scriptsById.get(id);
    if (!script) throw asChromeWould.noScript();
    this.#scriptsById.delete(id);
    await this.#uninstall(script);
  }

  removeAll(): void {
    for (const id of this.#scriptsById.keys()) void this.remove(id);
  }

  /** Into a new debugger session. */
  async replay(): Promise<void> {
    this.#rules = this.#attachment.session.tab.scriptRules;
    this.#hasLapsed = true;
    await Promise.all([...this.#scriptsById].map(([id, script]) => this.#install(id, script)));
  }

  /** After a change of grants or of debugger session. A page that came meanwhile gets the scripts that it missed. */
  refresh(): void {
    const { tab } = this.#attachment.session;
    if (!tab.debuggee.isReady) return;
    if (this.#rules !== tab.scriptRules) {
      for (const script of this.#scriptsById.values()) void this.#uninstall(script);
      void this.replay();
    }
    if (!this.#hasLapsed || tab.isSuspended) return;
    this.#hasLapsed = false;
    for (const [id, script] of this.#scriptsById) this.#runWhereMissed(id, script);
  }

  #frames(): Frame[] {
    const { session } = this.#attachment;
    return session.tab.frames.all().filter((frame) => frame.session === session);
  }

  #runWhereMissed(id: string, { options: { source, worldName }, sparedLoaderIds }: ClientScript): void {
    const { session } = this.#attachment;
    if (session.tab.isSuspended) return;
    const run = async (frame: Frame) => {
      if (worldName) await session.post('Page.createIsolatedWorld', { frameId: frame.id, worldName });
      const uniqueContextId = frame.context(worldName || undefined)?.uniqueId;
      const expression = confine(source, id, session.tab.scriptRules);
      if (uniqueContextId && !session.tab.seal) await session.post('Runtime.evaluate', { expression, uniqueContextId });
    };
    for (const frame of this.#frames()) if (frame.visible && !sparedLoaderIds.includes(frame.loaderId)) void run(frame);
  }

  #install(id: string, script: ClientScript, runImmediately = false): Promise<unknown> {
    const { session } = this.#attachment;
    if (session.tab.seal) return Promise.resolve();
    const { options } = script;
    const source = confine(options.source, id, session.tab.scriptRules);
    const added = session.post('Page.addScriptToEvaluateOnNewDocument', {
      source,
      worldName: options.worldName,
      runImmediately,
    });
    script.chromesId = added.then((reply) => reply?.identifier);
    return added;
  }

  async #uninstall({ chromesId }: ClientScript): Promise<void> {
    const { session } = this.#attachment;
    const { generation } = session.tab.debuggee;
    const identifier = await chromesId;
    // In a later session the same identifier means another script, perhaps the relay's own.
    if (identifier === undefined || session.tab.seal || generation !== session.tab.debuggee.generation) return;
    await session.post('Page.removeScriptToEvaluateOnNewDocument', { identifier });
  }
}

/** Runs the source at most once per document, and only where every frame up to the top may be acted in. */
export function confine(source: string, id: string, rules: readonly HostRule[] | undefined): string {
  if (!rules || !isWholeScript(source)) return '';
  const level = `(${levelOf})(${JSON.stringify(rules)}, new URL(at).hostname.replace(/\\.$/, ''))`;
  const isGranted = `[origin, location.origin, ...location.ancestorOrigins].every((at) => at === 'null' || (/^https?:/.test(at) && ${level} === 'act'))`;
  const mark = `Symbol.for('${RESERVED_PREFIX}${id}')`;
  return `if (${isGranted} && !(${mark} in globalThis) && Object.defineProperty(globalThis, ${mark}, {})) {${source.replace(/^#!/, '//')}\n}`;
}

/** One that does not parse by itself would do nothing in Chrome either, but could close the block around it. */
function isWholeScript(source: string): boolean {
  try {
    new Script(source.replace(/\b(await\s+)?using(?=\s+[\w$]+\s*=)/g, 'const'));
    return true;
  } catch (error) {
    if ((error as Error).name !== 'SyntaxError') throw error;
    return false;
  }
}
