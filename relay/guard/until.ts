export interface Changing {
  on(event: 'change', listener: () => void): unknown;
  off(event: 'change', listener: () => void): unknown;
}

/** Resolves once a change makes `isOver` true, or at the deadline, or on abort. The caller looks at which it was. */
export function until(isOver: () => boolean, sources: Changing[], timeoutMs: number, signal?: AbortSignal) {
  return new Promise<void>((resolve) => {
    const end = () => {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', end);
      for (const source of sources) source.off('change', look);
      resolve();
    };
    const look = () => {
      if (signal?.aborted || isOver()) end();
    };
    const deadline = setTimeout(end, timeoutMs);
    signal?.addEventListener('abort', end);
    for (const source of sources) source.on('change', look);
    look();
  });
}
