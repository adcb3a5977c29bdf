import { Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { client } from '../api/client';
import { useBotName, usePages } from '../api/pages';
import { wordsFor } from '../api/problems';
import type { ItemOf } from '../api/types';
import { t } from '../language';
import { DIRECT_CHAT, UNNAMED_GROUP } from '../names';
import { ActionButton } from '../ui/actions';
import { Code } from '../ui/code';
import { Dialog } from '../ui/dialog';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice, Time } from '../ui/status';

type Delivery = ItemOf<'/api/v1/failed-deliveries'>;

const TITLE = t('Failed deliveries', '发送失败');

const causeOf = ({ problem }: Delivery): string =>
  problem ? wordsFor(problem) : t('It was given up.', '已放弃发送。');
const retry = ({ bot, id }: Delivery): Promise<unknown> =>
  client.POST('/api/v1/bots/{bot}/deliveries/{id}/retry', { params: { path: { bot, id } } });

function Deliveries(): ReactNode {
  const nameOf = useBotName();
  const list = usePages(['deliveries'], (query) => client.GET('/api/v1/failed-deliveries', { params: { query } }));
  const [opened, setOpened] = useState<Delivery>();
  const whereOf = ({ bot, room, roomName }: Delivery): string =>
    `${nameOf(bot)} → ${room === 'direct' ? DIRECT_CHAT : (roomName ?? UNNAMED_GROUP)}`;
  return (
    <>
      <Rows
        label={TITLE}
        list={list}
        keyOf={({ id }) => id}
        empty={
          <Empty title={t('Nothing has failed', '没有发送失败的消息')}>
            {t(
              'What a bot cannot post to Feishu, Slack or Discord is kept here.',
              '机器人未能发到飞书、Slack 或 Discord 的消息会保留在这里。',
            )}
          </Empty>
        }
        columns={[
          {
            title: t('Where, and why', '去向与原因'),
            cell: (delivery) => <Named name={whereOf(delivery)} below={causeOf(delivery)} />,
          },
          {
            title: t('When', '时间'),
            width: '150px',
            isWide: true,
            cell: ({ queuedAt }) => (
              <Quiet>
                <Time at={queuedAt} />
              </Quiet>
            ),
          },
          {
            width: '132px',
            cell: (delivery) => (
              <Group gap={6} justify="flex-end" wrap="nowrap">
                <ActionButton label={t('View', '查看')} run={() => setOpened(delivery)} />
                <ActionButton
                  label={t('Retry', '重试')}
                  done={t('It is being sent again.', '正在重新发送。')}
                  run={() => retry(delivery)}
                />
              </Group>
            ),
          },
        ]}
      />
      {opened && (
        <Dialog title={whereOf(opened)} size="lg" onClose={() => setOpened(undefined)}>
          <Stack>
            <Notice tone="warning">{causeOf(opened)}</Notice>
            {opened.room === 'direct' ? (
              <Text c="dimmed">{t('What is said in a direct chat is not shown.', '私聊的内容不予显示。')}</Text>
            ) : (
              <Code>{opened.text ?? opened.fileName}</Code>
            )}
          </Stack>
        </Dialog>
      )}
    </>
  );
}

export default function DeliveriesPage(): ReactNode {
  return (
    <Page
      title={TITLE}
      about={t(
        'Mend the cause, and then retry. Nothing is lost meanwhile.',
        '排除原因后即可重试，在此期间内容不会丢失。',
      )}
    >
      <Deliveries />
    </Page>
  );
}
