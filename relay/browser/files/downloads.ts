import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { isShowable } from '../../page/media-types.ts';
import { commandExpression, type PageMessages } from '../../page/messages.ts';
import { browserErrors } from '../../protocol/errors/browser.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import { hostOf } from '../../protocol/rules.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frames.ts';
import { entriesOf, headerOf } from '../headers.ts';
import type { Tab } from '../tab.ts';
import { nameFor, saveAs } from './saving.ts';

const CHUNK_BYTES = 2 * 1024 * 1024;
/** A page that starts more at once is misbehaving. */
const MOST_AT_ONCE = 20;

/** A file on its way to disk. Whoever hears of it first may set `folder` and `fileName`, or cancel it. */
export class Download extends EventEmitter<{ progress: [] }> {
  readonly guid = randomUUID();
  readonly #cancel = new AbortController();
  readonly signal = this.#cancel.signal;
  folder: string | undefined;
  /** Replaces the suggested name. Either is numbered rather than overwrite a file. */
  fileName: string | undefined;
  receivedBytes = 0;
  /** The file's path, once it is complete. */
  saved!: Promise<string>;

  constructor(
    readonly url: string,
    readonly suggestedName: string,
    readonly frameId: string,
    readonly totalBytes: number,
  ) {
    super();
  }

  cancel(reason: RelayError): void {
    this.#cancel.abort(reason);
  }
}

interface Source {
  url: string;
  frame: Frame | undefined;
  headers: Protocol.Fetch.HeaderEntry[];
  linkName?: string;
  read(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Takes a tab's downloads before Chrome's own manager, with its dialogs and shelf, ever sees them. */
export class Downloads {
  readonly #tab: Tab;
  #running = 0;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  get isBusy(): boolean {
    return this.#running > 0;
  }

  /** True if this paused document is a download, which is then dealt with. */
  takeResponse(session: CdpSession, paused: Protocol.Fetch.RequestPausedEvent, body?: string): boolean {
    const { requestId, request, frameId, responseStatusCode: status = 0, responseHeaders: headers = [] } = paused;
    const disposition = headerOf(headers, 'content-disposition')?.split(';')[0]?.trim().toLowerCase() ?? '';
    const isAttachment = /^[\w-]+$/.test(disposition) && disposition !== 'inline';
    if (status < 200 || status >= 300 || status === 204 || status === 205) return false;
    if (!isAttachment && isShowable(headerOf(headers, 'content-type') ?? '')) return false;
    const frame = this.#tab.frames.find(frameId);
    const abort = () => session.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    // A PDF that a page embeds was not asked for by anyone.
    if (frame?.parent && !isAttachment && /pdf/i.test(headerOf(headers, 'content-type') ?? '')) {
      if (frame.visible && this.#tab.policy.allows(request.url, 'read'))
        this.#tab.notify(`The page embeds a PDF. Open ${request.url} to download it.`);
      void abort();
      return true;
    }
    async function* read() {
      if (body !== undefined) yield Buffer.from(body, 'base64');
      else yield* readStream(session, (await session.own('Fetch.takeResponseBodyAsStream', { requestId })).stream);
    }
    void this.#run({ url: request.url, frame, headers, read }).finally(abort);
    return true;
  }

  /** A link with `download`, or to something that the page made itself. */
  takeLink({ url, name: linkName, blob }: PageMessages['download'], frame: Frame): void {
    const { session } = frame;
    const source = { url, frame, linkName, headers: [] };
    if (url.startsWith('data:')) {
      void this.#run({
        ...source,
        read: async function* () {
          yield Buffer.from(await (await fetch(url)).arrayBuffer());
        },
      });
    } else if (url.startsWith('blob:')) {
      void this.#run({ ...source, url: hostOf(url) ? url : frame.site, read: () => readBlob(frame, url, blob) });
    } else if (hostOf(url) && new URL(url).origin === frame.context()?.origin && frame.visible) {
      this.#fetchLink(source, session).catch((error) => this.#tab.notify(RelayError.from(error).message));
    }
  }

  /** Chrome sends such a link straight to its download manager, so the relay has the frame load it instead. */
  async #fetchLink(source: Omit<Source, 'read'> & { frame: Frame }, session: CdpSession): Promise<void> {
    const options = { disableCache: false, includeCredentials: true };
    const { resource } = await session.own('Network.loadNetworkResource', {
      frameId: source.frame.id,
      url: source.url,
      options,
    });
    const { stream, headers, netErrorName, httpStatusCode } = resource;
    await this.#run({
      ...source,
      headers: entriesOf(headers),
      read() {
        if (!stream) throw browserErrors.downloadFailed(httpStatusCode ? `HTTP ${httpStatusCode}` : `${netErrorName}`);
        return readStream(session, stream);
      },
    });
  }

  async #run({ url, frame, headers, linkName, read }: Source): Promise<void> {
    const tab = this.#tab;
    // A link that opens a new tab for a file is, to the agent, a download by the page that had the link.
    const owner = (tab.opening && tab.popups.opener) || tab;
    if (this.#running >= MOST_AT_ONCE || tab.seal || (frame?.parent && !frame.parent.visible)) return;
    this.#running++;
    try {
      await tab.policy.admitDownload(url, owner);
      const frameId = owner === tab && frame ? frame.id : owner.targetId;
      const length = headerOf(headers, 'content-encoding') ? 0 : Number(headerOf(headers, 'content-length')) || 0;
      const download = new Download(
        url.startsWith('data:') ? 'data:' : url,
        nameFor(url, headers, linkName),
        frameId,
        length,
      );
      // It starts a moment later, once the listeners have had their say.
      download.saved = Promise.resolve().then(async () => {
        download.signal.throwIfAborted();
        return saveAs(await tab.policy.downloadFolder(download.folder), download, read());
      });
      const isAwaited = owner.emit('download', download);
      const path = await download.saved;
      if (!isAwaited || !download.folder) owner.notify(`The page's download was saved as ${path}`);
    } catch (error) {
      owner.notify(`A download was not saved. ${RelayError.from(error).message}`);
    } finally {
      this.#running--;
      if (owner !== tab) void tab.close();
    }
  }
}

async function* readStream(session: CdpSession, handle: string): AsyncIterable<Buffer> {
  try {
    for (let isOver = false; !isOver; ) {
      const { data, base64Encoded, eof } = await session.own('IO.read', { handle, size: CHUNK_BYTES });
      isOver = eof;
      yield Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
    }
  } finally {
    void session.post('IO.close', { handle });
  }
}

/** Without an id the blob was made elsewhere, such as in a worker, and the page has to fetch it. */
async function* readBlob(frame: Frame, url: string, id: number | undefined): AsyncIterable<Buffer> {
  const { session } = frame;
  const expression = id
    ? commandExpression('blob', [id])
    : `fetch(${JSON.stringify(url)}).then((reply) => reply.blob())`;
  const { result, exceptionDetails } = await session.own('Runtime.evaluate', {
    expression,
    uniqueContextId: frame.context()?.uniqueId,
    awaitPromise: true,
  });
  const { objectId } = result;
  if (!objectId || exceptionDetails) throw browserErrors.downloadFailed('the page no longer has the file');
  try {
    // Chrome would pass a blob of a text type through a decoder, so it is read through one without a type.
    const bytes = await session.own('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'function () { return new Blob([this]); }',
      objectGroup: objectId,
    });
    const { uuid } = await session.own('IO.resolveBlob', { objectId: bytes.result.objectId ?? '' });
    yield* readStream(session, `blob:${uuid}`);
  } finally {
    void session.post('Runtime.releaseObject', { objectId });
    void session.post('Runtime.releaseObjectGroup', { objectGroup: objectId });
  }
}
