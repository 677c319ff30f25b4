/** The tools' world asks with one event, and the page's own world answers at once with the other. */
export const ASK_TIMERS = 'chrome-relay:ask-timers';
export const TELL_TIMERS = 'chrome-relay:tell-timers';

export interface PendingTimer {
  /** On the clock of `Date.now`. */
  setAt: number;
  delay: number;
  /** The same code has already run on the same delay, as it does when a page polls or ticks. */
  isRepeat: boolean;
  isInterval: boolean;
}
