const MINUTE = 60_000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const shortClock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const shortDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const longDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const formatDay = (time: string | number) => longDay.format(new Date(time));

/** Today's times need no date. */
export function formatTime(time: string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? clock.format(date) : `${shortDay.format(date)}, ${shortClock.format(date)}`;
}

export function formatAge(time: string, now: number): string {
  const age = now - Date.parse(time);
  if (age < 5000) return 'just now';
  if (age < MINUTE) return `${Math.floor(age / 1000)} s ago`;
  return age < 60 * MINUTE ? `${Math.floor(age / MINUTE)} min ago` : formatTime(time);
}

export function formatCountdown(until: string, now: number): string {
  const seconds = Math.max(0, Math.round((Date.parse(until) - now) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

const MAC_KEY_SYMBOLS: Record<string, string> = { Control: '⌃', Alt: '⌥', Shift: '⇧', Super: '⌘' };

export function formatShortcut(accelerator: string, isMac: boolean): string {
  const keys = accelerator.split('+');
  return isMac ? keys.map((key) => MAC_KEY_SYMBOLS[key] ?? key).join('') : accelerator.replace('Control', 'Ctrl');
}
