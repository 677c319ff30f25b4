import { toolErrors } from '../protocol/errors/tools.ts';

export function checkCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw toolErrors.cancelled();
}

/** Ends with the signal. The work checks that same signal before each step, so it goes no further. */
export async function unlessCancelled<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  let cancel = (): void => undefined;
  const cancelled = new Promise<never>((_, reject) => {
    cancel = () => reject(toolErrors.cancelled());
  });
  if (signal.aborted) cancel();
  signal.addEventListener('abort', cancel);
  return Promise.race([work, cancelled]).finally(() => signal.removeEventListener('abort', cancel));
}
