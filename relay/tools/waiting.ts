import { toolErrors } from '../protocol/errors/tools.ts';

/** The promise's value, or `undefined` once the time is up. The work itself is not stopped. */
export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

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
