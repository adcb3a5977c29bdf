import { z } from 'zod';
import { localDate } from '#libs/tenancy';

/** Written as 2026-12, so that months compare as text. */
export const Month = z
  .string()
  .trim()
  .overwrite((text) =>
    text
      .normalize('NFKC')
      .replace(/^(\d{4})[-/.](\d{1,2})$/, (_, year, month: string) => `${year}-${month.padStart(2, '0')}`),
  )
  .regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'must be a month such as 2026-12');

export const today = (timeZone: string): string => localDate(new Date(), timeZone);
export const thisMonth = (timeZone: string): string => today(timeZone).slice(0, 7);

export function monthAfter(month: string): string {
  const first = new Date(`${month}-01`);
  first.setUTCMonth(first.getUTCMonth() + 1);
  return first.toISOString().slice(0, 7);
}

export function daysOf(month: string): string[] {
  const length = new Date(Date.parse(`${monthAfter(month)}-01`) - 1).getUTCDate();
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, '0')}`);
}
