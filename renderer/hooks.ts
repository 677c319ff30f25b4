import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';

export interface Query<Data> {
  data?: Data;
  error?: RelayError;
  reload(): Promise<void>;
}

/** Loads now, when an input changes, and when the window comes to the front: the CLI changes the same things. */
export function useQuery<Data>(
  load: () => Promise<Data>,
  inputs: unknown[] = [],
  { onFocus = true } = {},
): Query<Data> {
  const [outcome, setOutcome] = useState<Omit<Query<Data>, 'reload'>>({});
  const latestLoad = useRef(0);
  const reload = useCallback(async () => {
    const thisLoad = ++latestLoad.current;
    const next = await load().then(
      (data) => ({ data }),
      (error) => ({ error: RelayError.from(error) }),
    );
    if (thisLoad === latestLoad.current) setOutcome(next);
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller names what `load` depends on.
  }, inputs);
  useEffect(() => void reload(), [reload]);
  useListener(window, 'focus', () => onFocus && reload());
  return { ...outcome, reload };
}

export function useListener<E extends Event>(target: EventTarget, type: string, listener: (event: E) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const listening = new AbortController();
    target.addEventListener(type, (event) => latest.current(event as E), { signal: listening.signal });
    return () => listening.abort();
  }, [target, type]);
}

/** The time, with a new render each second while `ticking`. */
export function useNow(ticking: boolean): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

/** A value that falls back to nothing by itself. */
export function usePassing<Value>(milliseconds: number): [Value | undefined, (value?: Value) => void] {
  const [held, setHeld] = useState<{ value?: Value }>({});
  useEffect(() => {
    if (held.value === undefined) return;
    const timer = setTimeout(() => setHeld({}), milliseconds);
    return () => clearTimeout(timer);
  }, [held, milliseconds]);
  return [held.value, (value) => setHeld({ value })];
}

/** Follows `value` once it has stood still for a moment. */
export function useSettled<Value>(value: Value, milliseconds: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
