import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams, useSearchParams } from 'wouter';
import { api, client } from '../api/client';
import { useBotName, usePages } from '../api/pages';
import classes from '../chat/chat.module.css';
import { Transcript } from '../chat/transcript';
import { money } from '../format';
import { t } from '../language';
import { channelName, conversationName } from '../names';
import { useMe } from '../session/session';
import { Guarded } from '../ui/guarded';
import { Empty, Page, Tabs } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice, Time, TurnStatus } from '../ui/status';
import { Sessions } from './sessions';

function Turns({ id }: { id: string }): ReactNode {
  const session = useSearchParams()[0].get('session') ?? undefined;
  const list = usePages(
    ['turns', id, session],
    (page) => client.GET('/api/v1/conversations/{id}/turns', { params: { path: { id }, query: { ...page, session } } }),
    100,
  );
  return (
    <Rows
      label={t('Turns', '任务')}
      list={list}
      keyOf={(turn) => turn.id}
      empty={<Empty title={t('The bot has not been asked anything here', '还没有人在这里向机器人提问')} />}
      columns={[
        {
          title: session ? t('Requests of one session', '该阶段的请求') : t('Request', '请求'),
          cell: (turn) => (
            <Named
              name={turn.request ?? t('Erased', '已抹除')}
              below={
                <>
                  {turn.requesterName} · <Time at={turn.createdAt} />
                </>
              }
              href={`/turns/${turn.id}`}
            />
          ),
        },
        { title: t('Outcome', '结果'), width: '96px', cell: ({ status }) => <TurnStatus status={status} /> },
        { title: t('Cost', '费用'), width: '90px', isWide: true, cell: ({ cost }) => <Quiet>{money(cost)}</Quiet> },
      ]}
    />
  );
}

export function ConversationView({
  id,
  tab = '',
  wanted,
}: {
  id: string;
  tab?: string;
  wanted?: { id: string; quote: string };
}): ReactNode {
  const conversation = api.useSuspenseQuery('get', '/api/v1/conversations/{id}', { params: { path: { id } } }).data;
  const [nameOf, me, base] = [useBotName(), useMe(), `/conversations/${id}`];
  const messages = (
    <Box className={classes.chat} h="max(360px, 100dvh - 260px)" bd="1px solid var(--line)" bdrs={8}>
      <section className={classes.scroller} tabIndex={0} aria-label={t('The conversation', '对话')}>
        <div className={classes.column}>
          <Guarded>
            <Transcript conversationId={id} wanted={wanted} />
          </Guarded>
        </div>
      </section>
    </Box>
  );
  return (
    <Page
      title={conversationName(conversation)}
      about={`${nameOf(conversation.bot)} · ${channelName(conversation)}`}
      parent={{ href: '/conversations', label: t('Conversations', '会话记录') }}
    >
      {conversation.kind === 'direct' && conversation.memberId !== me.id && (
        <Notice tone="warning">
          {t(
            "This is someone else's direct chat. That you have read it is recorded.",
            '这是他人的私聊，你的查看已被记录。',
          )}
        </Notice>
      )}
      <Tabs
        current={tab ? `${base}/${tab}` : base}
        places={[
          { href: base, label: t('Messages', '消息') },
          { href: `${base}/turns`, label: t('Turns', '任务') },
          { href: `${base}/sessions`, label: t('Sessions', '阶段') },
        ]}
      />
      <Guarded key={tab}>
        {tab === 'turns' ? <Turns id={id} /> : tab === 'sessions' ? <Sessions id={id} /> : messages}
      </Guarded>
    </Page>
  );
}

export default function ConversationPage(): ReactNode {
  const { id = '', tab } = useParams();
  return <ConversationView id={id} tab={tab} />;
}
