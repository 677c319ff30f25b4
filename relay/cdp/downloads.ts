import type { Download, Tab } from '../agents/tab.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import type { Connection } from './connection.ts';
import type { ClientSession } from './targets.ts';

interface Behavior {
  behavior: string;
  folder: string | undefined;
  eventsEnabled?: boolean;
}

/** Puts downloads where a client asked for them, and reports them as Chrome would. */
export class ClientDownloads {
  readonly #connection: Connection;
  readonly #runningByGuid = new Map<string, Download>();
  #wish: (Behavior & { client: ClientSession }) | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  configure(client: ClientSession, behavior: Behavior): void {
    this.#wish = { ...behavior, client };
  }

  cancel(guid: string): void {
    this.#runningByGuid.get(guid)?.cancel(browserErrors.downloadFailed('it was cancelled'));
  }

  take(download: Download, tab: Tab): void {
    const { behavior, folder, eventsEnabled, client } = this.#wish ?? {};
    const { guid, url, frameId, suggestedName: suggestedFilename } = download;
    if (behavior === 'deny') download.cancel(browserErrors.downloadsDenied());
    if (folder && !download.folder)
      Object.assign(download, { folder, fileName: behavior === 'allowAndName' ? guid : undefined });

    const tell = (name: string, params: object) => {
      if (client && eventsEnabled) this.#connection.emit(client, `Browser.${name}`, params);
      for (const page of this.#connection.targets.pagesOf(tab)) this.#connection.emit(page, `Page.${name}`, params);
    };
    const progress = (state: string, filePath?: string) => {
      const { receivedBytes, totalBytes } = download;
      tell('downloadProgress', {
        guid,
        state,
        receivedBytes,
        totalBytes: filePath ? receivedBytes : totalBytes,
        filePath,
      });
    };
    this.#runningByGuid.set(guid, download);
    tell('downloadWillBegin', { guid, url, frameId, suggestedFilename });
    download.on('progress', () => progress('inProgress'));
    download.saved
      .then(
        (path) => progress('completed', path),
        () => progress('canceled'),
      )
      .finally(() => this.#runningByGuid.delete(guid));
  }
}
