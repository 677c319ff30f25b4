import { queryDeep } from '../fields.ts';
import { ASK_TIMERS, type PendingTimer, TELL_TIMERS } from './timer-report.ts';
import { isVisible, pageRoot } from './tree.ts';

export interface Activity {
  /** `parsed` is once deferred scripts have run, and `loaded` once pictures and frames are there too. */
  stage: 'parsing' | 'parsed' | 'loaded';
  /** Grows as content arrives. */
  size: number;
  /** The page is empty, or shows a spinner or the like. */
  looksUnfinished: boolean;
  /** It holds so little that it may be a shell whose content is still to come. */
  isSparse: boolean;
  timers: PendingTimer[];
}

const BUSY_SIGNS =
  '[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow]), [class*=spinner], [class*=skeleton], .loading, .loader';
const BUSY_WORDS =
  /^(loading|please wait|fetching|one moment|just a moment|chargement|cargando|carregando|caricamento|wird geladen|lädt|laden|загрузка|読み込み中|加载中|正在加载|載入中|로딩|불러오는 중)( ?[\p{L} ]{0,30}(\.{2,3}|…|\d+ ?(%|\/ ?\d+))|\.?)$/iu;
const SPARSE_LENGTH = 200;
const REFRESH_GRACE_MS = 2000;
const MAX_TEXT_NODES = 3000;
/** A frame inside the page is not drawn while it is out of sight. */
const FRAME_TIMEOUT_MS = window === top ? 1000 : 50;

/** Resolves once the page has had a frame, and has run what that frame set off. */
export function nextFrame(): Promise<void> {
  // In a sandbox that forbids scripts, no callback of ours would run either.
  if (matchMedia('(scripting: none)').matches) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, FRAME_TIMEOUT_MS);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      setTimeout(resolve);
    });
  });
}

function pendingTimers(): PendingTimer[] {
  let timers: unknown;
  const hear = (event: Event) => {
    timers = (event as CustomEvent).detail;
  };
  addEventListener(TELL_TIMERS, hear);
  dispatchEvent(new Event(ASK_TIMERS));
  removeEventListener(TELL_TIMERS, hear);
  try {
    return (JSON.parse(String(timers)) as PendingTimer[]).filter((timer) => Number.isFinite(timer.delay));
  } catch {
    // Nobody answered, or the page did, with something else than a list of timers.
    return [];
  }
}

/** A page that will send the browser on by `<meta http-equiv="refresh">`. */
function pendingRefresh(): PendingTimer[] {
  const content = document.querySelector('meta[http-equiv="refresh" i]')?.getAttribute('content') ?? '';
  const seconds = /^\s*(\d+)[\d.]*\s*[;,]\s*\S/.exec(content)?.[1];
  if (!seconds || performance.now() > Number(seconds) * 1000 + REFRESH_GRACE_MS) return [];
  return [{ setAt: performance.timeOrigin, delay: Number(seconds) * 1000, isRepeat: false, isInterval: false }];
}

/** How much text the start of the page holds, and whether some of it asks the reader to wait. */
function skim(): { length: number; saysBusy: boolean } {
  const walker = document.createTreeWalker(pageRoot(), NodeFilter.SHOW_TEXT);
  let length = 0;
  for (let count = 0; count < MAX_TEXT_NODES && walker.nextNode(); count++) {
    const parent = walker.currentNode.parentElement as Element;
    const text = (walker.currentNode as Text).data.trim();
    if (!text) continue;
    if (text.length < 50 && BUSY_WORDS.test(text) && !parent.closest('a, h2, h3, td, code') && isVisible(parent)) {
      return { length, saysBusy: true };
    }
    if (length < SPARSE_LENGTH && parent.checkVisibility() && parent.localName !== 'noscript') length += text.length;
  }
  return { length, saysBusy: false };
}

function showsBusySign(): boolean {
  return [...document.querySelectorAll(BUSY_SIGNS)].some(
    (sign) => !/input|button/.test(sign.localName) && sign.getBoundingClientRect().height > 0 && isVisible(sign),
  );
}

export function activity(): Activity {
  const timers = [...pendingTimers(), ...pendingRefresh()];
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isParsed = document.readyState === 'interactive' && timing?.domContentLoadedEventEnd !== 0;
  const stage = document.readyState === 'complete' ? 'loaded' : isParsed ? 'parsed' : 'parsing';
  if (!document.documentElement) {
    return { stage, size: 0, looksUnfinished: true, isSparse: true, timers };
  }
  const { length, saysBusy } = skim();
  const isEmpty =
    length === 0 && document.scripts.length > 0 && queryDeep('img, canvas, iframe, input, :host > *').length === 0;
  return {
    stage,
    size: pageRoot().textContent?.length ?? 0,
    looksUnfinished: isEmpty || saysBusy || showsBusySign(),
    isSparse: length < SPARSE_LENGTH,
    timers,
  };
}
