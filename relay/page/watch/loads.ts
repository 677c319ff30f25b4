import type { WatchCommands } from '../messages.ts';

const MOST_ENTRIES = 1000;

/** Keeps the page's latest resource timings, because the page's own buffer holds only its first 250. */
export function recordLoads(): WatchCommands['loads'] {
  let entries: PerformanceEntry[] = [];
  const keep = (more: PerformanceEntry[]) => {
    entries.push(...more);
    if (entries.length > 2 * MOST_ENTRIES) entries = entries.slice(-MOST_ENTRIES);
  };
  const observer = new PerformanceObserver((list) => keep(list.getEntries()));
  observer.observe({ type: 'resource' });

  return (urls) => {
    keep(observer.takeRecords());
    const wanted = new Set(urls);
    // Unlike `timeOrigin`, this holds after the computer has slept.
    const origin = Date.now() - performance.now();
    const describe = (entry: PerformanceEntry) => {
      const { name, startTime, responseStatus: status, responseEnd } = entry as PerformanceResourceTiming;
      return { url: name.replace(/#.*/s, ''), startedAt: origin + startTime, status, hasEnded: responseEnd > 0 };
    };
    return {
      document: performance.getEntriesByType('navigation').map(describe)[0],
      resources: entries.map(describe).filter(({ url }) => wanted.has(url)),
    };
  };
}
