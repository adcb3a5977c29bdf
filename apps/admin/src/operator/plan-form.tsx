import { Checkbox, NumberInput, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import type { ItemOf } from '../api/types';
import { slugOf } from '../format';
import { t } from '../language';
import { Form, given } from '../ui/form';

type Plan = ItemOf<'/api/v1/operator/plans'>;
type Quota = number | '';

const CHARGES = {
  monthlyFee: t('Monthly fee', '月费'),
  includedUsage: t('Included usage', '内含用量'),
  sandboxHour: t('A sandbox hour', '沙箱每小时价格'),
};

const QUOTAS = {
  bots: [t('Bots', '机器人数量'), t('No limit', '不限')],
  concurrentTurns: [t('Turns at once', '同时任务数'), t('Default', '默认')],
  storageMb: [t('Storage, in MB', '存储空间（MB）'), t('Default', '默认')],
};

const quotaOf = (typed: Quota): number | null => (typed === '' ? null : typed);

export const usePlans = (): Plan[] => api.useSuspenseQuery('get', '/api/v1/operator/plans').data.items;

export function PlanForm({ saved, close }: { saved?: Plan; close: () => void }): ReactNode {
  const form = useForm({
    initialValues: {
      name: saved?.name ?? '',
      slug: '',
      currency: t('USD', 'CNY'),
      monthlyFee: '',
      includedUsage: '',
      sandboxHour: '',
      bots: (saved?.bots ?? '') as Quota,
      concurrentTurns: (saved?.concurrentTurns ?? '') as Quota,
      storageMb: (saved?.storageMb ?? '') as Quota,
      isDefault: saved?.isDefault ?? false,
    },
  });
  async function submit({ name, slug, currency, isDefault, ...typed }: typeof form.values): Promise<void> {
    const changeable = {
      name,
      isDefault,
      bots: quotaOf(typed.bots),
      concurrentTurns: quotaOf(typed.concurrentTurns),
      storageMb: quotaOf(typed.storageMb),
    };
    const charges = {
      monthlyFee: given(typed.monthlyFee) ?? '0',
      includedUsage: given(typed.includedUsage) ?? '0',
      sandboxHour: given(typed.sandboxHour) ?? '0',
    };
    await (saved
      ? client.PATCH('/api/v1/operator/plans/{plan}', { params: { path: { plan: saved.slug } }, body: changeable })
      : client.POST('/api/v1/operator/plans', {
          body: { ...changeable, ...charges, currency, slug: slug || slugOf(name) },
        }));
    close();
  }
  return (
    <Form form={form} submit={submit} fields={{ slug_taken: 'slug' }}>
      <TextInput label={t('Name', '名称')} data-autofocus {...form.getInputProps('name')} />
      {!saved && (
        <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="sm">
          {Object.entries(CHARGES).map(([field, label]) => (
            <TextInput key={field} label={label} inputMode="decimal" placeholder="0" {...form.getInputProps(field)} />
          ))}
          <TextInput label={t('Currency', '货币')} {...form.getInputProps('currency')} />
          <TextInput
            label={t('Short name', '英文标识')}
            placeholder={slugOf(form.values.name)}
            {...form.getInputProps('slug')}
          />
        </SimpleGrid>
      )}
      <Text size="xs" c="dimmed">
        {t(
          'What a plan charges never changes. For new prices, add a plan and move companies to it.',
          '套餐的价格不可更改。如需调价，请新建套餐并为公司更换。',
        )}
      </Text>
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="sm">
        {Object.entries(QUOTAS).map(([field, [label, otherwise]]) => (
          <NumberInput key={field} label={label} placeholder={otherwise} {...form.getInputProps(field)} />
        ))}
      </SimpleGrid>
      <Checkbox
        label={t('New companies get this plan', '新公司默认使用此套餐')}
        {...form.getInputProps('isDefault', { type: 'checkbox' })}
      />
    </Form>
  );
}
