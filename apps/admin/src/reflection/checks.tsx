import { Anchor, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import type { Bot } from '../api/types';
import { t } from '../language';
import { KINDS } from '../replay/check-form';
import { Outcome, whileUnderWay } from '../replay/outcome';
import { ActionButton, ActionMenu } from '../ui/actions';
import { Empty, Lines, Section } from '../ui/page';

export function Checks({ bot: { slug } }: { bot: Bot }): ReactNode {
  const params = { path: { bot: slug } };
  const { items } = api.useSuspenseQuery(
    'get',
    '/api/v1/bots/{bot}/checks',
    { params },
    { refetchInterval: ({ state }) => whileUnderWay(state.data?.items.map(({ lastRun }) => lastRun)) },
  ).data;
  const run = (
    <ActionButton
      label={t('Run all', '全部运行')}
      run={() => client.POST('/api/v1/bots/{bot}/check-runs', { params, body: {} })}
    />
  );
  const remove = (id: string): Promise<unknown> =>
    client.DELETE('/api/v1/bots/{bot}/checks/{id}', { params: { path: { bot: slug, id } } });
  return (
    <Section title={t('Checks', '检查')} actions={items.length > 0 && run}>
      {items.length === 0 ? (
        <Empty title={t('No checks yet', '还没有检查')}>
          {t(
            'Save a turn as a check on its timeline. No proposal that breaks one gets through.',
            '在任务的时间线上可将其保存为检查。会破坏检查的建议不会通过。',
          )}
        </Empty>
      ) : (
        <Lines>
          {items.map(({ id, name, turnId, expectations, lastRun }) => (
            <Group key={id} wrap="nowrap">
              <Stack gap={0} flex={1} miw={0}>
                <Anchor component={Link} href={lastRun ? `/replays/${lastRun.id}` : `/turns/${turnId}`} fw={500}>
                  {name}
                </Anchor>
                <Text size="xs" c="dimmed" truncate>
                  {expectations
                    .map(({ kind, ...rest }) => `${KINDS[kind].label}: ${Object.values(rest).join(', ')}`)
                    .join(' · ')}
                </Text>
              </Stack>
              {lastRun && <Outcome replay={lastRun} />}
              <ActionMenu
                of={name}
                actions={[
                  {
                    label: t('Remove', '移除'),
                    warning: t('Proposals will no longer be held to it.', '之后的建议将不再受它约束。'),
                    run: () => remove(id),
                  },
                ]}
              />
            </Group>
          ))}
        </Lines>
      )}
    </Section>
  );
}
