import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import { EmailInput, NewPasswordInput } from '../entrance/door';
import { t } from '../language';
import { Form, SecretInput } from '../ui/form';

interface Props {
  email: string;
  hasPassword: boolean;
  isOperators?: boolean;
  onDone: () => void;
}

export function PasswordForm({ email, hasPassword, isOperators, onDone }: Props): ReactNode {
  const form = useForm({ initialValues: { current: '', password: '' } });
  const headers = isOperators ? { 'x-workmate-console': 'operator' } : {};
  const submit = ({ current, password }: typeof form.values): Promise<void> =>
    client.PUT('/api/v1/session/password', { headers, body: { current: current || undefined, password } }).then(onDone);
  return (
    <Form
      form={form}
      submit={submit}
      done={t('The password is set, and your other sign-ins have ended.', '密码已设置，其他设备上的登录已失效。')}
    >
      <EmailInput value={email} readOnly />
      {hasPassword && (
        <SecretInput
          label={t('Current password', '当前密码')}
          autoComplete="current-password"
          description={t(
            'With it, the password changes in all your companies that share it. For 15 minutes after signing in from a chat or by single sign-on, you can do without.',
            '填写后，使用同一密码的所有公司都会一并更改。通过聊天或单点登录进入后的 15 分钟内可以不填。',
          )}
          {...form.getInputProps('current')}
        />
      )}
      <NewPasswordInput label={t('New password', '新密码')} {...form.getInputProps('password')} />
    </Form>
  );
}
