import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { useAll } from '../api/pages';
import type { Workspace } from '../api/types';
import { t } from '../language';
import { Diff } from '../ui/diff';
import { Fold } from '../ui/fold';
import { Card, Empty } from '../ui/page';
import { Named } from '../ui/rows';
import { HoldButtons } from './hold-buttons';

const REASONS = {
  protected: t(
    'Changes the bot for everyone, so a maintainer has to approve it',
    '会影响所有人使用的机器人，需要维护者批准',
  ),
  private: t('Your private work, not yet saved', '你的私人改动，尚未保存'),
  stopped: t('Unfinished work from a turn that was stopped', '任务被停止时未完成的改动'),
  conflict: t('Conflicts with what someone else changed', '与他人的改动冲突'),
};

function HeldDiff({ path }: { path: { workspace: string; id: string } }): ReactNode {
  return (
    <Diff
      diff={
        api.useSuspenseQuery('get', '/api/v1/workspaces/{workspace}/holds/{id}/diff', { params: { path } }).data.diff
      }
    />
  );
}

export function Pending({ workspace: { slug: workspace, mayChange } }: { workspace: Workspace }): ReactNode {
  const holds = useAll(['holds', workspace], (query) =>
    client.GET('/api/v1/workspaces/{workspace}/holds', { params: { path: { workspace }, query } }),
  );
  const { upstream } = api.useSuspenseQuery('get', '/api/v1/workspaces/{workspace}/settings', {
    params: { path: { workspace } },
  }).data;
  const releases = {
    protected: mayChange ? t('Approve', '批准') : undefined,
    private: upstream ? undefined : t('Save', '保存'),
    stopped: t('Save', '保存'),
    conflict: t('Save', '保存'),
  };
  const reasons = upstream ? { ...REASONS, private: t("On a conversation's branch", '在对话的分支上') } : REASONS;
  if (holds.length === 0)
    return (
      <Empty title={t('Nothing is pending', '没有待处理的改动')}>
        {t(
          "Your unsaved work waits here, and so do bots' changes to their own instructions.",
          '你尚未保存的改动，以及机器人对自身指令的改动，会在这里等待处理。',
        )}
      </Empty>
    );
  return holds.map(({ id, reason, paths }) => (
    <Card key={id}>
      <Named name={paths.join(', ')} below={reasons[reason]} />
      <Fold isLazy label={t('Show the changes', '查看改动')}>
        <HeldDiff path={{ workspace, id }} />
      </Fold>
      <Group gap="xs">
        <HoldButtons path={{ workspace, id }} release={releases[reason]} discard={t('Discard', '丢弃')} />
      </Group>
    </Card>
  ));
}
