import { Select, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { answerOf, client } from '../api/client';
import type { Channel, Sent } from '../api/types';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { Fold } from '../ui/fold';
import { Form, SecretInput } from '../ui/form';

export type Platform = 'slack' | 'feishu' | 'discord';

const SECRETS: Record<Platform, { name: string; label: string; hint?: string; only?: Channel['transport'] }[]> = {
  slack: [
    { name: 'botToken', label: 'Bot User OAuth Token', hint: 'xoxb-…' },
    { name: 'appToken', label: 'App-level token', hint: 'xapp-…', only: 'socket' },
    { name: 'signingSecret', label: 'Signing Secret', only: 'webhook' },
  ],
  feishu: [
    { name: 'appSecret', label: 'App Secret' },
    { name: 'encryptKey', label: 'Encrypt Key', only: 'webhook' },
    { name: 'verificationToken', label: 'Verification Token', only: 'webhook' },
  ],
  discord: [{ name: 'botToken', label: 'Bot token' }],
};

const TRANSPORTS = [
  { value: 'socket', label: t('Workmate connects to the platform', '由 Workmate 连接平台（长连接）') },
  { value: 'webhook', label: t('The platform calls a webhook', '由平台回调 Webhook') },
];

export const SERVER_ADDRESS = {
  label: t("The platform's server", '平台服务器地址'),
  placeholder: t('The usual one', '使用默认地址'),
};

interface Props {
  bot: string;
  platform: Platform;
  /** To replace the secrets of. */
  channel?: Channel;
  onDone: () => void;
}

export function CredentialsForm({ bot, platform, channel, onDone }: Props): ReactNode {
  const blanks = Object.fromEntries(
    ['appId', 'apiUrl', ...SECRETS[platform].map(({ name }) => name)].map((name) => [name, '']),
  );
  const form = useForm<Record<string, string>>({
    initialValues: { ...blanks, transport: channel?.transport ?? 'socket' },
  });
  const secrets = SECRETS[platform].filter(({ only }) => !only || only === form.values.transport);

  async function submit(values: Record<string, string>): Promise<void> {
    const shown = ['transport', 'appId', 'apiUrl', ...secrets.map(({ name }) => name)];
    const typed = Object.fromEntries(
      Object.entries(values).filter(([name, value]) => shown.includes(name) && value.trim()),
    );
    await answerOf(
      channel
        ? client.PATCH('/api/v1/bots/{bot}/channels/{id}', { params: { path: { bot, id: channel.id } }, body: typed })
        : client.POST('/api/v1/bots/{bot}/channels', {
            params: { path: { bot } },
            body: { platform, ...typed } as Sent<'/api/v1/bots/{bot}/channels', 'post'>,
          }),
    );
    onDone();
  }

  const main = secrets[0]?.name ?? '';
  return (
    <Form
      form={form}
      submit={submit}
      label={channel ? t('Check and save', '验证并保存') : t('Connect', '连接')}
      fields={{ invalid_credentials: main, app_in_use: main, other_app: main }}
    >
      {platform === 'feishu' && !channel && (
        <TextInput label="App ID" placeholder="cli_…" autoComplete="off" {...form.getInputProps('appId')} />
      )}
      {secrets.map(({ name, label, hint }) => (
        <SecretInput
          key={name}
          label={label}
          placeholder={channel ? STORED_SECRET : hint}
          {...form.getInputProps(name)}
        />
      ))}
      <Fold label={t('Advanced', '高级设置')}>
        {platform !== 'discord' && (
          <Select
            label={t('How events arrive', '事件接收方式')}
            data={TRANSPORTS}
            {...form.getInputProps('transport')}
          />
        )}
        {!channel && (
          <TextInput
            {...SERVER_ADDRESS}
            description={
              platform === 'feishu' && t('For Lark, https://open.larksuite.com', 'Lark 请填 https://open.larksuite.com')
            }
            {...form.getInputProps('apiUrl')}
          />
        )}
      </Fold>
    </Form>
  );
}
