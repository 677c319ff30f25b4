/**
 * Runs in the page's own world, the only place from which its timers can be seen. A page that is about to
 * draw on a timer is not ready yet. The page can tamper with this, but that changes only how long we wait.
 */
import { ASK_TIMERS, type PendingTimer, TELL_TIMERS } from './timer-report.ts';

const MAX_REPORTED = 200;
const MAX_REMEMBERED = 2000;

const timersById = new Map<unknown, PendingTimer>();
const alreadyRun = new Map<string, number>();
const { now } = Date;
const { stringify } = JSON;
const sourceOf = Function.prototype.toString;
/** After this long, running the same code again is a new piece of work, such as the answer to another click. */
const FORGET_MS = 50;

function watchSetter(name: 'setTimeout' | 'setInterval'): void {
  const isInterval = name === 'setInterval';
  const apply = (set: typeof setTimeout, self: unknown, [callback, wait, ...rest]: unknown[]) => {
    if (typeof callback !== 'function') return Reflect.apply(set, self, [callback, wait, ...rest]);
    const delay = Number(wait) || 0;
    const key = `${delay} ${sourceOf.call(callback).slice(0, 200)}`;
    const isRepeat = now() - (alreadyRun.get(key) ?? 0) < FORGET_MS + delay;
    const timer = { setAt: now(), delay, isRepeat, isInterval };
    const run = function (this: unknown, ...args: unknown[]) {
      if (isInterval) timer.isRepeat = true;
      else timersById.delete(id);
      if (alreadyRun.size > MAX_REMEMBERED) alreadyRun.clear();
      alreadyRun.set(key, now());
      return Reflect.apply(callback, this, args);
    };
    const id: unknown = Reflect.apply(set, self, [run, wait, ...rest]);
    timersById.set(id, timer);
    return id;
  };
  Reflect.set(window, name, new Proxy(window[name] as typeof setTimeout, { apply }));
}

function watchClearer(name: 'clearTimeout' | 'clearInterval'): void {
  const apply = (clear: typeof clearTimeout, self: unknown, args: unknown[]) => {
    timersById.delete(args[0]);
    return Reflect.apply(clear, self, args);
  };
  Reflect.set(window, name, new Proxy(window[name] as typeof clearTimeout, { apply }));
}

// A listener that cancels the question is this script, from an earlier relay.
if (dispatchEvent(new Event(ASK_TIMERS, { cancelable: true }))) {
  watchSetter('setTimeout');
  watchSetter('setInterval');
  watchClearer('clearTimeout');
  watchClearer('clearInterval');
  addEventListener(ASK_TIMERS, (event) => {
    event.preventDefault();
    dispatchEvent(new CustomEvent(TELL_TIMERS, { detail: stringify([...timersById.values()].slice(-MAX_REPORTED)) }));
  });
}
