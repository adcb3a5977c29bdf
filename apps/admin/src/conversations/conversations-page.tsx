import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { client } from '../api/client';
import { useBotName, useBots, usePages } from '../api/pages';
import { t } from '../language';
import { channelName, conversationName } from '../names';
import { useMe } from '../session/session';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Time } from '../ui/status';

const TITLE = t('Conversations', '会话记录');

function Conversations({ bot }: { bot: string | undefined }): ReactNode {
  const nameOf = useBotName();
  const list = usePages(['conversations', bot], (page) =>
    client.GET('/api/v1/conversations', { params: { query: { ...page, bot } } }),
  );
  return (
    <Rows
      label={TITLE}
      list={list}
      keyOf={({ id }) => id}
      empty={
        <Empty title={t('No conversation yet', '还没有会话')}>
          {t(
            'Each chat with a bot appears here, with what it did and what that cost.',
            '与机器人的每个会话都会出现在这里，包括它做了什么、花了多少。',
          )}
        </Empty>
      }
      columns={[
        {
          title: t('Where', '会话'),
          width: '2fr',
          cell: (each) => (
            <Named
              name={conversationName(each)}
              below={`${nameOf(each.bot)} · ${channelName(each)}`}
              href={`/conversations/${each.id}`}
            />
          ),
        },
        {
          title: t('Last message', '最近消息'),
          cell: ({ lastMessageAt }) => <Quiet>{lastMessageAt && <Time at={lastMessageAt} />}</Quiet>,
        },
      ]}
    />
  );
}

export default function ConversationsPage(): ReactNode {
  const [query, setQuery] = useSearchParams();
  const bot = query.get('bot') ?? '';
  const options = [
    { value: '', label: t('All bots', '全部机器人') },
    ...useBots().map(({ slug, name }) => ({ value: slug, label: name })),
  ];
  const about = useMe().readsDirectChats
    ? t(
        "You may open other people's direct chats. Each time is recorded, and they can see it.",
        '你可以查看他人的私聊。每次查看都会被记录，对方也能看到。',
      )
    : t(
        "Your direct chats, and the groups that you may read. Other people's direct chats are not listed.",
        '你的私聊，以及你有权查看的群。他人的私聊不会列出。',
      );
  return (
    <Page
      title={TITLE}
      about={about}
      actions={
        <Select
          aria-label={t('Bot', '机器人')}
          data={options}
          value={bot}
          onChange={(slug) => setQuery(slug ? { bot: slug } : {})}
        />
      }
    >
      <Conversations bot={bot || undefined} />
    </Page>
  );
}
