import { SegmentedControl, SimpleGrid, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useParams } from 'wouter';
import { api } from '../api/client';
import { useBotName } from '../api/pages';
import { wordsFor } from '../api/problems';
import { ChangesCard } from '../chat/changes-card';
import { LiveTurn } from '../chat/turn-parts';
import { count, duration, fullTime, money } from '../format';
import { t } from '../language';
import { Replays } from '../replay/replays';
import { useRights } from '../session/session';
import { Guarded } from '../ui/guarded';
import { Card, Page, Section } from '../ui/page';
import { Notice, TurnStatus } from '../ui/status';
import { useIsReadable } from './readable';
import { Player, Timeline } from './timeline';

const WAYS = [
  { value: 'list', label: t('List', '列表') },
  { value: 'steps', label: t('Step by step', '逐步查看') },
];

export default function TurnPage(): ReactNode {
  const { id = '' } = useParams();
  const turn = api.useSuspenseQuery('get', '/api/v1/turns/{id}/record', { params: { path: { id } } }).data;
  const [nameOf, { can }] = [useBotName(), useRights()];
  const isReadable = useIsReadable(turn.conversationId);
  const [way, setWay] = useState('list');
  const facts: [string, ReactNode][] = [
    [t('Outcome', '结果'), <TurnStatus key="status" status={turn.status} />],
    [t('Took', '耗时'), turn.endedAt ? duration(Date.parse(turn.endedAt) - Date.parse(turn.createdAt)) : '–'],
    [t('Model calls', '模型调用'), count(turn.calls.length)],
    [t('Cost', '费用'), money(turn.cost)],
  ];
  return (
    <Page
      title={t(
        `${turn.requesterName} asked ${nameOf(turn.bot)}`,
        `${turn.requesterName} 向 ${nameOf(turn.bot)} 提出的任务`,
      )}
      about={`${fullTime(turn.createdAt)} · ${t(`revision ${turn.revision}`, `版本 ${turn.revision}`)}`}
      parent={
        isReadable
          ? { href: `/conversations/${turn.conversationId}/turns`, label: t('Its conversation', '所在会话') }
          : undefined
      }
    >
      <Card>
        {turn.request && <Text lineClamp={3}>{turn.request}</Text>}
        <SimpleGrid cols={{ base: 2, sm: 4 }}>
          {facts.map(([name, value]) => (
            <Stack key={name} gap={2}>
              <Text size="xs" c="dimmed">
                {name}
              </Text>
              <Text fw={500}>{value}</Text>
            </Stack>
          ))}
        </SimpleGrid>
      </Card>
      {turn.error && <Notice tone="bad">{wordsFor(turn.error)}</Notice>}
      {!turn.endedAt && (
        <Card>
          <LiveTurn turn={turn} />
        </Card>
      )}
      {turn.changes && <ChangesCard turn={turn} changes={turn.changes} />}
      {can('inspect', 'Conversation', { requesterId: turn.requesterId }) && (
        <>
          {turn.endedAt && (
            <Guarded>
              <Replays turn={turn} />
            </Guarded>
          )}
          <Section
            title={t('Timeline', '时间线')}
            actions={
              <SegmentedControl
                size="xs"
                aria-label={t('Way to show it', '显示方式')}
                data={WAYS}
                value={way}
                onChange={setWay}
              />
            }
          >
            <Guarded>{way === 'list' ? <Timeline turn={turn} /> : <Player turn={turn} />}</Guarded>
          </Section>
        </>
      )}
    </Page>
  );
}
