import { Button, SimpleGrid, TextInput, type TextInputProps } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import { t } from '../language';
import { useRights } from '../session/session';
import { Form, given } from '../ui/form';
import { MemberPicker } from '../ui/member-picker';
import { type Standing, useBudgets } from './budget-notice';
import { rounded } from './sums';

const MONTHLY = t('A month', '每月');
const PER_TURN = t('One turn', '单次任务');

const limitOf = (typed: string): string | null => given(typed) ?? null;

function LimitInput(props: TextInputProps): ReactNode {
  const { currency } = useBudgets();
  return (
    <TextInput
      inputMode="decimal"
      placeholder={t('No limit', '不限')}
      rightSection={currency}
      rightSectionWidth={currency ? 48 : undefined}
      {...props}
    />
  );
}

/** With `onDone`, it is a step of the set-up, and the proposal is filled in. */
export function CompanyBudgetForm({ onDone }: { onDone?: () => void }): ReactNode {
  const { monthly, perTurn, perMember, proposed, currency } = useBudgets();
  const form = useForm({
    initialValues: {
      monthly: monthly ?? (onDone && proposed) ?? '',
      perTurn: perTurn ?? '',
      perMember: perMember ?? '',
    },
  });
  const submit = (values: typeof form.values): Promise<void> =>
    client
      .PUT('/api/v1/budget', {
        body: {
          monthly: limitOf(values.monthly),
          perTurn: limitOf(values.perTurn),
          perMember: limitOf(values.perMember),
        },
      })
      .then(() => onDone?.());
  const proposal = proposed && rounded(proposed, currency);
  return (
    <Form
      form={form}
      submit={submit}
      done={t('Saved', '已保存')}
      label={onDone && t('Set the budget', '设置预算')}
      isReadOnly={!useRights().can('update', 'Usage')}
      beside={
        onDone && (
          <Button variant="default" onClick={onDone}>
            {t('Skip', '跳过')}
          </Button>
        )
      }
    >
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <LimitInput
          label={t('The company, a month', '全公司每月')}
          description={proposal && t(`${proposal} is about a thousand turns.`, `${proposal} 约可完成一千次任务。`)}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          {...form.getInputProps('monthly')}
        />
        <LimitInput label={t('Each member, a month', '每位成员每月')} {...form.getInputProps('perMember')} />
        <LimitInput label={PER_TURN} {...form.getInputProps('perTurn')} />
      </SimpleGrid>
    </Form>
  );
}

export function BotBudgetForm({ bot, close }: { bot: Standing; close: () => void }): ReactNode {
  const form = useForm({ initialValues: { monthly: bot.monthly ?? '', perTurn: bot.perTurn ?? '' } });
  const submit = ({ monthly, perTurn }: typeof form.values): Promise<void> =>
    client
      .PUT('/api/v1/bots/{bot}/budget', {
        params: { path: { bot: bot.slug ?? '' } },
        body: { monthly: limitOf(monthly), perTurn: limitOf(perTurn) },
      })
      .then(close);
  return (
    <Form form={form} submit={submit}>
      <LimitInput label={MONTHLY} data-autofocus {...form.getInputProps('monthly')} />
      <LimitInput label={PER_TURN} {...form.getInputProps('perTurn')} />
    </Form>
  );
}

/** Without `member`, it asks whom it is for. */
export function MemberBudgetForm({ member, close }: { member?: Standing; close: () => void }): ReactNode {
  const { perMember } = useBudgets();
  const form = useForm({
    initialValues: { ids: member ? [member.id] : [], monthly: member?.monthly ?? '' },
    validate: { ids: (ids) => (ids.length > 0 ? null : t('Choose someone', '请选择成员')) },
  });
  async function submit({ ids, monthly }: typeof form.values): Promise<void> {
    for (const id of ids)
      await client.PUT('/api/v1/members/{id}/budget', {
        params: { path: { id } },
        body: { monthly: limitOf(monthly) },
      });
    close();
  }
  return (
    <Form form={form} submit={submit}>
      {!member && <MemberPicker label={t('Members', '成员')} {...form.getInputProps('ids')} />}
      <LimitInput
        label={MONTHLY}
        data-autofocus
        {...(perMember && { placeholder: t(`${perMember}, as for each member`, `${perMember}（与其他成员相同）`) })}
        {...form.getInputProps('monthly')}
      />
    </Form>
  );
}
