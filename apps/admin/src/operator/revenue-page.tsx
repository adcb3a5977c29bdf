import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { Got } from '../api/types';
import { Figure } from '../billing/charts';
import { invoiceName } from '../billing/invoice-sheet';
import { MonthSelect, useChosenMonth } from '../billing/months';
import { rounded } from '../billing/sums';
import { t } from '../language';
import { Card, Empty, Page } from '../ui/page';
import { Named, Rows } from '../ui/rows';

const FIGURES = [
  ['revenue', t('Revenue', '收入')],
  ['cost', t('Cost of your models', '模型成本')],
  ['margin', t('Margin', '毛利')],
] as const;

const useRevenue = (month?: string): Got<'/api/v1/operator/revenue'> =>
  api.useSuspenseQuery('get', '/api/v1/operator/revenue', { params: { query: { month } } }).data;

export default function RevenuePage(): ReactNode {
  const [latest, { month, totals, companies }] = [useRevenue().month, useRevenue(useChosenMonth())];
  return (
    <Page
      title={t('Revenue', '收入')}
      about={t('A month that is still open counts as it stands.', '尚未结账的月份按当前数额计算。')}
      actions={<MonthSelect shown={month} latest={latest} />}
    >
      {totals.map((total) => (
        <Card key={total.currency}>
          <SimpleGrid cols={{ base: 1, xs: 3 }}>
            {FIGURES.map(([field, label]) => (
              <Figure key={field} label={label} value={rounded(total[field], total.currency)} />
            ))}
          </SimpleGrid>
        </Card>
      ))}
      <Rows
        label={t('Companies', '公司')}
        list={{ items: companies }}
        keyOf={({ tenantId }) => tenantId}
        empty={<Empty title={t('No company was on a plan in this month', '该月没有公司使用套餐')} />}
        columns={[
          {
            title: t('Company', '公司'),
            width: '2fr',
            cell: ({ company, invoice }) => (
              <Named
                name={company}
                below={invoice ? invoiceName(invoice.number) : t('Still open', '尚未结账')}
                href={invoice ? `/revenue/invoices/${invoice.id}` : undefined}
              />
            ),
          },
          ...FIGURES.map(([field, title]) => ({
            title,
            isWide: field === 'cost',
            cell: (row: (typeof companies)[number]) => rounded(row[field], row.currency),
          })),
        ]}
      />
    </Page>
  );
}
