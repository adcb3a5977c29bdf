import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { client } from '../api/client';
import { t } from '../language';
import { ROLES } from '../names';
import { ActionButton } from '../ui/actions';
import { Form } from '../ui/form';
import { Door, EmailInput, NameInput, NewPasswordInput } from './door';
import { goIn, leaveForProvider, useAddressee } from './entering';

function Acceptance({ code }: { code: string }): ReactNode {
  const { tenant, member, hasSingleSignOn } = useAddressee(code);
  const form = useForm({ initialValues: { name: member.name, password: '' } });
  const [next, role] = [member.role === 'owner' ? '/setup' : '/', ROLES[member.role].name];
  return (
    <>
      <Text>
        {t(`You are invited to ${tenant.name}, with the role ${role}.`, `你受邀以“${role}”的角色加入 ${tenant.name}。`)}
      </Text>
      {hasSingleSignOn && (
        <ActionButton
          size="sm"
          label={t('Join with single sign-on', '通过单点登录加入')}
          run={() => leaveForProvider(tenant.slug, next)}
        />
      )}
      <Form
        form={form}
        label={t('Join', '加入')}
        isFullWidth
        submit={(values) => goIn(client.POST('/api/v1/session/invitation', { body: { ...values, code } }), next)}
      >
        <EmailInput value={member.email ?? ''} readOnly />
        <NameInput {...form.getInputProps('name')} />
        <NewPasswordInput
          description={t(
            'At least 12 characters. If you are in another company here, the same password signs you in to both.',
            '至少 12 个字符。如果你已加入这里的其他公司，使用相同的密码即可同时登录。',
          )}
          {...form.getInputProps('password')}
        />
      </Form>
    </>
  );
}

export default function Invitation(): ReactNode {
  return (
    <Door title={t('Join your colleagues', '加入你的同事')}>
      <Acceptance code={useParams().code ?? ''} />
    </Door>
  );
}
