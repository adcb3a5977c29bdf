import { Anchor, Group, List, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { t } from '../language';
import { Chips } from '../ui/chips';
import { CopyButton } from '../ui/code';
import { Guarded } from '../ui/guarded';
import { CredentialsForm, type Platform } from './credentials-form';
import { FeishuScan } from './feishu-scan';

const WAYS = {
  slack: 'Slack',
  scan: t('Feishu, by QR code', '飞书（扫码）'),
  feishu: t('Feishu, by hand', '飞书（手动）'),
  discord: 'Discord',
};

const out = (href: string, text: string): ReactNode => (
  <Anchor href={href} target="_blank" rel="noreferrer" underline="always">
    {text}
  </Anchor>
);

function Steps({ bot, platform }: { bot: string; platform: Platform }): ReactNode {
  const { slack, feishu } = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/channel-guides', {
    params: { path: { bot } },
  }).data;
  const scopes = (
    <Group gap="xs">
      {t('Under Permissions & Scopes, import this list.', '在“权限管理”中批量导入权限。')}
      <CopyButton
        label={t('Copy the scopes', '复制权限列表')}
        value={JSON.stringify({ scopes: { tenant: feishu.scopes } }, null, 2)}
      />
    </Group>
  );
  const steps: Record<Platform, ReactNode[]> = {
    slack: [
      out(
        slack.url,
        t('Create the app in Slack. Everything is filled in.', '在 Slack 中创建应用，各项配置已自动填好。'),
      ),
      t(
        'Under Install App, install it to your workspace, and copy the token that begins with xoxb.',
        '在 Install App 中把应用安装到工作区，并复制以 xoxb 开头的令牌。',
      ),
      t(
        'Under Basic Information, generate a token with the scope connections:write.',
        '在 Basic Information 中生成一个带 connections:write 权限的应用级令牌。',
      ),
    ],
    feishu: [
      out(
        'https://open.feishu.cn/app',
        t('Create a custom app, and add the feature Bot.', '创建企业自建应用，并添加“机器人”能力。'),
      ),
      scopes,
      t(
        'Publish a version, and copy the App ID and App Secret from Credentials & Basic Info.',
        '发布版本，并从“凭证与基础信息”中复制 App ID 和 App Secret。',
      ),
      t(
        'Connect below. Events come after that, as Feishu saves them only while a connection is open.',
        '在下方连接。事件订阅要在连接之后配置，因为飞书只在长连接建立后才允许保存。',
      ),
    ],
    discord: [
      out('https://discord.com/developers/applications', t('Create an application.', '创建一个应用。')),
      t(
        'Under Bot, switch on the Message Content intent, and copy the token.',
        '在 Bot 页面开启 Message Content Intent，并复制令牌。',
      ),
      t(
        'Connect below. If the bot is in no server yet, you are given the link that adds it.',
        '在下方连接。如果机器人还不在任何服务器中，系统会给出邀请链接。',
      ),
    ],
  };
  return (
    <List type="ordered" spacing={6} listStyleType="decimal">
      {steps[platform].map((step, place) => (
        <List.Item key={place}>{step}</List.Item>
      ))}
    </List>
  );
}

/** Leads an admin from no app at all to a channel. */
export function Connect({ bot, onDone }: { bot: string; onDone: () => void }): ReactNode {
  const [way, setWay] = useState(t('slack', 'scan') as keyof typeof WAYS);
  return (
    <Stack>
      <Chips label={t('Platform', '平台')} options={WAYS} value={way} onChange={setWay} />
      <Guarded key={way}>
        {way === 'scan' ? (
          <FeishuScan bot={bot} onDone={onDone} />
        ) : (
          <>
            <Steps bot={bot} platform={way} />
            <CredentialsForm bot={bot} platform={way} onDone={onDone} />
          </>
        )}
      </Guarded>
    </Stack>
  );
}
