import { Anchor, Group, Stack, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api, client } from '../api/client';
import { MessageView } from '../chat/message';
import { newMessageId } from '../chat/sending';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Form } from '../ui/form';
import { Page } from '../ui/page';
import { TurnStatus } from '../ui/status';
import { HERE } from './placing';

const SHOWN = 100;

export default function GroupPage(): ReactNode {
  const { id = '' } = useParams();
  const group = api.useSuspenseQuery('get', '/api/v1/groups').data.items.find((each) => each.id === id);
  const { items, busy } = api.useSuspenseQuery(
    'get',
    '/api/v1/groups/{id}/messages',
    { params: { path: { id }, query: { limit: SHOWN } } },
    { refetchInterval: ({ state }) => (state.data?.busy.length ? 1000 : 4000) },
  ).data;
  const form = useForm({ initialValues: { id: newMessageId(), text: '' } });
  const say = (message: typeof form.values): Promise<unknown> =>
    client.POST('/api/v1/groups/{id}/messages', { params: { path: { id } }, body: { ...message, ...HERE } });
  const stop = busy.length > 0 && (
    <ActionButton size="sm" label={t('Stop', '停止')} run={() => say({ id: newMessageId(), text: '/stop' })} />
  );
  const calls = group?.bots.map(({ slug }) => `@${slug}`).join(', ');
  return (
    <Page title={group?.name ?? ''} parent={{ href: '/team/groups', label: t('Groups', '群聊') }}>
      <Stack gap="lg" role="log" aria-label={t('Messages', '消息')}>
        {items.toReversed().map((message) => (
          <MessageView key={message.id} message={message}>
            {message.kind === 'reply' && (
              <Anchor component={Link} href={`/turns/${message.turnId}`} size="xs" w="fit-content">
                {t('Its work and files', '查看过程和文件')}
              </Anchor>
            )}
          </MessageView>
        ))}
        {busy.map(({ turnId, bot, status }) => (
          <Group key={turnId} gap="sm">
            <Anchor component={Link} href={status === 'waiting' ? '/' : `/turns/${turnId}`}>
              {bot}
            </Anchor>
            <TurnStatus status={status} />
          </Group>
        ))}
      </Stack>
      <Form
        form={form}
        label={t('Send', '发送')}
        beside={stop}
        submit={(message) => say(message).then(() => form.setValues({ id: newMessageId(), text: '' }))}
      >
        <Textarea
          autosize
          maxRows={10}
          label={t('Message', '消息')}
          description={t(
            `Name ${calls} to ask only those. Otherwise all answer in turn.`,
            `写上 ${calls} 可只问它们，否则所有机器人依次回答。`,
          )}
          {...form.getInputProps('text')}
        />
      </Form>
    </Page>
  );
}
