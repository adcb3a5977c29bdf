import { Group, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { termsOf } from '../billing/statement';
import { t } from '../language';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Card, Empty, Lines, Page, Section } from '../ui/page';
import { Offers } from './offers';
import { PlanForm, usePlans } from './plan-form';

function Plans(): ReactNode {
  const plans = usePlans();
  if (plans.length === 0)
    return (
      <Empty title={t('No plan yet', '还没有套餐')}>
        {t('A company on no plan is metered, and gets no invoices.', '没有套餐的公司只计量，不出账单。')}
      </Empty>
    );
  return (
    <Lines>
      {plans.map((plan) => (
        <Group key={plan.slug} wrap="nowrap">
          <Stack gap={0} flex={1}>
            <Text fw={500}>
              {plan.name}
              {plan.isDefault && t(' (for new companies)', '（新公司默认）')}
            </Text>
            <Text size="xs" c="dimmed">
              {termsOf(plan)}
            </Text>
          </Stack>
          <DialogButton variant="default" size="xs" label={t('Edit', '编辑')} title={plan.name} dialogSize="lg">
            {(close) => <PlanForm saved={plan} close={close} />}
          </DialogButton>
        </Group>
      ))}
    </Lines>
  );
}

function SellerForm(): ReactNode {
  const form = useForm({ initialValues: api.useSuspenseQuery('get', '/api/v1/operator/seller').data });
  return (
    <Form form={form} submit={(body) => client.PUT('/api/v1/operator/seller', { body })} done={t('Saved', '已保存')}>
      <Textarea
        label={t('Your name, address, tax number and how to pay', '你的名称、地址、税号和付款方式')}
        autosize
        minRows={3}
        {...form.getInputProps('seller')}
      />
    </Form>
  );
}

export default function PlansPage(): ReactNode {
  const add = (
    <DialogButton label={t('New plan', '新建套餐')} dialogSize="lg">
      {(close) => <PlanForm close={close} />}
    </DialogButton>
  );
  return (
    <Page title={t('Plans and prices', '套餐与价格')} actions={add}>
      <Plans />
      <Offers />
      <Section title={t('On future invoices', '今后账单上的开票方')}>
        <Card>
          <SellerForm />
        </Card>
      </Section>
    </Page>
  );
}
