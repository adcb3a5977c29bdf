import { Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { answerOf, client } from '../api/client';
import { useAll } from '../api/pages';
import { Trail } from '../company/trail';
import { t } from '../language';
import { ROLES } from '../names';
import { useMe } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Copyable } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Card, Empty, Lines, Page, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { Status, Time } from '../ui/status';
import { PasswordForm } from './password-form';

function NewToken(): ReactNode {
  const form = useForm({ initialValues: { name: '' } });
  const [token, setToken] = useState<string>();
  if (token)
    return (
      <Copyable
        label={t('Token', '令牌')}
        value={token}
        about={t('It has your rights, and is shown only now.', '它拥有你的全部权限，且只显示这一次。')}
      />
    );
  return (
    <Form
      form={form}
      label={t('Create', '创建')}
      submit={async (body) => setToken((await answerOf(client.POST('/api/v1/tokens', { body }))).token)}
    >
      <TextInput label={t('What it is for', '用途')} data-autofocus {...form.getInputProps('name')} />
    </Form>
  );
}

function Tokens(): ReactNode {
  const tokens = useAll(['tokens'], (query) => client.GET('/api/v1/tokens', { params: { query } }));
  return (
    <Section
      title={t('Tokens', '令牌')}
      about={t('For git, scripts and the terminal.', '用于 git、脚本和终端。')}
      actions={
        <DialogButton variant="default" size="xs" label={t('New token', '新建令牌')}>
          {() => <NewToken />}
        </DialogButton>
      }
    >
      {tokens.length === 0 ? (
        <Empty title={t('No tokens', '还没有令牌')} />
      ) : (
        <Lines>
          {tokens.map(({ id, name, createdAt }) => (
            <Group key={id} wrap="nowrap">
              <Named name={name} below={<Time at={createdAt} />} />
              <ActionButton
                label={t('Revoke', '吊销')}
                warning={t(`Whatever uses "${name}" stops working at once.`, `使用“${name}”的程序将立即失效。`)}
                run={() => client.DELETE('/api/v1/tokens/{id}', { params: { path: { id } } })}
              />
            </Group>
          ))}
        </Lines>
      )}
    </Section>
  );
}

function ChatIdentity(): ReactNode {
  const form = useForm({ initialValues: { code: '' } });
  const submit = (body: typeof form.values): Promise<void> =>
    client.POST('/api/v1/me/chat-identities', { body }).then(() => form.reset());
  return (
    <Section
      title={t('Chat identity', '聊天身份')}
      actions={useMe().hasChatIdentity && <Status tone="good">{t('Linked', '已绑定')}</Status>}
      about={t(
        'Send /link to a bot in a direct chat (in Slack, !link), and enter its code. Your chats and memory there then belong to this account.',
        '在与机器人的私聊中发送 /link（Slack 中为 !link），再输入得到的绑定码。你在那里的聊天和记忆就会归入此账号。',
      )}
    >
      <Card>
        <Form
          form={form}
          submit={submit}
          label={t('Link', '绑定')}
          done={t('The chat identity is linked.', '聊天身份已绑定。')}
        >
          <TextInput
            maw={360}
            label={t('Code', '绑定码')}
            placeholder="ABCDE-FGHJK"
            autoComplete="off"
            description={t(
              'Only a code from your own chat: whoever has that chat can then sign in as you.',
              '只输入你自己聊天中的绑定码：该聊天的主人之后可以用你的身份登录。',
            )}
            {...form.getInputProps('code')}
          />
        </Form>
      </Card>
    </Section>
  );
}

export default function AccountPage(): ReactNode {
  const { name, email, role, hasPassword } = useMe();
  const password = email && (
    <DialogButton
      variant="default"
      label={hasPassword ? t('Change password', '修改密码') : t('Set a password', '设置密码')}
    >
      {(close) => <PasswordForm email={email} hasPassword={hasPassword} onDone={close} />}
    </DialogButton>
  );
  return (
    <Page title={name} about={[email, ROLES[role].name].filter(Boolean).join(' · ')} actions={password}>
      <Tokens />
      <ChatIdentity />
      <Section
        title={t('Recorded about you', '与你有关的记录')}
        about={t(
          'Sign-ins, changes to your rights, and anyone who has read your direct chats.',
          '登录、权限变更，以及谁查看过你的私聊。',
        )}
      >
        <Trail isOwn />
      </Section>
    </Page>
  );
}
