import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { isShowable } from '../../page/media-types.ts';
import type { PageMessages } from '../../page/messages.ts';
import { browserErrors } from '../../protocol/errors/browser.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frame.ts';
import { headerOf } from '../headers.ts';
import type { Tab } from '../tab.ts';
import { readBlob, readDataUrl, readStream } from './reading.ts';
import { nameFor, saveAs } from './saving.ts';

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
  /** Set in a tab that was opened for a link with `download`: whatever it loads is saved. */
  linkName: string | undefined;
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
    const { linkName } = this;
    const disposition = headerOf(headers, 'content-disposition')?.split(';')[0]?.trim().toLowerCase() ?? '';
    const type = headerOf(headers, 'content-type') ?? '';
    const isAsked = linkName !== undefined || (/^[\w-]+$/.test(disposition) && disposition !== 'inline');
    const hasFile = status >= 200 && status < 300 && status !== 204 && status !== 205;
    if ((!hasFile && linkName === undefined) || (!isAsked && isShowable(type))) return false;

    const tab = this.#tab;
    const frame = tab.frames.find(frameId);
    const abort = () => session.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    // A PDF that a page embeds was not asked for by anyone.
    if (frame?.parent && !isAsked && /pdf/i.test(type)) {
      if (frame.visible && tab.policy.allows(request.url, 'read'))
        tab.notify(`The page embeds a PDF. Open ${request.url} to download it.`);
      void abort();
      return true;
    }
    async function* read() {
      if (!hasFile) throw browserErrors.downloadFailed(`HTTP ${status}`);
      if (body !== undefined) yield Buffer.from(body, 'base64');
      else yield* readStream(session, (await session.own('Fetch.takeResponseBodyAsStream', { requestId })).stream);
    }
    void this.#run({ url: request.url, frame, headers, linkName, read }).finally(abort);
    return true;
  }

  /** A link with `download`, or to something that the page made itself. */
  takeLink({ url, name: linkName, blob }: PageMessages['download'], frame: Frame): void {
    if (!frame.visible) return;
    const source = { url, frame, linkName, headers: [] };
    if (url.startsWith('data:')) void this.#run({ ...source, read: () => readDataUrl(url) });
    else if (url.startsWith('blob:'))
      void this.#run({
        ...source,
        url: frame.site,
        linkName: linkName || 'download',
        read: () => readBlob(frame, url, blob),
      });
    // Chrome would send it straight to its download manager, which shows itself even for a request that has failed.
    else this.#tab.popups.download(url.replace(/#.*/s, ''), linkName, frame);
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
