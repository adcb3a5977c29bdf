import { Group, NumberInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { useAll } from '../api/pages';
import { wordsFor } from '../api/problems';
import type { Bot, Got } from '../api/types';
import { money } from '../format';
import { t } from '../language';
import { isUnderWay, whileUnderWay } from '../replay/outcome';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Form } from '../ui/form';
import { Guarded } from '../ui/guarded';
import { Card, Section } from '../ui/page';
import { Notice, Time } from '../ui/status';
import { Checks } from './checks';
import { ProposalCard } from './proposal';

type Standing = Got<'/api/v1/bots/{bot}/reflection'>;

function PlanForm({ bot, standing: { plan, spent } }: { bot: Bot; standing: Standing }): ReactNode {
  const params = { path: { bot: bot.slug } };
  const form = useForm({
    initialValues: { monthly: plan?.monthly ?? '', everyDays: (plan ? (plan.everyDays ?? '') : 7) as number | '' },
  });
  const end = plan && (
    <ActionButton
      size="sm"
      label={t('Switch off', '停用')}
      run={() => client.DELETE('/api/v1/bots/{bot}/reflection', { params })}
    />
  );
  return (
    <Form
      form={form}
      beside={end}
      done={t('Saved', '已保存')}
      isReadOnly={!useRights().canOnBot('administer', bot)}
      submit={({ monthly, everyDays }) =>
        client.PUT('/api/v1/bots/{bot}/reflection', { params, body: { monthly, everyDays: everyDays || null } })
      }
    >
      <Group align="flex-start">
        <TextInput
          label={t('Budget for a month', '每月预算')}
          description={t(`${money(spent)} is spent`, `已用 ${money(spent)}`)}
          inputMode="decimal"
          {...form.getInputProps('monthly')}
        />
        <NumberInput
          label={t('Days between reflections', '反思间隔（天）')}
          description={t('Empty for only on request', '留空则仅在要求时进行')}
          allowDecimal={false}
          {...form.getInputProps('everyDays')}
        />
      </Group>
    </Form>
  );
}

function Last({ last }: { last: NonNullable<Standing['last']> }): ReactNode {
  if (isUnderWay(last))
    return (
      <Notice tone="busy">
        {t(
          'It is reflecting. Each proposal is replayed, which takes some minutes.',
          '正在反思。每条建议都要重放验证，需要几分钟。',
        )}
      </Notice>
    );
  if (last.error) return <Notice tone="bad">{wordsFor(last.error)}</Notice>;
  return (
    <Text c="dimmed">
      <Time at={last.createdAt} /> ·{' '}
      {t(
        `Turns that went badly, and that it could read: ${last.turnsRead}`,
        `可读取的不顺利任务：${last.turnsRead} 个`,
      )}
    </Text>
  );
}

function Proposals({ bot, asOf }: { bot: Bot; asOf: unknown }): ReactNode {
  const proposals = useAll(['proposals', bot.id, asOf], (query) =>
    client.GET('/api/v1/bots/{bot}/proposals', { params: { path: { bot: bot.slug }, query } }),
  );
  return proposals.map((proposal) => <ProposalCard key={proposal.id} proposal={proposal} />);
}

export default function Improvement({ bot }: { bot: Bot }): ReactNode {
  const params = { path: { bot: bot.slug } };
  const standing = api.useSuspenseQuery(
    'get',
    '/api/v1/bots/{bot}/reflection',
    { params },
    { refetchInterval: ({ state }) => whileUnderWay([state.data?.last]) },
  ).data;
  const { plan, last } = standing;
  const now = plan && !isUnderWay(last) && (
    <ActionButton
      label={t('Reflect now', '立即反思')}
      run={() => client.POST('/api/v1/bots/{bot}/reflections', { params })}
    />
  );
  return (
    <>
      <Section
        title={t('Reflection', '反思')}
        about={t(
          'It reads the turns that went badly, proposes small changes, and tries each on past turns.',
          '它会阅读不顺利的任务，提出小的改动，并在过去的任务上逐一验证。',
        )}
        actions={now}
      >
        <Card>
          <PlanForm bot={bot} standing={standing} />
        </Card>
        {last && <Last last={last} />}
        <Guarded>
          <Proposals bot={bot} asOf={isUnderWay(last) || last?.id} />
        </Guarded>
      </Section>
      <Checks bot={bot} />
    </>
  );
}
