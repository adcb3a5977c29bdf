import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { client } from '../api/client';
import { t } from '../language';
import { useSession } from '../session/session';
import { Code } from '../ui/code';
import { Form } from '../ui/form';
import { Notice } from '../ui/status';
import { Door, EmailInput, NewPasswordInput } from './door';
import { goIn, useLinkCode } from './entering';

function Choice({ code }: { code: string }): ReactNode {
  const form = useForm({ initialValues: { password: '' } });
  return (
    <Form
      form={form}
      label={t('Set it and sign in', '设置并登录')}
      isFullWidth
      submit={({ password }) => goIn(client.POST('/api/v1/session/reset', { body: { code, password } }))}
    >
      <NewPasswordInput {...form.getInputProps('password')} />
    </Form>
  );
}

function Request(): ReactNode {
  const form = useForm({ initialValues: { email: '' } });
  const [isSent, setSent] = useState(false);
  if (isSent)
    return (
      <Notice tone="good">
        {t(
          'If that address has a password, a link is on its way. It works for an hour.',
          '如果该邮箱设有密码，重置链接已发出，一小时内有效。',
        )}
      </Notice>
    );
  return (
    <Form
      form={form}
      label={t('Mail me a link', '发送重置链接')}
      isFullWidth
      submit={(body) => client.POST('/api/v1/session/reset-request', { body }).then(() => setSent(true))}
    >
      <EmailInput {...form.getInputProps('email')} />
    </Form>
  );
}

const WITHOUT_MAIL = (
  <>
    <Text>
      {t(
        'This installation sends no mail. Send /login to a bot in a direct chat, and then set a password on your account page. Or ask whoever runs the server for a link from:',
        '这套系统没有配置邮件。可以在与机器人的私聊中发送 /login，登录后在账号页面设置密码；或请服务器管理员运行以下命令获取链接：',
      )}
    </Text>
    <Code>workmate reset-password EMAIL</Code>
  </>
);

export default function Reset(): ReactNode {
  const [{ sendsMail }, code] = [useSession(), useLinkCode()];
  return (
    <Door title={t('Choose a new password', '设置新密码')}>
      {code ? <Choice code={code} /> : sendsMail ? <Request /> : WITHOUT_MAIL}
    </Door>
  );
}
