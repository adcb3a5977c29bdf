import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { Got } from '../api/types';
import { ApprovalCard } from '../chat/approval-card';
import { useStanding } from '../chat/standing';
import { t } from '../language';
import { useMe } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { Lines, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { Time } from '../ui/status';

type Approval = Got<'/api/v1/approvals/{id}'>;

interface Props {
  approval: Approval;
  onDone: () => void;
}

/** Someone's own proposal is listed for them even where they do not maintain its bot. */
function OwnProposal(props: Props): ReactNode {
  const turn = api.useSuspenseQuery('get', '/api/v1/turns/{id}/record', {
    params: { path: { id: props.approval.turnId } },
  }).data;
  return <ApprovalCard {...props} mayAnswer={useStanding(turn).maintains} />;
}

/** Nothing is allowed from the list, which shows only the beginning of it. */
function Review({ id, close }: { id: string; close: () => void }): ReactNode {
  const found = api.useSuspenseQuery('get', '/api/v1/approvals/{id}', { params: { path: { id } } }).data;
  const props = { approval: { ...found, summary: found.summary.split('\n')[0] ?? '' }, onDone: close };
  return found.requesterId === useMe().id && found.kind === 'protected' ? (
    <OwnProposal {...props} />
  ) : (
    <ApprovalCard {...props} mayAnswer />
  );
}

export function Approvals(): ReactNode {
  const { items } = api.useSuspenseQuery(
    'get',
    '/api/v1/approvals',
    { params: { query: { status: 'open' } } },
    { refetchInterval: 3000 },
  ).data;
  return (
    <Section title={t('Waiting for approval', '等待审批')}>
      <Lines>
        {items.map(({ id, kind, summary, createdAt }) => {
          const [sentence, ...detail] = summary.split('\n');
          return (
            <Group key={id} wrap="nowrap">
              <Named
                name={sentence}
                below={
                  <>
                    <Time at={createdAt} />
                    {kind === 'permission' && detail.length > 0 && ` · ${detail.join(' ')}`}
                  </>
                }
              />
              <DialogButton variant="default" size="xs" label={t('Review', '审阅')} dialogSize="xl">
                {(close) => <Review id={id} close={close} />}
              </DialogButton>
            </Group>
          );
        })}
        {items.length === 0 && <Text c="dimmed">{t('Nothing is waiting for you.', '没有等待你处理的请求。')}</Text>}
      </Lines>
    </Section>
  );
}
