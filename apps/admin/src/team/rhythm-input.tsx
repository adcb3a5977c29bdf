import { Group, NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { locale } from '../format';
import { t } from '../language';
import { HERE } from './placing';

const OWN = 'own';
const SUNDAY = Date.UTC(2023, 0, 1);
const weekday = new Intl.DateTimeFormat(locale, { weekday: 'long', timeZone: 'UTC' });

/** By the last three fields of a cron pattern. */
const DAYS: Record<string, string> = {
  '* * *': t('Every day', '每天'),
  '* * 1-5': t('Monday to Friday', '周一至周五'),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 0].map((day) => [`* * ${day}`, t('Every ', '每') + weekday.format(SUNDAY + day * 86_400_000)]),
  ),
  '1 * *': t('The first of each month', '每月一日'),
};

function partsOf(cron: string): { days: string; clock: string } | undefined {
  const [, minute = '', hour = '', days = ''] = /^(\d\d?) (\d\d?) (.+)$/.exec(cron) ?? [];
  return days in DAYS ? { days, clock: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}` } : undefined;
}

export function rhythmInWords(cron: string): string {
  const parts = partsOf(cron);
  return parts ? `${DAYS[parts.days]} ${parts.clock}` : cron;
}

/** Its value is a cron pattern, which nobody has to know for the usual rhythms. */
export function RhythmInput({
  value = '',
  onChange,
  error,
}: {
  value?: string;
  onChange: (cron: string) => void;
  error?: ReactNode;
}): ReactNode {
  const [isOwn, setOwn] = useState(!partsOf(value));
  const { days, clock } = partsOf(value) ?? { days: '* * *', clock: '09:00' };
  const set = (newDays: string, newClock: string): void =>
    onChange(`${newClock.split(':').map(Number).reverse().join(' ')} ${newDays}`);
  return (
    <Group align="flex-start" grow>
      <NativeSelect
        label={t('When', '何时')}
        data={[...Object.entries(DAYS), [OWN, t('By a cron pattern', '按 cron 表达式')]].map(
          ([key = '', label = '']) => ({ value: key, label }),
        )}
        value={isOwn ? OWN : days}
        onChange={({ target }) => {
          setOwn(target.value === OWN);
          if (target.value !== OWN) set(target.value, clock);
        }}
      />
      {isOwn ? (
        <TextInput
          label={t('Pattern', '表达式')}
          description={HERE.timeZone}
          error={error}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      ) : (
        <TextInput
          type="time"
          label={t('At', '时间')}
          description={HERE.timeZone}
          error={error}
          defaultValue={clock}
          onChange={({ target }) => target.value && set(days, target.value)}
        />
      )}
    </Group>
  );
}
