import { Anchor, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import type { Turn } from '../api/types';
import { count } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Diff } from '../ui/diff';
import { Card } from '../ui/page';
import { Status, type Tone } from '../ui/status';
import { HoldButtons } from '../workspaces/hold-buttons';
import { linkTo } from '../workspaces/links';
import { useStanding } from './standing';

type Changes = NonNullable<Turn['changes']>;

const LISTED = 8;

const STATES: Record<Changes['state'], [Tone, string]> = {
  saved: ['good', t('Saved to the workspace', '已保存到工作区')],
  private: ['warning', t('Private until it is saved', '保存前仅本对话可见')],
  unfinished: ['warning', t('Unfinished, and kept aside', '未完成，已暂存')],
  conflict: ['warning', t('In conflict, and kept aside', '有冲突，已暂存')],
  undone: ['plain', t('Undone', '已撤销')],
  discarded: ['plain', t('Discarded', '已丢弃')],
  continued: ['plain', t('Went on in a later request', '已在之后的请求中继续')],
};

const ON_BRANCH: [Tone, string] = ['good', t("On this chat's branch", '在本对话的分支上')];

const TurnDiff = ({ id }: { id: string }): ReactNode => (
  <Diff diff={api.useSuspenseQuery('get', '/api/v1/turns/{id}/diff', { params: { path: { id } } }).data.diff} />
);

export function ChangesCard({
  turn,
  changes: { state, files, fileCount, holdId, onBranch },
}: {
  turn: Turn;
  changes: Changes;
}): ReactNode {
  const { isRequester, maintains } = useStanding(turn);
  if (fileCount === 0) return null;
  const [isHeld, isAside] = [state === 'private', state === 'unfinished' || state === 'conflict'];
  const [tone, title] = isHeld && onBranch ? ON_BRANCH : STATES[state];
  const maySave = isRequester && isHeld && !onBranch;
  const undo = (): Promise<unknown> => client.POST('/api/v1/turns/{id}/undo', { params: { path: { id: turn.id } } });
  return (
    <Card isTight>
      <Text fw={500}>
        <Status tone={tone}>{title}</Status>
      </Text>
      <div>
        {files.slice(0, LISTED).map(({ path, added, removed }) => (
          <Group key={path} wrap="nowrap" justify="space-between" mih={24}>
            {state === 'saved' ? (
              <Anchor component={Link} href={linkTo(turn.workspace, 'file', path)} truncate>
                {path}
              </Anchor>
            ) : (
              <Text truncate>{path}</Text>
            )}
            {added !== null && (
              <Text size="xs" style={{ whiteSpace: 'nowrap' }}>
                <Text span inherit c="var(--good)">
                  +{added}
                </Text>{' '}
                <Text span inherit c="var(--bad)">
                  −{removed}
                </Text>
              </Text>
            )}
          </Group>
        ))}
        {fileCount > LISTED && (
          <Text c="dimmed">
            {t(`and ${count(fileCount - LISTED)} more`, `另有 ${count(fileCount - LISTED)} 个文件`)}
          </Text>
        )}
      </div>
      <Group gap="xs">
        {holdId && (maySave || (isRequester && isAside)) && (
          <HoldButtons
            path={{ workspace: turn.workspace, id: holdId }}
            release={isHeld ? t('Save to the workspace', '保存到工作区') : t('Keep', '保留')}
            discard={isAside ? t('Discard', '丢弃') : undefined}
          />
        )}
        <DialogButton variant="default" size="xs" label={t('Diff', '查看差异')} dialogSize="960px">
          {() => <TurnDiff id={turn.id} />}
        </DialogButton>
        {(isRequester || maintains) && (state === 'saved' || isHeld) && (
          <ActionButton label={t('Undo', '撤销')} run={undo} />
        )}
        {maySave && (
          <Text size="xs" c="dimmed">
            {t("Saving takes all of this chat's private work.", '保存会包含本对话的全部私人改动。')}
          </Text>
        )}
      </Group>
    </Card>
  );
}
