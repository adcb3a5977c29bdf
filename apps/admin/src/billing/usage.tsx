import { Button, Group, SimpleGrid } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, bytesOf, client } from '../api/client';
import { saveAs } from '../api/transfers';
import type { Got, ItemOf } from '../api/types';
import { count, duration, locale, several } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Chips } from '../ui/chips';
import { Guarded } from '../ui/guarded';
import { Card, Empty, Section } from '../ui/page';
import { Bars, Columns, Figure, type Point } from './charts';
import { daysOf, MonthSelect, useChosenMonth } from './months';
import { rounded } from './sums';

type Share = ItemOf<'/api/v1/usage/shares'>;
type Grouping = 'day' | 'bot' | 'member' | 'model' | 'purpose';

interface Chart {
  month: string;
  measure: (share: Pick<Share, 'cost' | 'inputTokens' | 'outputTokens'>) => Omit<Point, 'label'>;
}

const SHOWN_AT_FIRST = 8;
const NOTHING = { cost: '0', inputTokens: 0, outputTokens: 0 };
const DAY = new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const SANDBOX_TIME = t('Sandbox time', '沙箱时长');
const MODEL_TESTS = t('Tests of models', '模型测试');

const PURPOSES: Record<string, string> = {
  turn: t('Work', '任务'),
  review: t('Memory', '记忆整理'),
  judge: t('Judging', '判断'),
  summary: t('Summaries', '会话摘要'),
  replay: t('Replays and checks', '重放与检查'),
  sandbox: SANDBOX_TIME,
  trial: MODEL_TESTS,
};

const BREAKDOWNS: Record<Exclude<Grouping, 'day'>, { title: string; nameOf: (name: string | null) => string }> = {
  bot: { title: t('By bot', '按机器人'), nameOf: (name) => name ?? MODEL_TESTS },
  member: { title: t('By member', '按成员'), nameOf: (name) => name ?? '' },
  model: { title: t('By model', '按模型'), nameOf: (name) => name ?? SANDBOX_TIME },
  purpose: { title: t('By purpose', '按用途'), nameOf: (name) => PURPOSES[name ?? ''] ?? name ?? '' },
};

const useUsage = (month?: string): Got<'/api/v1/usage'> =>
  api.useSuspenseQuery('get', '/api/v1/usage', { params: { query: { month } } }).data;

const useShares = (month: string, by: Grouping): Share[] =>
  api.useSuspenseQuery('get', '/api/v1/usage/shares', { params: { query: { month, by } } }).data.items;

function Days({ month, measure }: Chart): ReactNode {
  const shares = useShares(month, 'day');
  const points = daysOf(month).map((day) => ({
    label: DAY.format(new Date(day)),
    ...measure(shares.find(({ key }) => key === day) ?? NOTHING),
  }));
  return <Columns label={t('By day', '按日')} points={points} />;
}

function Breakdown({ month, measure, by }: Chart & { by: keyof typeof BREAKDOWNS }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const { title, nameOf } = BREAKDOWNS[by];
  const points = useShares(month, by)
    .map((share) => ({ label: nameOf(share.name), ...measure(share) }))
    .filter(({ value }) => value > 0)
    .toSorted((one, other) => other.value - one.value);
  return (
    <>
      <Bars label={title} points={isWhole ? points : points.slice(0, SHOWN_AT_FIRST)} />
      {!isWhole && points.length > SHOWN_AT_FIRST && (
        <Button variant="default" size="xs" onClick={() => setWhole(true)}>
          {t(`Show all ${count(points.length)}`, `显示全部 ${count(points.length)} 项`)}
        </Button>
      )}
    </>
  );
}

function Totals(usage: Got<'/api/v1/usage'>): ReactNode {
  const { currency, calls, estimatedCalls, inputTokens, outputTokens, cacheReadTokens } = usage;
  const [invoiced, cached] = [rounded(usage.invoicedCost, currency), count(cacheReadTokens)];
  const estimated = t(`, ${count(estimatedCalls)} of them estimated`, `，其中 ${count(estimatedCalls)} 次为估算`);
  return (
    <SimpleGrid cols={{ base: 2, sm: 4 }}>
      <Figure
        label={t('Cost', '费用')}
        value={rounded(usage.cost, currency)}
        below={currency ? t(`${invoiced} of it is invoiced`, `其中 ${invoiced} 计入账单`) : undefined}
      />
      <Figure
        label={t('Tokens in', '输入 token')}
        value={count(inputTokens)}
        below={t(`${cached} from the cache`, `缓存命中 ${cached}`)}
      />
      <Figure
        label={t('Tokens out', '输出 token')}
        value={count(outputTokens)}
        below={several(calls, 'call', '次调用') + (estimatedCalls > 0 ? estimated : '')}
      />
      <Figure
        label={SANDBOX_TIME}
        value={duration(usage.sandboxSeconds * 1000)}
        below={rounded(usage.sandboxCost, currency)}
      />
    </SimpleGrid>
  );
}

export function Usage(): ReactNode {
  const [latest, usage] = [useUsage().month, useUsage(useChosenMonth())];
  const { month, currency } = usage;
  const [unit, setUnit] = useState<'cost' | 'tokens'>('cost');
  const measure: Chart['measure'] = ({ cost, inputTokens, outputTokens }) =>
    unit === 'cost'
      ? { value: Number(cost), text: rounded(cost, currency) }
      : { value: inputTokens + outputTokens, text: count(inputTokens + outputTokens) };
  const download = async (): Promise<void> =>
    saveAs(
      `usage-${month}.csv`,
      await bytesOf(client.GET('/api/v1/usage/csv', { params: { query: { month } }, parseAs: 'stream' })),
    );
  const choices = (
    <Group justify="space-between">
      <Group>
        <MonthSelect shown={month} latest={latest} />
        <Chips
          label={t('What the charts show', '图表内容')}
          options={{ cost: t('Cost', '费用'), tokens: t('Tokens', 'token') }}
          value={unit}
          onChange={setUnit}
        />
      </Group>
      <ActionButton label={t('Download CSV', '下载 CSV')} run={download} />
    </Group>
  );
  if (usage.calls === 0 && usage.sandboxSeconds === 0)
    return (
      <>
        {choices}
        <Empty title={t('Nothing was used in this month', '该月没有用量')} />
      </>
    );
  return (
    <>
      {choices}
      <Card>
        <Totals {...usage} />
        <Guarded>
          <Days month={month} measure={measure} />
        </Guarded>
      </Card>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {(Object.keys(BREAKDOWNS) as (keyof typeof BREAKDOWNS)[]).map((by) => (
          <Section key={by} title={BREAKDOWNS[by].title}>
            <Card>
              <Guarded>
                <Breakdown month={month} measure={measure} by={by} />
              </Guarded>
            </Card>
          </Section>
        ))}
      </SimpleGrid>
    </>
  );
}
