import type { ReactNode } from 'react';
import { client } from '../api/client';
import { usePages } from '../api/pages';
import type { paths } from '../api/schema.generated';
import { fullTime } from '../format';
import { t } from '../language';
import { Empty } from '../ui/page';
import { type Column, Named, Quiet, Rows } from '../ui/rows';
import { actorOf, type TrailEntry, wordsOf } from './trail-words';

export type TrailAction = NonNullable<paths['/api/v1/audit-trail']['get']['parameters']['query']>['action'];

const WHAT: Column<TrailEntry> = {
  title: t('What, who and when', '事件、操作人与时间'),
  cell: (act) => <Named name={wordsOf(act).words} below={`${actorOf(act)} · ${fullTime(act.at)}`} />,
};
const DETAILS: Column<TrailEntry> = {
  title: t('Details', '详情'),
  isWide: true,
  cell(act) {
    const { details } = wordsOf(act);
    return (
      <Quiet>
        <span title={details}>{details}</span>
      </Quiet>
    );
  },
};
const NUMBER: Column<TrailEntry> = {
  title: t('No.', '序号'),
  width: '64px',
  isWide: true,
  cell: ({ position }) => <Quiet>{position}</Quiet>,
};

export function Trail({ isOwn = false, action }: { isOwn?: boolean; action?: TrailAction }): ReactNode {
  const list = usePages(['trail', isOwn, action], (page) =>
    client.GET('/api/v1/audit-trail', { params: { query: { ...page, action, own: String(isOwn) } } }),
  );
  return (
    <Rows
      label={t('Audit trail', '审计记录')}
      list={list}
      keyOf={({ id }) => id}
      empty={<Empty title={t('Nothing is recorded yet', '还没有记录')} />}
      columns={isOwn ? [WHAT] : [NUMBER, WHAT, DETAILS]}
    />
  );
}
