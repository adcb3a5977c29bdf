import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { api } from '../api/client';
import { MessageView } from '../chat/message';
import { t } from '../language';
import { Card, Page } from '../ui/page';
import { ConversationView } from './conversation-page';
import { useIsReadable } from './readable';

/** Where a source leads. Someone who may not read its whole group is shown their own message alone. */
export default function MessagePage(): ReactNode {
  const { id = '' } = useParams();
  const { conversationId, author, text, sentAt, url } = api.useSuspenseQuery('get', '/api/v1/messages/{id}', {
    params: { path: { id } },
  }).data;
  const mayReadAll = useIsReadable(conversationId);
  const quote = new URLSearchParams(location.hash.slice(1)).get('quote') ?? '';
  if (mayReadAll) return <ConversationView id={conversationId} wanted={{ id, quote }} />;
  return (
    <Page
      title={t('A message', '消息')}
      about={t('The rest of its group can be read on its platform.', '该群的其余消息请到聊天平台上查看。')}
    >
      <Card>
        <MessageView message={{ kind: 'observe', authorName: author, text, sentAt }} quote={quote} />
      </Card>
      {!url.includes('/api/v1/') && (
        <Anchor href={url} target="_blank" rel="noreferrer">
          {t('Open it there', '前往查看')}
        </Anchor>
      )}
    </Page>
  );
}
