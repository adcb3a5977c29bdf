import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import { t } from '../language';
import { useSession } from '../session/session';
import { Form } from '../ui/form';
import { Notice } from '../ui/status';
import { Door, EmailInput, NameInput, NewPasswordInput } from './door';
import { goIn } from './entering';

export default function SignUp(): ReactNode {
  const form = useForm({ initialValues: { company: '', name: '', email: '', password: '' } });
  return (
    <Door title={t('Create a company', '注册公司')}>
      {useSession().allowsSignUp ? (
        <Form
          form={form}
          label={t('Get started', '开始使用')}
          isFullWidth
          submit={(body) => goIn(client.POST('/api/v1/session/sign-up', { body }), '/setup')}
        >
          <TextInput
            label={t('Company name', '公司名称')}
            autoComplete="organization"
            {...form.getInputProps('company')}
          />
          <NameInput {...form.getInputProps('name')} />
          <EmailInput {...form.getInputProps('email')} />
          <NewPasswordInput {...form.getInputProps('password')} />
        </Form>
      ) : (
        <Notice tone="plain">
          {t(
            'Companies cannot sign up here by themselves. Ask the operator for an invitation.',
            '这里不开放自助注册，请向运营方索取邀请。',
          )}
        </Notice>
      )}
    </Door>
  );
}
