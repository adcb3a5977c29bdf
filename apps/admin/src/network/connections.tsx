import { Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { client } from '../api/client';
import { usePages } from '../api/pages';
import type { ItemOf } from '../api/types';
import { bytes } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Chips } from '../ui/chips';
import { Empty, Section } from '../ui/page';
import { type Column, Named, Quiet, Rows } from '../ui/rows';
import { Status, Time, type Tone } from '../ui/status';

type Connection = ItemOf<'/api/v1/connections'>;

const TITLE = t('Connections', '连接记录');

const OUTCOMES: Record<Connection['outcome'], string> = {
  allowed: t('Allowed', '已放行'),
  refused: t('Refused', '已拒绝'),
  failed: t('Failed', '失败'),
};
const TONES: Record<Connection['outcome'], Tone> = { allowed: 'good', refused: 'warning', failed: 'bad' };

const REASONS: Record<Connection['reason'], string> = {
  listed: t('On the list', '在名单中'),
  approved: t('Approved by a person', '经人批准'),
  granted: t('Granted to this bot', '已授予该机器人'),
  unlisted: t('Not on the list', '不在名单中'),
  denied: t('Denied by a person', '被人拒绝'),
  unanswered: t('Nobody answered', '无人答复'),
  too_many_hosts: t('Too many new hosts in one turn', '一次任务中的新主机过多'),
  read_only: t('The bot is read-only', '机器人是只读的'),
  private_address: t('A private address', '内网地址'),
  not_granted: t('Not granted to this bot', '未授予该机器人'),
  policy: t('Ruled out by an admin', '已被管理员禁止'),
  bad_request: t('A request that cannot be sent', '请求不合规'),
};

/** The refusals that an entry in the list would have prevented. */
const FOR_WANT_OF_ENTRY: Connection['reason'][] = ['unlisted', 'denied', 'unanswered', 'too_many_hosts'];

const entryOf = ({ host, port }: Connection): string => (port === 80 || port === 443 ? host : `${host}:${port}`);

const COLUMNS: Column<Connection>[] = [
  {
    title: t('Host, and why', '主机与原因'),
    cell: (row) => (
      <Named name={entryOf(row)} below={[row.integration, REASONS[row.reason]].filter(Boolean).join(' · ')} />
    ),
  },
  {
    title: t('Outcome', '结果'),
    width: '76px',
    cell: ({ outcome }) => <Status tone={TONES[outcome]}>{OUTCOMES[outcome]}</Status>,
  },
  {
    title: t('Sent / received', '发送 / 接收'),
    width: '140px',
    isWide: true,
    cell: ({ outcome, endedAt, sent, received }) =>
      outcome !== 'refused' && endedAt && <Quiet>{`${bytes(sent)} / ${bytes(received)}`}</Quiet>,
  },
  {
    title: t('When', '时间'),
    width: '150px',
    isWide: true,
    cell: ({ startedAt }) => (
      <Quiet>
        <Time at={startedAt} />
      </Quiet>
    ),
  },
];

interface Props {
  bot: string;
  listed: string[];
  /** Undefined for someone who may not change the list. */
  allow: ((entry: string) => Promise<void>) | undefined;
}

export function Connections({ bot, listed, allow }: Props): ReactNode {
  const [shown, setShown] = useState<Connection['outcome'] | 'all'>('all');
  const outcome = shown === 'all' ? undefined : shown;
  const list = usePages(['connections', bot, outcome], (page) =>
    client.GET('/api/v1/connections', { params: { query: { ...page, bot, outcome } } }),
  );

  function shortcut(row: Connection): ReactNode {
    const entry = entryOf(row);
    if (!allow || row.integration || !FOR_WANT_OF_ENTRY.includes(row.reason)) return null;
    return (
      <Group justify="flex-end">
        {listed.includes(entry) ? (
          <Text size="xs" c="dimmed">
            {t('Listed now', '已加入名单')}
          </Text>
        ) : (
          <ActionButton
            label={t('Allow', '放行')}
            warning={t(
              `${entry} is added to the list. The bot can then send it whatever it can read.`,
              `${entry} 将加入名单。此后机器人能读到的内容，都可能被它发往该主机。`,
            )}
            done={t(`${entry} is on the list.`, `${entry} 已加入名单。`)}
            run={() => allow(entry)}
          />
        )}
      </Group>
    );
  }

  return (
    <Section
      title={TITLE}
      about={t('Of the last 90 days, calls to integrations included.', '最近 90 天的记录，含对集成的调用。')}
      actions={
        <Chips<typeof shown>
          label={t('Outcome', '结果')}
          options={{ all: t('All', '全部'), ...OUTCOMES }}
          value={shown}
          onChange={setShown}
        />
      }
    >
      <Rows
        label={TITLE}
        list={list}
        keyOf={({ id }) => id}
        empty={<Empty title={t('No connections', '没有连接记录')} />}
        columns={allow ? [...COLUMNS, { width: '68px', cell: shortcut }] : COLUMNS}
      />
    </Section>
  );
}
