import { Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { Upcoming } from '../billing/statement';
import { t } from '../language';
import { Form } from '../ui/form';
import { Card } from '../ui/page';
import { usePlans } from './plan-form';

function PlanChoice({ id, current }: { id: string; current: string }): ReactNode {
  const form = useForm({ initialValues: { plan: current } });
  const plans = usePlans().map(({ slug, name, currency }) => ({ value: slug, label: `${name} (${currency})` }));
  return (
    <Form
      form={form}
      submit={({ plan }) =>
        client.PUT('/api/v1/operator/tenants/{id}/plan', { params: { path: { id } }, body: { plan: plan || null } })
      }
      label={t('Change from today', '从今天起生效')}
      done={t('Saved', '已保存')}
      fields={{ currency_fixed: 'plan' }}
    >
      <Select
        label={t('Plan', '套餐')}
        data={[{ value: '', label: t('None', '无') }, ...plans]}
        {...form.getInputProps('plan')}
      />
    </Form>
  );
}

function CreditForm({ id, currency }: { id: string; currency: string }): ReactNode {
  const form = useForm({ initialValues: { amount: '', reason: '' } });
  const submit = (body: typeof form.values): Promise<void> =>
    client
      .POST('/api/v1/operator/tenants/{id}/credits', { params: { path: { id } }, body })
      .then(() => form.setValues({ amount: '', reason: '' }));
  return (
    <Form form={form} submit={submit} label={t('Grant the credit', '发放抵扣金')}>
      <SimpleGrid cols={2}>
        <TextInput
          label={t(`Credit, in ${currency}`, `抵扣金额（${currency}）`)}
          description={t('It cannot be taken back.', '发放后不能撤回。')}
          inputMode="decimal"
          {...form.getInputProps('amount')}
        />
        <TextInput
          label={t('Reason', '原因')}
          description={t('It stands on the invoice.', '会显示在账单上。')}
          {...form.getInputProps('reason')}
        />
      </SimpleGrid>
    </Form>
  );
}

export function CompanyBilling({ id }: { id: string }): ReactNode {
  const statement = api.useSuspenseQuery('get', '/api/v1/operator/tenants/{id}/billing', {
    params: { path: { id } },
  }).data;
  return (
    <Stack>
      <PlanChoice id={id} current={statement.plan?.slug ?? ''} />
      <Upcoming {...statement} />
      {statement.upcoming && (
        <Card>
          <CreditForm id={id} currency={statement.upcoming.currency} />
        </Card>
      )}
    </Stack>
  );
}
