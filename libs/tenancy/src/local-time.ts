import { z } from 'zod';

function isTimeZone(timeZone: string): boolean {
  try {
    return /^[a-z]/i.test(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}

export const TimeZone = z.string().trim().refine(isTimeZone, 'must be the name of a time zone, such as Asia/Shanghai');

const formats = new Map<string, Intl.DateTimeFormat>();

/** As YYYY-MM-DD. */
export function localDate(time: Date, timeZone: string): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone });
  formats.set(timeZone, format);
  return format.format(time);
}
