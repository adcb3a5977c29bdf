import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import type { Got } from '../api/types';
import { t } from '../language';
import { Notice } from '../ui/status';

export type Budgets = Got<'/api/v1/budget'>;
export type Standing = Budgets['bots'][number];

const NAMED = 5;

export const useBudgets = (): Budgets => api.useSuspenseQuery('get', '/api/v1/budget').data;

/** Nothing while all are within their budgets. */
export function BudgetNotice({ isLinked = false }: { isLinked?: boolean }): ReactNode {
  const company = useBudgets();
  function namesOf(wanted: Standing['state']): string {
    const all = [company, ...company.bots, ...company.members].filter(({ state }) => state === wanted);
    const names = all.slice(0, NAMED).map(({ name }) => name);
    return [...names, ...(all.length > NAMED ? ['…'] : [])].join(t(', ', '、'));
  }
  const [reached, near] = [namesOf('reached'), namesOf('near')];
  if (!reached && !near) return null;
  return (
    <Notice tone={reached ? 'bad' : 'warning'}>
      <Group gap="xs">
        <Text flex="1 1 200px">
          {reached &&
            t(
              `Work has stopped at the budget of: ${reached}. It can go on when that is raised. `,
              `以下预算已用完，工作已暂停：${reached}。提高预算后即可继续。`,
            )}
          {near && t(`80% of this month's budget is spent for: ${near}.`, `以下预算本月已用掉 80%：${near}。`)}
        </Text>
        {isLinked && (
          <Button component={Link} href="/billing/budgets" variant="default" size="xs">
            {t('Open the budgets', '查看预算')}
          </Button>
        )}
      </Group>
    </Notice>
  );
}
