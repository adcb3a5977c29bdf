import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../language';
import { useRights } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { Card, Empty, Section } from '../ui/page';
import { Named, Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { BotBudgetForm, CompanyBudgetForm, MemberBudgetForm } from './budget-forms';
import { BudgetNotice, type Standing, useBudgets } from './budget-notice';
import { Bar } from './charts';
import { rounded } from './sums';

const TONES = { within: undefined, near: 'warning', reached: 'bad' } as const;

function Spent({ spent, limit, state, currency }: Standing & { currency: string | null }): ReactNode {
  const [gone, whole] = [rounded(spent, currency), limit && rounded(limit, currency)];
  return (
    <Stack gap={4}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text truncate>
          {whole ? t(`${gone} of ${whole}`, `${gone} / ${whole}`) : t(`${gone} spent`, `已花费 ${gone}`)}
        </Text>
        {state === 'reached' && <Status tone="bad">{t('Stopped', '已暂停')}</Status>}
      </Group>
      {limit && <Bar value={Number(spent)} whole={Number(limit)} tone={TONES[state]} />}
    </Stack>
  );
}

interface Listed {
  label: string;
  items: Standing[];
  empty: string;
  formFor: (standing: Standing, close: () => void) => ReactNode;
}

function Standings({ label, items, empty, formFor }: Listed): ReactNode {
  const [{ currency }, mayChange] = [useBudgets(), useRights().can('update', 'Usage')];
  function capOf({ perTurn }: Standing): string | null {
    const most = perTurn && rounded(perTurn, currency);
    return most && t(`At most ${most} a turn`, `单次任务最多 ${most}`);
  }
  return (
    <Rows
      label={label}
      list={{ items }}
      keyOf={({ id }) => id}
      empty={<Empty title={empty} />}
      columns={[
        { title: t('Name', '名字'), cell: (standing) => <Named name={standing.name} below={capOf(standing)} /> },
        {
          title: t('This month', '本月'),
          width: '1.5fr',
          cell: (standing) => <Spent {...standing} currency={currency} />,
        },
        {
          width: '64px',
          cell: (standing) =>
            mayChange && (
              <DialogButton variant="default" size="xs" label={t('Set', '设置')} title={standing.name}>
                {(close) => formFor(standing, close)}
              </DialogButton>
            ),
        },
      ]}
    />
  );
}

export function Budgets(): ReactNode {
  const [budgets, { can }] = [useBudgets(), useRights()];
  const addMember = can('update', 'Usage') && can('read', 'Member', { role: 'member' }) && (
    <DialogButton variant="default" size="xs" label={t('Set for someone else', '为其他成员设置')}>
      {(close) => <MemberBudgetForm close={close} />}
    </DialogButton>
  );
  return (
    <>
      <BudgetNotice />
      <Section
        title={t('The company', '公司')}
        about={t(
          'Work stops before it would go over a budget. What it has done is kept, and it can go on once the budget is raised.',
          '工作会在超出预算之前暂停，已完成的部分会保留，提高预算后可以继续。',
        )}
      >
        <Card>
          <Spent {...budgets} />
          <CompanyBudgetForm />
        </Card>
      </Section>
      <Section title={t('Bots', '机器人')}>
        <Standings
          label={t("Bots' budgets", '机器人预算')}
          items={budgets.bots}
          empty={t('No bot yet', '还没有机器人')}
          formFor={(bot, close) => <BotBudgetForm bot={bot} close={close} />}
        />
      </Section>
      <Section title={t('Members', '成员')} actions={addMember}>
        <Standings
          label={t("Members' budgets", '成员预算')}
          items={budgets.members}
          empty={t('Nobody has spent anything this month', '本月还没有成员产生费用')}
          formFor={(member, close) => <MemberBudgetForm member={member} close={close} />}
        />
      </Section>
    </>
  );
}
