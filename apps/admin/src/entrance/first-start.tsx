import { Checkbox, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import { t } from '../language';
import { useSession } from '../session/session';
import { Form } from '../ui/form';
import { Door, EmailInput, NameInput, NewPasswordInput } from './door';
import { goIn, useLinkCode } from './entering';

export default function FirstStart(): ReactNode {
  const [{ hasOperator, hasTenant }, code] = [useSession(), useLinkCode()];
  const form = useForm({
    initialValues: { name: '', email: '', password: '', company: '', ownsCompany: !hasOperator && !hasTenant },
  });
  const submit = ({ ownsCompany, company, ...person }: typeof form.values): Promise<never> =>
    goIn(
      client.POST('/api/v1/session/first-start', {
        body: { ...person, code, company: ownsCompany ? company : undefined },
      }),
      ownsCompany ? '/setup' : '/operator',
    );
  return (
    <Door
      title={t('Welcome to Workmate', '欢迎使用 Workmate')}
      about={t('This link makes you an operator of this installation.', '通过此链接，你将成为这套系统的运营者。')}
    >
      <Form
        form={form}
        submit={submit}
        label={t('Get started', '开始使用')}
        isFullWidth
        fields={{ email_taken: 'email', sandbox_required: 'company' }}
      >
        <NameInput {...form.getInputProps('name')} />
        <EmailInput {...form.getInputProps('email')} />
        <NewPasswordInput {...form.getInputProps('password')} />
        <Checkbox
          label={t('Set it up for my own company', '同时为我自己的公司开通')}
          description={t('Leave this off if you only run it for others.', '如果只是为其他公司运营，可以不勾选。')}
          {...form.getInputProps('ownsCompany', { type: 'checkbox' })}
        />
        {form.values.ownsCompany && (
          <TextInput
            label={t('Company name', '公司名称')}
            autoComplete="organization"
            {...form.getInputProps('company')}
          />
        )}
      </Form>
    </Door>
  );
}
