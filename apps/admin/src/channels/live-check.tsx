import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { wordsFor } from '../api/problems';
import type { Channel } from '../api/types';
import { t } from '../language';
import { platformName } from '../names';
import { Code, Copyable } from '../ui/code';
import { Fold } from '../ui/fold';
import { Notice } from '../ui/status';

const LOOK_EVERY_MS = 1500;

function FeishuEvents({ bot }: { bot: string }): ReactNode {
  const { events, callbacks } = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/channel-guides', {
    params: { path: { bot } },
  }).data.feishu;
  return (
    <Fold label={t('If you made the app by hand, subscribe to its events now', '手动创建的应用，现在请配置事件订阅')}>
      <Text>
        {t(
          'Under Events & Callbacks, choose the persistent connection or the webhook on both tabs. Add these, and publish a version.',
          '在“事件与回调”的两个页签中选择长连接或 Webhook，添加以下事件和回调，然后发布版本。',
        )}
      </Text>
      <Code isWhole>{[...events, ...callbacks].join('\n')}</Code>
    </Fold>
  );
}

/** What is wrong with a channel and, until its first message has come, what to do next. */
export function LiveCheck({ bot, channel }: { bot: string; channel: Channel }): ReactNode {
  const { hasHeard, hasAnswered } = api.useSuspenseQuery(
    'get',
    '/api/v1/bots/{bot}/channels/{id}/traffic',
    { params: { path: { bot, id: channel.id } } },
    { refetchInterval: ({ state }) => !state.data?.hasAnswered && LOOK_EVERY_MS },
  ).data;
  const [{ appName, health, webhookUrl }, platform] = [channel, platformName(channel.platform)];
  return (
    <Stack gap="sm">
      {health.problems.map((problem) => (
        <Notice key={problem.code} tone={health.status === 'down' ? 'bad' : 'warning'}>
          {wordsFor(problem)}
        </Notice>
      ))}
      {webhookUrl && (
        <Copyable label={t(`Webhook address, for ${platform}`, `Webhook 地址（填入${platform}）`)} value={webhookUrl} />
      )}
      {hasHeard ? (
        health.status !== 'down' && (
          <Notice tone="good">
            {hasAnswered
              ? t('Messages arrive, and the bot has answered.', '消息已送达，机器人也已作答。')
              : t('The first message has arrived.', '第一条消息已送达。')}
          </Notice>
        )
      ) : (
        <Notice tone="busy">
          {t(
            `Waiting for a first message. In ${platform}, write to ${appName} directly, or add it to a group and mention it.`,
            `等待第一条消息。请在${platform}中私聊 ${appName}，或把它加入群里并 @ 它。`,
          )}
        </Notice>
      )}
      {!hasHeard && channel.platform === 'feishu' && <FeishuEvents bot={bot} />}
    </Stack>
  );
}
