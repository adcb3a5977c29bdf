import { Anchor, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { bytesOf, client } from '../api/client';
import { useAll } from '../api/pages';
import { saveAs } from '../api/transfers';
import { count, fullTime, several } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Fold } from '../ui/fold';
import { Markdown } from '../ui/markdown';
import { Empty, Lines } from '../ui/page';
import { Status } from '../ui/status';

const CLOSINGS: Record<string, string> = {
  compaction: t('Compacted', '已压缩'),
  hand_off: t('Handed off', '已交接'),
  mechanical: t('Shortened without a model', '已截短（未用模型）'),
  bot_changed: t('The bot was changed', '机器人设置已变更'),
  resume_failed: t('It could not be resumed', '无法恢复'),
  unusable: t('It became unusable', '已无法使用'),
  erased: t('Something in it was erased', '其中有内容被抹除'),
};

export function Sessions({ id }: { id: string }): ReactNode {
  const sessions = useAll(['sessions', id], (query) =>
    client.GET('/api/v1/conversations/{id}/sessions', { params: { path: { id }, query } }),
  );
  if (sessions.length === 0) return <Empty title={t('No session yet', '还没有阶段')} />;
  return (
    <>
      <Text c="dimmed">
        {t(
          'A session is what the bot has in mind. When one grows long it is compacted, and when its work is done it is handed off; the next begins from its note.',
          '一个阶段就是机器人当时的上下文。太长时会被压缩，事情告一段落时会被交接；下一个阶段从它留下的笔记开始。',
        )}
      </Text>
      <Lines>
        {sessions.toReversed().map((session) => (
          <Stack key={session.id} gap={4}>
            <Group justify="space-between">
              <Anchor component={Link} href={`/conversations/${id}/turns?session=${session.id}`} fw={500}>
                {t(`Session ${session.number}`, `阶段 ${session.number}`)}
                {session.previous && t(', continued', '（续）')} · {several(session.turnIds.length, 'turn', '个任务')}
              </Anchor>
              <Status tone={session.closedBecause ? 'plain' : 'good'}>
                {session.closedBecause
                  ? (CLOSINGS[session.closedBecause] ?? session.closedBecause)
                  : t('Open', '进行中')}
              </Status>
            </Group>
            <Text size="xs" c="dimmed">
              {fullTime(session.createdAt)} ·{' '}
              {t(
                `${count(session.contextTokens)} tokens in its context`,
                `上下文 ${count(session.contextTokens)} token`,
              )}
            </Text>
            <Group>
              <ActionButton
                label={t('Export its log', '导出日志')}
                run={async () =>
                  saveAs(
                    `session-${session.id}.jsonl`,
                    await bytesOf(
                      client.GET('/api/v1/sessions/{id}/export', {
                        params: { path: { id: session.id } },
                        parseAs: 'stream',
                      }),
                    ),
                  )
                }
              />
            </Group>
            {session.summary && (
              <Fold isLazy label={t('The note that it left', '它留下的笔记')}>
                <Markdown text={session.summary} />
              </Fold>
            )}
          </Stack>
        ))}
      </Lines>
    </>
  );
}
