import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { locale } from '../format';
import { t } from '../language';

const MONTHS_OFFERED = 36;

const MONTH = new Intl.DateTimeFormat(locale, { year: 'numeric', month: 'long', timeZone: 'UTC' });

/** `month` is as in 2026-12. */
export const monthName = (month: string): string => MONTH.format(new Date(month));

/** Each as in 2026-12-31. */
export function daysOf(month: string): string[] {
  const days = Array.from({ length: 31 }, (_, place) => new Date(Date.parse(month) + place * 86_400_000));
  return days.map((day) => day.toISOString().slice(0, 10)).filter((day) => day.startsWith(month));
}

/** It is in the address, so that a month can be linked to. Undefined is this month. */
export const useChosenMonth = (): string | undefined => useSearchParams()[0].get('month') ?? undefined;

export function MonthSelect({ shown, latest }: { shown: string; latest: string }): ReactNode {
  const [, setSearch] = useSearchParams();
  const months = Array.from({ length: MONTHS_OFFERED }, (_, back) => {
    const first = new Date(latest);
    first.setUTCMonth(first.getUTCMonth() - back);
    return first.toISOString().slice(0, 7);
  });
  return (
    <Select
      w={180}
      aria-label={t('Month', '月份')}
      data={Array.from(new Set([...months, shown]), (value) => ({ value, label: monthName(value) }))}
      value={shown}
      onChange={(month) => month && setSearch({ month })}
    />
  );
}
