import { Select, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { t } from '../language';
import { useRights } from '../session/session';
import { Form, touchedIn } from '../ui/form';

/** With `onDone`, it is a step of the set-up, and proposes the browser's time zone. */
export function CompanyForm({ onDone }: { onDone?: () => void }): ReactNode {
  const { name, timeZone } = api.useSuspenseQuery('get', '/api/v1/company').data;
  const proposed = onDone && timeZone === 'UTC' ? Intl.DateTimeFormat().resolvedOptions().timeZone : timeZone;
  const form = useForm({ initialValues: { name, timeZone: proposed } });
  return (
    <Form
      form={form}
      isReadOnly={!useRights().can('update', 'Company')}
      label={onDone && t('Continue', '继续')}
      done={onDone ? undefined : t('Saved', '已保存')}
      submit={(values) => client.PATCH('/api/v1/company', { body: onDone ? values : touchedIn(form) }).then(onDone)}
    >
      <TextInput maw={420} label={t('Company name', '公司名称')} {...form.getInputProps('name')} />
      <Select
        maw={420}
        searchable
        label={t('Time zone', '时区')}
        description={t('What "today" and "tomorrow" mean to your bots', '机器人理解“今天”“明天”时所用的时区')}
        data={[...new Set([proposed, 'UTC', ...Intl.supportedValuesOf('timeZone')])]}
        {...form.getInputProps('timeZone')}
      />
    </Form>
  );
}
