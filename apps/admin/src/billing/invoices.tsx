import { Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { usePages } from '../api/pages';
import { t } from '../language';
import { useRights } from '../session/session';
import { Form } from '../ui/form';
import { Card, Empty, Section } from '../ui/page';
import { Named, Rows } from '../ui/rows';
import { invoiceName } from './invoice-sheet';
import { monthName } from './months';
import { termsOf, Upcoming } from './statement';
import { exact } from './sums';

function AddressForm({ billTo }: { billTo: string }): ReactNode {
  const form = useForm({ initialValues: { billTo } });
  return (
    <Form
      form={form}
      submit={(body) => client.PATCH('/api/v1/billing', { body })}
      done={t('Saved', '已保存')}
      isReadOnly={!useRights().can('update', 'Usage')}
    >
      <Textarea
        label={t('Your address and tax number on future invoices', '今后账单上的地址和税号')}
        autosize
        minRows={2}
        {...form.getInputProps('billTo')}
      />
    </Form>
  );
}

export function Invoices(): ReactNode {
  const statement = api.useSuspenseQuery('get', '/api/v1/billing').data;
  const list = usePages(['invoices'], (query) => client.GET('/api/v1/invoices', { params: { query } }));
  const { plan, billTo, upcoming } = statement;
  if (!upcoming)
    return (
      <Empty title={t('Your company gets no invoices', '本公司没有账单')}>
        {t(
          'It is on no plan. Models on your own keys are paid for at their providers.',
          '本公司没有套餐。使用自有密钥的模型费用请向模型服务方支付。',
        )}
      </Empty>
    );
  return (
    <>
      <Section title={plan ? t(`Plan: ${plan.name}`, `套餐：${plan.name}`) : t('No plan', '没有套餐')}>
        <Card>
          {plan && <Text>{termsOf(plan)}</Text>}
          <AddressForm billTo={billTo} />
        </Card>
      </Section>
      <Upcoming {...statement} />
      <Section title={t('Invoices', '账单')}>
        <Rows
          label={t('Invoices', '账单')}
          list={list}
          keyOf={({ id }) => id}
          empty={<Empty title={t('The first one comes when this month is over', '本月结束后会生成第一份账单')} />}
          columns={[
            {
              title: t('Month', '月份'),
              cell: ({ id, month, number }) => (
                <Named name={monthName(month)} below={invoiceName(number)} href={`/billing/invoices/${id}`} />
              ),
            },
            { title: t('Total', '合计'), width: '140px', cell: ({ total, currency }) => exact(total, currency) },
          ]}
        />
      </Section>
    </>
  );
}
