import { Anchor, Group, Progress, SimpleGrid, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client } from '../api/client';
import { useAll, useBotName, useBots } from '../api/pages';
import type { Goal, ItemOf } from '../api/types';
import { fullTime, money } from '../format';
import { t } from '../language';
import { useMe } from '../session/session';
import { ActionMenu } from '../ui/actions';
import { Dialog, DialogButton } from '../ui/dialog';
import { Fold } from '../ui/fold';
import { Form } from '../ui/form';
import { Card, Empty, Section } from '../ui/page';
import { Status, Time, type Tone } from '../ui/status';
import { GoalForm } from './goal-form';
import { useBotsToAsk } from './placing';

const STATES: Record<Goal['status'], [Tone, string]> = {
  active: ['busy', t('Under way', '进行中')],
  asking: ['warning', t('Waits for its owner', '等待负责人')],
  out_of_budget: ['bad', t('Out of budget', '预算不足')],
  paused: ['plain', t('Paused', '已暂停')],
  closed: ['good', t('Closed', '已关闭')],
};
const KINDS: Record<ItemOf<'/api/v1/goals/{id}/record'>['kind'], string> = {
  progress: t('Progress', '进展'),
  question: t('Question', '提问'),
  answer: t('Answer', '回答'),
  stalled: t('No progress, so it checks in less often', '没有进展，已降低跟进频率'),
  out_of_budget: STATES.out_of_budget[1],
  paused: STATES.paused[1],
  closed: STATES.closed[1],
};

function GoalRecord({ goal: { id, bot } }: { goal: Goal }): ReactNode {
  const entries = useAll(['record', id], (query) =>
    client.GET('/api/v1/goals/{id}/record', { params: { path: { id }, query } }),
  );
  const workspace = useBots().find(({ slug }) => slug === bot)?.workspace;
  if (entries.length === 0) return <Text c="dimmed">{t('Nothing yet', '还没有记录')}</Text>;
  return entries.map(({ id: key, kind, text, figure, commit, createdAt }) => (
    <Stack key={key} gap={0} mb="xs">
      <Text size="xs" c="dimmed">
        <Time at={createdAt} /> · {[KINDS[kind], figure].filter(Boolean).join(' · ')}{' '}
        {commit && (
          <Anchor component={Link} href={`/workspaces/${workspace}/history/${commit}`} inherit underline="always">
            {commit.slice(0, 8)}
          </Anchor>
        )}
      </Text>
      <Text>{text}</Text>
    </Stack>
  ));
}

function AnswerForm({ id }: { id: string }): ReactNode {
  const form = useForm({ initialValues: { text: '' } });
  return (
    <Form
      form={form}
      label={t('Answer', '回答')}
      submit={(body) => client.POST('/api/v1/goals/{id}/answer', { params: { path: { id } }, body })}
    >
      <Textarea aria-label={t('Your answer', '你的回答')} autosize {...form.getInputProps('text')} />
    </Form>
  );
}

function GoalCard({ goal }: { goal: Goal }): ReactNode {
  const {
    id,
    number,
    outcome,
    measure,
    bot,
    memberId,
    memberName,
    deadline,
    status,
    budget,
    spent,
    progress,
    question,
    dueAt,
  } = goal;
  const [params, isOpen, isOwner, botName] = [
    { path: { id } },
    status !== 'closed',
    useMe().id === memberId,
    useBotName(),
  ];
  const [isEditing, setEditing] = useState(false);
  const setPaused = (isPaused: boolean) => (): Promise<unknown> =>
    client.PATCH('/api/v1/goals/{id}', { params, body: { isPaused } });
  return (
    <Card>
      <Stack gap={2}>
        <Group wrap="nowrap" gap="xs">
          <Text fw={500} flex={1}>
            {number}. {outcome}
          </Text>
          <Status tone={STATES[status][0]}>{STATES[status][1]}</Status>
          <ActionMenu
            of={outcome}
            actions={[
              isOpen && isOwner && { label: t('Change', '修改'), run: () => setEditing(true) },
              status === 'active' && { label: t('Pause', '暂停'), run: setPaused(true) },
              status === 'paused' && isOwner && { label: t('Resume', '恢复'), run: setPaused(false) },
              isOpen &&
                isOwner && {
                  label: t('Close it', '关闭目标'),
                  warning: t('The bot stops working on it for good.', '机器人将不再跟进这个目标。'),
                  run: () => client.POST('/api/v1/goals/{id}/close', { params, body: {} }),
                },
            ]}
          />
        </Group>
        <Text size="xs" c="dimmed">
          {[
            botName(bot),
            memberName,
            t(`due ${deadline}`, `截止 ${deadline}`),
            dueAt && t('next: ', '下次跟进：') + fullTime(dueAt),
          ]
            .filter(Boolean)
            .join(' · ')}
        </Text>
      </Stack>
      <Stack gap={2}>
        <Text c="dimmed">{measure}</Text>
        {progress?.figure && (
          <Text fw={600} size="xl">
            {progress.figure}
          </Text>
        )}
        {progress && <Text>{progress.text}</Text>}
      </Stack>
      {question && <Text fw={500}>{question}</Text>}
      {question && isOwner && <AnswerForm id={id} />}
      <Stack gap={4} mt="auto">
        <Progress
          aria-label={t('Spent of its budget', '预算使用')}
          value={Math.min(100, (100 * Number(spent)) / (Number(budget) || 1))}
        />
        <Text size="xs" c="dimmed">
          {t(`${money(spent)} of ${money(budget)} is spent`, `已用 ${money(spent)}，预算 ${money(budget)}`)}
        </Text>
      </Stack>
      <Fold isLazy label={t('Its record', '进展记录')}>
        <GoalRecord goal={goal} />
      </Fold>
      {isEditing && (
        <Dialog title={outcome} size="lg" onClose={() => setEditing(false)}>
          <GoalForm goal={goal} onDone={() => setEditing(false)} />
        </Dialog>
      )}
    </Card>
  );
}

export function Goals(): ReactNode {
  const goals = useAll(['goals'], (query) => client.GET('/api/v1/goals', { params: { query } }));
  const add = useBotsToAsk().length > 0 && (
    <DialogButton dialogSize="lg" label={t('New goal', '新建目标')}>
      {(close) => <GoalForm onDone={close} />}
    </DialogButton>
  );
  return (
    <Section
      title={t('Goals', '目标')}
      about={t(
        'A bot works on each by itself, and speaks when something changes.',
        '机器人会自行跟进，有变化时才汇报。',
      )}
      actions={add}
    >
      {goals.length === 0 && <Empty title={t('No goals', '没有目标')} />}
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {goals
          .toSorted((a, b) => Number(a.status === 'closed') - Number(b.status === 'closed'))
          .map((goal) => (
            <GoalCard key={goal.id} goal={goal} />
          ))}
      </SimpleGrid>
    </Section>
  );
}
