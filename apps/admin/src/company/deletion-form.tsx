import { Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { t } from '../language';
import { Form } from '../ui/form';

interface Props {
  slug: string;
  /** When it will happen. */
  when: string;
  submit: (body: { confirm: string }) => Promise<unknown>;
}

export function DeletionForm({ slug, when, submit }: Props): ReactNode {
  const form = useForm({ initialValues: { confirm: '' } });
  return (
    <Form form={form} submit={submit} label={t('Delete the company', '删除公司')} fields={{ not_confirmed: 'confirm' }}>
      <Text>
        {t(
          'Its members, bots, conversations, memory, files and audit trail are deleted for good. Only its invoices stay. ',
          '公司的成员、机器人、会话、记忆、文件和审计记录将被永久删除，仅保留账单。',
        )}
        {when}
      </Text>
      <TextInput
        label={t(`Type "${slug}" to confirm`, `输入“${slug}”以确认`)}
        autoComplete="off"
        data-autofocus
        {...form.getInputProps('confirm')}
      />
    </Form>
  );
}
