import type { Download } from '../agents/tab.ts';
import { browserErrors } from '../protocol/errors/browser.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import { LIMITS } from '../protocol/limits.ts';
import { bareUrl } from '../protocol/rules.ts';
import type { Visit } from './call.ts';
import { ifGone } from './document.ts';
import { breathe } from './settle.ts';

/** Chrome shows a page of its own for an error status with no body. */
const EMPTY_ERROR = 'net::ERR_HTTP_RESPONSE_CODE_FAILURE';
const DOWNLOAD_START_MS = 1000;

/** Sends a tab to an address. What comes of it is a page, an error status without one, or a download. */
export async function open(visit: Visit, url: string, onDownload?: (download: Download) => void) {
  const { tab, page, call, signal } = visit;
  const { main } = tab.frames;
  let download: Download | undefined;
  const hear = (started: Download) => {
    download = started;
    onDownload?.(started);
    tab.emit('step');
  };
  tab.on('download', hear);
  try {
    const { errorText, loaderId } = await page.session.navigate(tab.root, { url }, { via: call.tool, signal });
    if (errorText === 'net::ERR_ABORTED' && tab.downloads.isBusy)
      await tab.until(() => download !== undefined, DOWNLOAD_START_MS, signal);
    if (download) return { download };
    if (errorText && errorText !== EMPTY_ERROR) throw browserErrors.navigationFailed(bareUrl(url), errorText);
    if (loaderId) await tab.until(() => main.loaderId === loaderId || !main.heading, LIMITS.commandMs, signal);
    return { isEmpty: errorText === EMPTY_ERROR };
  } finally {
    tab.off('download', hear);
  }
}

/** Looks once a frame until the condition holds. Gone documents count as not yet. */
export async function waitUntil(
  visit: Visit,
  what: string,
  timeoutMs: number,
  holds: () => Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    await visit.check('read');
    const lookedAt = Date.now();
    if (await holds().catch(ifGone)) return;
    if (lookedAt >= deadline) throw toolErrors.timedOut(what, timeoutMs);
    await visit
      .main()
      .then((main) => main.call('nextFrame'))
      .catch(ifGone);
    await breathe(lookedAt);
  }
}

export async function anyFrameShows(
  visit: Visit,
  question: 'showsText' | 'showsSelector',
  wanted: string,
): Promise<boolean> {
  const answers = await visit.page.ask(await visit.documents(), (document) => document.call(question, wanted));
  return answers.some(({ answer }) => answer);
}
