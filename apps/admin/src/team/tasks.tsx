import { Anchor, Button, Group, NumberInput, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import type { ItemOf } from '../api/types';
import { money } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form, touchedIn } from '../ui/form';
import { Card, Empty, Section } from '../ui/page';
import { Status, Time, TurnStatus } from '../ui/status';

type Tree = ItemOf<'/api/v1/tasks'>;

const PAGE = 20;
const LOOK_AGAIN_MS = 3000;

const LIMITS: Record<NonNullable<Tree['reached']>, string> = {
  delegations: t('Delegations in a turn', '一次可分派的任务数'),
  hops: t('Times that work is handed on', '工作可转交的次数'),
  rounds: t('Rounds without a person', '无人参与的轮数'),
  turns: t('Turns for one request', '一个请求引出的任务数'),
  money: t('Money for one request', '一个请求的花费'),
  cycle: t('No handing back', '不能交回'),
};

function LimitsForm({ onDone }: { onDone: () => void }): ReactNode {
  const form = useForm({ initialValues: api.useSuspenseQuery('get', '/api/v1/company/team-limits').data });
  return (
    <Form
      form={form}
      isReadOnly={!useRights().can('update', 'Company')}
      submit={() => client.PATCH('/api/v1/company/team-limits', { body: touchedIn(form) }).then(onDone)}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {(['delegations', 'hops', 'rounds', 'turns'] as const).map((name) => (
          <NumberInput key={name} label={LIMITS[name]} allowDecimal={false} {...form.getInputProps(name)} />
        ))}
        <TextInput label={LIMITS.money} inputMode="decimal" {...form.getInputProps('money')} />
      </SimpleGrid>
    </Form>
  );
}

function TreeCard({ tree: { createdAt, cost, reached, tasks } }: { tree: Tree }): ReactNode {
  const open = tasks.find(({ status }) => ['queued', 'running', 'waiting'].includes(status));
  return (
    <Card isTight>
      <Group gap="sm">
        <Text size="xs" c="dimmed" mr="auto">
          <Time at={createdAt} /> · {money(cost)}
        </Text>
        {reached && <Status tone="warning">{t('Limit: ', '已达上限：') + LIMITS[reached]}</Status>}
        {open && (
          <ActionButton
            label={t('Stop', '停止')}
            run={() => client.POST('/api/v1/turns/{id}/stop', { params: { path: { id: open.turnId } } })}
          />
        )}
      </Group>
      {tasks.map(({ turnId, depth, botName, cause, request, status, cost: own }) => (
        <Group key={turnId} wrap="nowrap" gap="sm" pl={Math.min(depth, 8) * 14}>
          <Anchor component={Link} href={`/turns/${turnId}`} fw={500} flex="none">
            {botName}
          </Anchor>
          <Text truncate flex={1} miw={0} c={cause === 'result' ? 'dimmed' : undefined}>
            {cause === 'result'
              ? t('takes the result', '接收结果')
              : cause === 'goal'
                ? t('checks in on a goal', '跟进目标')
                : request}
          </Text>
          <Text size="xs" c="dimmed" visibleFrom="xs">
            {money(own)}
          </Text>
          <TurnStatus status={status} />
        </Group>
      ))}
    </Card>
  );
}

export function Tasks(): ReactNode {
  const [after, setAfter] = useState<string>();
  const params = { query: { after, limit: PAGE } };
  const { items, next } = api.useSuspenseQuery(
    'get',
    '/api/v1/tasks',
    { params },
    { refetchInterval: LOOK_AGAIN_MS },
  ).data;
  const limits = (
    <DialogButton variant="default" label={t('Limits', '上限')}>
      {(close) => <LimitsForm onDone={close} />}
    </DialogButton>
  );
  return (
    <Section
      title={t('Tasks', '分派')}
      about={t('What bots have handed to each other, and what it cost.', '机器人之间分派的工作及其费用。')}
      actions={limits}
    >
      {items.length === 0 && <Empty title={t('Nothing has been handed on', '还没有分派过任务')} />}
      {items.map((tree) => (
        <TreeCard key={tree.id} tree={tree} />
      ))}
      {next && (
        <Button variant="default" size="xs" mx="auto" onClick={() => setAfter(next)}>
          {t('Show earlier ones', '显示更早的')}
        </Button>
      )}
    </Section>
  );
}
