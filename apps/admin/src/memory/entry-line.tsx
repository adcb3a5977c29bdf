import { Anchor, Group, Stack, Text } from '@mantine/core';
import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Entry } from '../api/types';
import { ago } from '../format';
import { t } from '../language';
import { type Action, ActionMenu } from '../ui/actions';

export const ERASING = t(
  'The entry, its history and the messages that it came from are erased for good, with the logs that have seen it. This cannot be undone.',
  '这条记忆、它的历史、它的来源消息，以及含有它的日志都将被永久抹除，无法恢复。',
);

function Source({ source: { messageId, quote, author, at } }: { source: Entry['sources'][number] }): ReactNode {
  if (!messageId)
    return (
      <Text size="xs" c="dimmed">
        {t(`Written by ${author}`, `由 ${author} 手动写入`)} · {ago(at)}
      </Text>
    );
  // After the "#", the words reach no server's log.
  const href = `/messages/${messageId}#${new URLSearchParams({ quote }).toString()}`;
  return (
    <Anchor component={Link} href={href} size="xs" lineClamp={2} py={3}>
      {author} · {ago(at)} · “{quote}”
    </Anchor>
  );
}

export function EntryLine({ entry, actions }: { entry: Entry; actions: (Action | false)[] }): ReactNode {
  return (
    <Group wrap="nowrap" align="flex-start" gap="sm">
      <Text c="dimmed" size="xs" miw={28} mt={2} style={{ whiteSpace: 'nowrap' }}>
        #{entry.number}
      </Text>
      <Stack gap={0} flex={1} miw={0} align="flex-start">
        <Text td={entry.dropped ? 'line-through' : undefined}>{entry.text}</Text>
        {entry.sources.map((source, place) => (
          <Source key={place} source={source} />
        ))}
      </Stack>
      {entry.pinned && <Pin role="img" aria-label={t('Pinned', '已置顶')} style={{ marginTop: 6 }} />}
      <ActionMenu of={`#${entry.number}`} actions={actions} />
    </Group>
  );
}
