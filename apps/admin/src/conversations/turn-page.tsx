import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { api, client } from '../api/client';
import { useAll, useBotName } from '../api/pages';
import { wordsFor } from '../api/problems';
import type { Got } from '../api/types';
import { ChangesCard } from '../chat/changes-card';
import { LiveTurn } from '../chat/turn-parts';
import { count, duration, fullTime, money } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { Code } from '../ui/code';
import { Fold } from '../ui/fold';
import { Guarded } from '../ui/guarded';
import { Card, Lines, Page, Section } from '../ui/page';
import { Notice, TurnStatus } from '../ui/status';
import { ModelRequest, ModelResponse } from './model-call';
import { asText, type Moment, momentsOf, wordsIn } from './moments';
import { useIsReadable } from './readable';

type TurnRecord = Got<'/api/v1/turns/{id}/record'>;

const EVENTS: Record<string, string> = {
  turn_started: t('The turn began', '任务开始'),
  session_replaced: t('A new session was opened', '开启了新的阶段'),
  agent_started: t('The agent started', '智能体启动'),
  prompt: t('What the agent was told', '发给智能体的内容'),
  agent_update: t('Its plan', '计划'),
  permission: t('It asked for permission', '请求许可'),
  question_asked: t('A person was asked', '向人提问'),
  question_settled: t('The question was settled', '问题已处理'),
  tool_call: t("One of Workmate's tools ran", '调用了 Workmate 的工具'),
  agent_exited: t('The agent exited', '智能体退出'),
  turn_ended: t('The turn ended', '任务结束'),
  memory_reviewed: t('Memory was reviewed', '回顾了记忆'),
  session_renewed: t('The session was renewed', '阶段已更新'),
};

const PURPOSES: Record<string, string> = {
  turn: t('Model call', '模型调用'),
  review: t('Model call, for memory', '模型调用（记忆）'),
  judge: t('Model call, on the session', '模型调用（阶段判断）'),
  summary: t('Model call, for a summary', '模型调用（摘要）'),
};

function describe(moment: Moment, turn: TurnRecord): { title: string; note?: string; detail: ReactNode } {
  switch (moment.kind) {
    case 'said':
    case 'thought':
      return {
        title: moment.kind === 'said' ? t('It said', '它说') : t('It thought', '它的思考'),
        note: moment.text,
        detail: <Code>{moment.text}</Code>,
      };
    case 'tool':
      return {
        title: moment.hasFailed ? t('Tool, failed', '工具（失败）') : t('Tool', '工具'),
        note: moment.title,
        detail: [asText(moment.input), wordsIn(moment.output)].map(
          (text, place) => text && <Code key={place}>{text}</Code>,
        ),
      };
    case 'call': {
      const { request, response } = moment;
      const call = turn.calls.find(({ id }) => id === request.data.callId);
      const [read, cached, written] = call
        ? [
            call.tokens.input + call.tokens.cacheRead + call.tokens.cacheWrite,
            call.tokens.cacheRead,
            call.tokens.output,
          ].map(count)
        : [];
      const usage =
        call &&
        `${call.model} · ${t(`${read} in (${cached} cached), ${written} out`, `输入 ${read}（缓存 ${cached}），输出 ${written}`)} · ${call.estimated ? '≈ ' : ''}${money(call.cost)}`;
      const detail = (
        <>
          <Text fw={500}>{t('What the model saw', '模型看到的内容')}</Text>
          <ModelRequest turnId={turn.id} event={request} />
          {response && (
            <Fold isLazy label={t('What it sent back', '模型返回的内容')}>
              <ModelResponse turnId={turn.id} event={response} />
            </Fold>
          )}
        </>
      );
      return {
        title: PURPOSES[asText(request.data.purpose)] ?? asText(request.data.purpose),
        note: [asText(response?.data.failure ?? ''), usage].filter(Boolean).join(' · '),
        detail,
      };
    }
    case 'other': {
      const { type, data, payload } = moment.event;
      return {
        title: EVENTS[type] ?? type,
        detail: (
          <>
            {payload !== undefined && <Code>{asText(payload)}</Code>}
            <Code>{asText(data)}</Code>
          </>
        ),
      };
    }
  }
}

function Timeline({ turn }: { turn: TurnRecord }): ReactNode {
  const { id } = turn;
  const events = useAll(['events', id], (page) =>
    client.GET('/api/v1/turns/{id}/events', { params: { path: { id }, query: { ...page, brief: 'true' } } }),
  );
  return (
    <Lines>
      {momentsOf(events).map((moment) => {
        const { title, note, detail } = describe(moment, turn);
        const label = (
          <>
            <Text span c="var(--mantine-color-text)" fw={500}>
              {title}
            </Text>{' '}
            {note && note.length > 110 ? `${note.slice(0, 110)}…` : note}
          </>
        );
        return (
          <Group key={moment.id} wrap="nowrap" align="baseline" gap="sm" py={8}>
            <Text size="xs" c="dimmed" w={52} ta="right" flex="none">
              {duration(Date.parse(moment.at) - Date.parse(turn.createdAt))}
            </Text>
            <div style={{ flex: 1, minWidth: 0 }}>
              <Fold isLazy label={label}>
                {detail}
              </Fold>
            </div>
          </Group>
        );
      })}
      {events.length === 0 && <Text c="dimmed">{t('It has not begun.', '尚未开始。')}</Text>}
    </Lines>
  );
}

export default function TurnPage(): ReactNode {
  const { id = '' } = useParams();
  const turn = api.useSuspenseQuery('get', '/api/v1/turns/{id}/record', { params: { path: { id } } }).data;
  const [nameOf, { can }] = [useBotName(), useRights()];
  const isReadable = useIsReadable(turn.conversationId);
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
        <Section title={t('Timeline', '时间线')}>
          <Guarded>
            <Timeline turn={turn} />
          </Guarded>
        </Section>
      )}
    </Page>
  );
}
