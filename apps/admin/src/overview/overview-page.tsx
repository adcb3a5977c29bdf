import { Button, Group, Stack, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { useBotName, useBots } from '../api/pages';
import { wordsFor } from '../api/problems';
import type { Got } from '../api/types';
import { BudgetNotice } from '../billing/budget-notice';
import { rounded } from '../billing/sums';
import { DeletionNotice } from '../company/deletion-notice';
import { count } from '../format';
import { t } from '../language';
import { DIRECT_CHAT, platformName, UNNAMED_GROUP } from '../names';
import { realm } from '../session/realm';
import { useRights } from '../session/session';
import { useSteps } from '../setup/steps';
import { Guarded } from '../ui/guarded';
import { Lines, Page, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { Notice, Status, Time, TurnStatus } from '../ui/status';
import { StorageNotice } from '../workspaces/storage-notice';
import { adviceOn } from './advice';
import { Approvals } from './approvals';

type State = Got<'/api/v1/overview'>;

const go = (href: string, label: string): ReactNode => (
  <Button component={Link} href={href} variant="default" size="xs">
    {label}
  </Button>
);

function SetUpReminder(): ReactNode {
  const next = useSteps().find(({ isDone }) => !isDone);
  const [isHidden, setHidden] = useLocalStorage({
    key: `workmate-set-up-${realm.current}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  if (!next || isHidden) return null;
  return (
    <Notice tone="busy">
      <Group gap="xs">
        <Text flex="1 1 200px">
          {t(`The set-up is not finished. Next: ${next.label}.`, `初始设置尚未完成。下一步：${next.label}。`)}
        </Text>
        <Button variant="default" size="xs" onClick={() => setHidden(true)}>
          {t('Hide', '不再提示')}
        </Button>
        <Button component={Link} href="/setup" size="xs">
          {t('Go on', '继续设置')}
        </Button>
      </Group>
    </Notice>
  );
}

function Troubles({ channels, failures, failedDeliveries }: State): ReactNode {
  const [nameOf, bots, { can, canOnBot }] = [useBotName(), useBots(), useRights()];
  const troubles = [
    ...channels
      .filter(({ health }) => health.problems.length > 0)
      .map(({ bot, platform, health }) => ({
        what: `${nameOf(bot)} · ${platformName(platform)} · ${health.status === 'down' ? t('down', '已断开') : t('impaired', '部分可用')}`,
        remedy: health.problems.map(wordsFor).join(' '),
        action: go(`/bots/${bot}/channels`, t('Open the channel', '查看渠道')),
      })),
    ...failures.map(({ bot, code, count: times }) => {
      const { cause, remedy, to } = adviceOn(code);
      const actions = {
        providers: go('/providers', t('Open the models', '查看模型')),
        budgets: go('/billing/budgets', t('Open the budgets', '查看预算')),
        bot: go(`/bots/${bot}`, t('Open the bot', '查看机器人')),
        conversations: go(`/conversations?bot=${bot}`, t('Open its conversations', '查看会话')),
      };
      const isForAdmin = !{
        providers: can('update', 'Provider'),
        budgets: can('update', 'Usage'),
        bot: bots.some((each) => each.slug === bot && canOnBot('update', each)),
        conversations: true,
      }[to];
      return {
        what: `${nameOf(bot)} · ${cause} (${count(times)}×)`,
        remedy: isForAdmin ? t('Tell an admin.', '请告知管理员。') : remedy,
        action: !isForAdmin && actions[to],
      };
    }),
    ...(failedDeliveries > 0
      ? [
          {
            what: t(
              `Messages that could not be posted: ${count(failedDeliveries)}`,
              `${count(failedDeliveries)} 条消息未能发出`,
            ),
            remedy: t('See why, and retry them.', '查看原因并重试。'),
            action: go('/deliveries', t('Open them', '查看')),
          },
        ]
      : []),
  ];
  return (
    <Section title={t('Needs attention', '需要处理')}>
      <Lines>
        {troubles.map(({ what, remedy, action }, place) => (
          <Group key={place}>
            <Stack gap={0} flex="1 1 260px">
              <Text fw={500}>{what}</Text>
              <Text c="dimmed">{remedy}</Text>
            </Stack>
            {action}
          </Group>
        ))}
        {troubles.length === 0 && (
          <div>
            <Status tone="good">{t('Nothing is broken', '一切正常')}</Status>
          </div>
        )}
      </Lines>
    </Section>
  );
}

function Running({ turns }: State): ReactNode {
  const nameOf = useBotName();
  return (
    <Section title={t('Running now', '正在进行')}>
      <Lines>
        {turns.map(({ id, bot, kind, roomName, requesterName, status, createdAt }, place) => (
          <Group key={id ?? place} wrap="nowrap" pos="relative">
            <Named
              name={`${nameOf(bot)} · ${kind === 'direct' ? DIRECT_CHAT : (roomName ?? UNNAMED_GROUP)}`}
              below={
                <>
                  {requesterName && `${requesterName} · `}
                  <Time at={createdAt} />
                </>
              }
              href={id && `/turns/${id}`}
            />
            <TurnStatus status={status} />
          </Group>
        ))}
        {turns.length === 0 && <Text c="dimmed">{t('No bot is at work.', '当前没有机器人在工作。')}</Text>}
      </Lines>
    </Section>
  );
}

function Usage(): ReactNode {
  const { inputTokens, outputTokens, cost, currency } = api.useSuspenseQuery('get', '/api/v1/usage').data;
  const [read, written] = [count(inputTokens), count(outputTokens)];
  return (
    <Section title={t('This month', '本月用量')}>
      <Lines>
        <Group pos="relative">
          <Named
            name={t(`Cost: ${rounded(cost, currency)}`, `费用：${rounded(cost, currency)}`)}
            below={t(`${read} tokens in, ${written} out`, `输入 ${read} token，输出 ${written} token`)}
            href="/billing"
          />
        </Group>
      </Lines>
    </Section>
  );
}

export default function OverviewPage(): ReactNode {
  const state = api.useSuspenseQuery('get', '/api/v1/overview', {}, { refetchInterval: 3000 }).data;
  const { can, canOnBot } = useRights();
  const bots = useBots().filter((bot) => canOnBot('use', bot));
  return (
    <Page
      title={t('Overview', '概览')}
      actions={
        bots.length > 0 && (
          <Button component={Link} href="/chat">
            {t('Open the chat', '开始聊天')}
          </Button>
        )
      }
    >
      <DeletionNotice />
      {can('create', 'Bot') && (
        <Guarded>
          <SetUpReminder />
        </Guarded>
      )}
      {can('read', 'Usage') && (
        <Guarded>
          <BudgetNotice isLinked />
          <StorageNotice isLinked />
        </Guarded>
      )}
      <Troubles {...state} />
      <Approvals />
      <Running {...state} />
      {can('read', 'Usage') && (
        <Guarded>
          <Usage />
        </Guarded>
      )}
    </Page>
  );
}
