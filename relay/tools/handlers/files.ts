import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { AgentSession } from '../../agents/session.ts';
import type { CdpSession, Download, Tab } from '../../agents/tab.ts';
import { toolErrors } from '../../protocol/errors/tools.ts';
import { bareUrl } from '../../protocol/rules.ts';
import { toUrl } from '../addresses.ts';
import { type Handlers, type Visit, visiting } from '../call.ts';
import { open } from '../loading.ts';
import { click } from '../mouse.ts';
import { fenced, lines } from '../output.ts';
import { arrive } from '../preparing.ts';
import { perform } from '../report.ts';
import { Obstacle, TARGET_WAIT_MS, type Target, withTarget } from '../targets.ts';
import { checkCancelled } from '../waiting.ts';
import { clickOn } from './input.ts';

const DOWNLOAD_START_MS = 20_000;

/** Clicks a button and takes the file input that the page then opens a chooser for. */
async function chooserOf(visit: Visit, target: Target) {
  const { tab, signal } = visit;
  let opened: { chooser: Protocol.Page.FileChooserOpenedEvent; session: CdpSession } | undefined;
  const hear = (chooser: Protocol.Page.FileChooserOpenedEvent, session: CdpSession) => {
    opened = { chooser, session };
    tab.emit('step');
  };
  tab.on('fileChooser', hear);
  try {
    const obstacle = await click(visit, target);
    if (obstacle) return obstacle;
    await tab.until(() => opened !== undefined, TARGET_WAIT_MS, signal);
  } finally {
    tab.off('fileChooser', hear);
  }
  const { backendNodeId, mode } = opened?.chooser ?? {};
  if (!opened || !backendNodeId) throw toolErrors.noFileChooser(target.name);
  return { session: opened.session, node: { backendNodeId }, takesMany: mode === 'selectMultiple' };
}

async function fileInputOf(visit: Visit, target: Target) {
  const { document } = target;
  const input = await document.call('fileInput', target.id);
  if (!input) return chooserOf(visit, target);
  if (input.isDisabled) return new Obstacle(target, 'is disabled');
  return {
    session: document.frame.session,
    node: { objectId: await document.objectOf(input.id) },
    takesMany: input.takesMany,
  };
}

/** Where a download goes. It is settled first, so that a path which the person must allow costs no click. */
async function placeFor(
  session: AgentSession,
  path: string | undefined,
): Promise<Pick<Download, 'folder' | 'fileName'>> {
  const real = await session.downloadFolder(path);
  const isFolder =
    !path ||
    path.endsWith('/') ||
    (await stat(real).then(
      (stats) => stats.isDirectory(),
      () => false,
    ));
  return isFolder ? { folder: real, fileName: undefined } : { folder: dirname(real), fileName: basename(real) };
}

/** Does what starts a download, and waits for the file. */
async function save(
  visit: Visit,
  path: string | undefined,
  what: string,
  start: (hasBegun: () => boolean) => Promise<unknown>,
) {
  const { tab, page, signal } = visit;
  const place = await placeFor(page.session, path);
  let download: Download | undefined;
  const hear = (started: Download) => {
    download ??= Object.assign(started, place);
    tab.emit('step');
  };
  const cancel = () => download?.cancel(toolErrors.cancelled());
  tab.on('download', hear);
  signal.addEventListener('abort', cancel);
  try {
    await start(() => download !== undefined);
    await tab.until(() => download !== undefined || refusalIn(tab) !== undefined, DOWNLOAD_START_MS, signal);
    checkCancelled(signal);
    if (!download) throw toolErrors.noDownload(what, refusalIn(tab));
    return { path: await download.saved, bytes: download.receivedBytes };
  } finally {
    tab.off('download', hear);
    signal.removeEventListener('abort', cancel);
  }
}

function refusalIn(tab: Tab): string | undefined {
  return tab.notices.find((notice) => notice.startsWith('A download was not saved'));
}

const savedText = ({ path, bytes }: { path: string; bytes: number }) => lines(`Saved ${bytes} bytes as:`, fenced(path));

export const fileHandlers: Handlers<'upload' | 'download'> = {
  upload: ({ target, paths, tab_id }, call) =>
    visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'upload', target: `${paths.join(', ')} to ${target}` }, async () => {
        const { session } = visit.page;
        await session.readablePaths(paths);
        const input = await withTarget(visit, target, 'upload', (found) => fileInputOf(visit, found));
        if (paths.length > 1 && !input.takesMany) throw toolErrors.badField('paths', 'that input takes one file');
        await visit.check('act', input.session.frame);
        await session.upload(input.session, input.node, paths);
        return `Gave it ${paths.length === 1 ? 'the file' : `${paths.length} files`}.`;
      }),
    ),

  async download({ target, url: address, path, tab_id }, call) {
    if (target && !address) {
      return visiting(call, tab_id, async (visit) => {
        let data: { path: string; bytes: number } | undefined;
        const text = await perform(visit, { name: 'click', target }, async () => {
          visit.tab.notices.length = 0;
          data = await save(visit, path, target, () => clickOn(visit, target));
          return savedText(data);
        });
        return { text, data };
      });
    }
    if (target || !address) throw toolErrors.oneOf('target', 'url');
    const url = toUrl(address);
    const { workspace, caller, lane } = call;
    const current = tab_id === undefined ? workspace.current(caller, lane) : workspace.page(caller, tab_id);
    const data = await call.fetcher.borrowTab({ ...call, access: 'read' }, url, current?.session.profile.id, (visit) =>
      save(visit, path, bareUrl(url), async (hasBegun) => {
        await open(visit, url);
        if (hasBegun()) return;
        // Chrome shows this kind of file, so it is asked for once more, as a link with `download` would.
        await arrive(visit, url, Date.now() + DOWNLOAD_START_MS);
        if (hasBegun()) return;
        const { main } = visit.tab.frames;
        if (main.response && main.response.status >= 400)
          throw toolErrors.badStatus(bareUrl(url), main.response.status);
        visit.tab.downloads.takeLink({ url: main.url, name: '' }, main);
      }),
    );
    return { text: savedText(data), data };
  },
};
