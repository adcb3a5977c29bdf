import { Cron } from 'croner';
import { z } from 'zod';
import { Refusal } from '#libs/foundation';
import { TimeZone } from '#libs/tenancy';

const SHORTEST_GAP_MINUTES = 5;
const DAY_MS = 86_400_000;

function isCron(pattern: string): boolean {
  try {
    return pattern.split(' ').length === 5 && new Cron(pattern, { timezone: 'UTC' }).nextRun() !== null;
  } catch {
    return false;
  }
}

export const CronPattern = z
  .string()
  .overwrite((typed) => typed.normalize('NFKC').trim().replace(/\s+/g, ' '))
  .max(200)
  .refine(isCron, 'must be minute, hour, day, month and weekday of a time that comes, such as "0 9 * * MON"');

const pad = (digits: string): string => digits.padStart(2, '0');

export const LocalTime = z
  .string()
  .overwrite((typed) =>
    typed
      .normalize('NFKC')
      .trim()
      .replace(
        /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)[T\s]+(\d\d?):(\d\d)(:00)?$/i,
        (_, year: string, month: string, day: string, hour: string, minute: string) =>
          `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${minute}`,
      ),
  )
  .refine(
    (time) => /T\d\d:\d\d$/.test(time) && z.iso.datetime().safeParse(`${time}:00Z`).success,
    'must be a local time such as 2027-03-01 09:00, with the year first and no zone',
  );

export const Clock = z
  .string()
  .overwrite((typed) =>
    typed
      .normalize('NFKC')
      .trim()
      .replace(/^(\d\d?)[:.](\d\d)$/, (_, hour: string, minute: string) => `${pad(hour)}:${minute}`),
  )
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time of day such as 22:00');

/** Once or again and again, by the clocks of one place. */
export const Timing = z.object({ cron: CronPattern.optional(), at: LocalTime.optional(), timeZone: TimeZone });
export type Timing = z.infer<typeof Timing>;

const formats = new Map<string, Intl.DateTimeFormat>();

/** What the clocks there show, as if it were a time in UTC. */
function onTheWall(time: number, timeZone: string): number {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  formats.set(timeZone, format);
  return Date.parse(`${format.format(time).replace(' ', 'T')}Z`);
}

/** A time that the clocks show twice is the first of the two. One that they skip is as long after the jump. */
function instantOf(wall: number, timeZone: string): number {
  const byOffsetAt = (time: number): number => wall - (onTheWall(time, timeZone) - time);
  const [before, after] = [byOffsetAt(wall - DAY_MS), byOffsetAt(wall + DAY_MS)];
  return onTheWall(before, timeZone) === wall || onTheWall(after, timeZone) !== wall ? before : after;
}

export const asLocalTime = (time: Date, timeZone: string): string =>
  new Date(onTheWall(time.getTime(), timeZone)).toISOString().slice(0, 16);

/** The pattern is matched against the wall, where no hour is missing or doubled, so each of its times gives one run. */
export function nextTimes({ cron, at, timeZone }: Timing, after: Date, count = 1): Date[] {
  if (!cron) return [new Date(instantOf(Date.parse(`${at}Z`), timeZone))].filter((time) => time > after);
  const [pattern, times] = [new Cron(cron, { timezone: 'UTC' }), [] as Date[]];
  // A time that was skipped lies a little behind on the wall.
  let wall: Date | null = new Date(onTheWall(after.getTime(), timeZone) - DAY_MS / 12);
  while (times.length < count && (wall = pattern.nextRun(wall))) {
    const time = new Date(instantOf(wall.getTime(), timeZone));
    if (time > (times.at(-1) ?? after)) times.push(time);
  }
  return times;
}

/** Its first time. `field` is what the pattern is called where it was given. */
export function checkedTiming(timing: Timing, now: Date, field = 'cron'): Date {
  const invalid = (message: string): Refusal => new Refusal('invalid', 'invalid_input', message);
  if (!timing.cron === !timing.at) throw invalid('cron: give either that or "at".');
  const times = nextTimes(timing, now, 100);
  const [first] = times;
  if (!first)
    throw invalid(`at: must be still to come. It is now ${asLocalTime(now, timing.timeZone)} in ${timing.timeZone}.`);
  if (times.some((time, place) => time.getTime() - (times[place - 1]?.getTime() ?? 0) < SHORTEST_GAP_MINUTES * 60_000))
    throw invalid(`${field}: runs must be at least ${SHORTEST_GAP_MINUTES} minutes apart.`);
  return first;
}

export interface QuietHours {
  from: string;
  to: string;
}

/** `time` itself, or else the end of the quiet hours that it falls in. */
export function outside(quiet: QuietHours | null, timeZone: string, time: Date): Date {
  if (!quiet) return time;
  const [clock, { from, to }] = [asLocalTime(time, timeZone).slice(11), quiet];
  const isQuiet = from <= to ? from <= clock && clock < to : from <= clock || clock < to;
  const [hour, minute] = to.split(':').map(Number);
  return (isQuiet && nextTimes({ cron: `${minute} ${hour} * * *`, timeZone }, time)[0]) || time;
}

export function inWords(time: Date, timeZone: string, language: string): string {
  const options = {
    weekday: 'short',
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  } as const;
  return new Intl.DateTimeFormat(language, { ...options, timeZone, timeZoneName: 'shortOffset' }).format(time);
}

/** The database of zones names a fixed offset with the opposite sign. */
export const zoneInWords = (timeZone: string): string =>
  timeZone.replace(/^Etc\/GMT([+-])/, (_, sign: string) => (sign === '+' ? 'UTC-' : 'UTC+'));

export function zoneNamed(typed: string): string {
  const [, sign, hours] = /^(?:UTC|GMT)\s*([+-])\s*0?(\d\d?)(?::00)?$/i.exec(typed.trim()) ?? [];
  return hours ? `Etc/GMT${sign === '+' ? '-' : '+'}${hours}` : typed.trim().replaceAll(' ', '_');
}
