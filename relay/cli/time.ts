import { cliErrors } from '../protocol/errors/cli.ts';

const SECONDS_BY_UNIT: [RegExp, number][] = [
  [/^s(ec(ond)?s?)?$/, 1],
  [/^m(in(ute)?s?)?$/, 60],
  [/^h((ou)?rs?)?$/, 3600],
  [/^d(ays?)?$/, 86_400],
  [/^w(eeks?)?$/, 604_800],
];
const DAYS_AGO: Record<string, number> = { today: 0, yesterday: 1 };

const SPAN = /^(\d+(?:\.\d+)?) ?([a-z]+)(?: ago)?$/;
const MOMENT =
  /^(?<day>today|yesterday|\d{4}[-/]\d\d?[-/]\d\d?)?[ t]?(?:(?<hour>\d\d?)(?=:| ?[ap]m)(?::(?<minute>[0-5]\d))?(?::(?<second>[0-5]\d(?:\.\d+)?))? ?(?<half>[ap]m)?)?(?<zone>z|[+-]\d\d:?\d\d)?$/;

/** A moment as people type it, in local time. As `until`, a day without a time means its end. */
export function timeFrom(edge: 'since' | 'until', typed: string, now = new Date()): Date {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ');
  const time = text === 'now' ? now : (spanBefore(text, now) ?? momentOf(text, now, edge === 'until'));
  if (!time || !(time.getFullYear() >= 1970 && time.getFullYear() < 9999)) throw cliErrors.notATime(`--${edge}`, typed);
  return time;
}

function spanBefore(text: string, now: Date): Date | undefined {
  const [, count, unit = ''] = SPAN.exec(text) ?? [];
  const seconds = SECONDS_BY_UNIT.find(([names]) => names.test(unit))?.[1];
  return seconds ? new Date(now.getTime() - Number(count) * seconds * 1000) : undefined;
}

function momentOf(text: string, now: Date, atDayEnd: boolean): Date | undefined {
  const { day, hour, minute = '0', second = '0', half, zone } = MOMENT.exec(text)?.groups ?? {};
  const time = day || hour ? dayOf(day ?? 'today', now) : undefined;
  if (!time || Number(hour) > (half ? 12 : 23)) return undefined;
  if (zone) return new Date(text.toUpperCase());
  if (hour) {
    const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
    time.setHours(hours, Number(minute), 0, Number(second) * 1000);
  } else if (atDayEnd) time.setHours(23, 59, 59, 999);
  return time;
}

function dayOf(text: string, now: Date): Date | undefined {
  const daysAgo = DAYS_AGO[text];
  if (daysAgo !== undefined) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
  const [year = 0, month = 0, day = 0] = text.split(/[-/]/).map(Number);
  const date = new Date(year, month - 1, day);
  // A day that the month does not have would run over into the next.
  return date.getMonth() === month - 1 ? date : undefined;
}

/** `2027-01-31 14:30:05`, in local time. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}
