import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Got } from '../api/types';
import { bytes, count, several } from '../format';
import { t } from '../language';
import { Card, Lines, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { Time } from '../ui/status';
import { InvoiceLines } from './invoice-sheet';
import { monthName } from './months';
import { exact } from './sums';

type Statement = Got<'/api/v1/billing'>;

export function termsOf(plan: NonNullable<Statement['plan']>): string {
  const { currency, bots, concurrentTurns: turns, storageMb } = plan;
  const [fee, included, hour] = [plan.monthlyFee, plan.includedUsage, plan.sandboxHour].map((amount) =>
    exact(amount, currency),
  );
  return [
    t(`${fee} a month`, `每月 ${fee}`),
    Number(plan.includedUsage) > 0 && t(`${included} of usage included`, `含 ${included} 用量`),
    Number(plan.sandboxHour) > 0 && t(`${hour} a sandbox hour`, `沙箱每小时 ${hour}`),
    bots && several(bots, 'bot', '个机器人'),
    turns && t(`${several(turns, 'turn', '')} at once`, `同时 ${count(turns)} 个任务`),
    storageMb && bytes(storageMb * 2 ** 20),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What the company and the operator both see of the open month. */
export function Upcoming({ upcoming, credits }: Statement): ReactNode {
  if (!upcoming) return null;
  const { currency } = upcoming;
  return (
    <>
      <Section title={t(`${monthName(upcoming.month)}, so far`, `${monthName(upcoming.month)}（截至目前）`)}>
        <Card>
          <InvoiceLines {...upcoming} />
        </Card>
      </Section>
      {credits.length > 0 && (
        <Section title={t('Credits', '抵扣金')}>
          <Lines>
            {credits.map(({ id, reason, amount, left, createdAt }) => (
              <Group key={id} wrap="nowrap">
                <Named name={reason} below={<Time at={createdAt} />} />
                <Text>
                  {t(
                    `${exact(left, currency)} left of ${exact(amount, currency)}`,
                    `共 ${exact(amount, currency)}，剩余 ${exact(left, currency)}`,
                  )}
                </Text>
              </Group>
            ))}
          </Lines>
        </Section>
      )}
    </>
  );
}
