import { Anchor, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '../api/client';
import type { Proposal } from '../api/types';
import { money } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Diff } from '../ui/diff';
import { Fold } from '../ui/fold';
import { Card } from '../ui/page';
import { Status, Time, type Tone } from '../ui/status';

type Trial = Proposal['trials'][number];

const STATES: Record<Proposal['status'], [Tone, string]> = {
  proposed: ['busy', t('Waits for you', '待你决定')],
  undecided: ['warning', t('Undecided', '无法判定')],
  rejected: ['plain', t('Rejected', '已否决')],
  refused: ['plain', t('Not allowed', '不被允许')],
  declined: ['plain', t('Declined', '已拒绝')],
  live: ['good', t('Live', '已生效')],
};
const REASONS: Record<string, string> = {
  wins: t(
    'It does better on the turns that prompted it, and no worse elsewhere.',
    '在引出它的任务上表现更好，其他任务没有变差。',
  ),
  breaks_check: t('It breaks a check.', '它会导致某项检查不通过。'),
  harms_good_turns: t('It does worse on turns that went well.', '在原本顺利的任务上表现变差。'),
  no_better: t('It does no better on the turns that prompted it.', '在引出它的任务上没有改善。'),
  too_few_turns: t('There are too few turns to tell.', '任务太少，无法判断。'),
  check_not_run: t('A check could not be run.', '有一项检查无法运行。'),
};
const SETS: Record<Trial['set'], string> = {
  cited: t('A turn that prompted it', '引出它的任务'),
  unseen: t('A good turn that it had not seen', '它没见过的顺利任务'),
  check: t('Check: ', '检查：'),
};
const RESULTS: Record<Trial['result'], [Tone, string]> = {
  better: ['good', t('Better', '更好')],
  same: ['plain', t('Same', '持平')],
  worse: ['bad', t('Worse', '更差')],
  unknown: ['warning', t('Not played', '未能重放')],
};

function diffOf({ edit, diff }: Proposal): string {
  const marked = (sign: string, text = ''): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  const [title, ...lines] =
    edit.kind === 'model'
      ? [t('Model', '模型'), `+${edit.model}`]
      : edit.kind === 'role'
        ? [t('What it is for', '职责'), ...marked('-', edit.find), ...marked('+', edit.replace)]
        : [];
  return title ? [`diff --git ${title}`, '@@', ...lines].join('\n') : diff;
}

export function ProposalCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { id, title, why, status, reason, trials, turnIds, isOutdated, createdAt } = proposal;
  const isOpen = status === 'proposed' || status === 'undecided';
  const decide = (decision: 'accept' | 'decline'): Promise<unknown> =>
    client.POST('/api/v1/proposals/{id}', { params: { path: { id } }, body: { decision } });
  const evidence = (
    <Stack gap="xs">
      {diffOf(proposal) && <Diff diff={diffOf(proposal)} />}
      {trials.map((trial) => (
        <Group key={trial.proposedReplayId} justify="space-between" gap="xs">
          <Anchor component={Link} href={`/replays/${trial.proposedReplayId}/${trial.currentReplayId}`} flex={1}>
            {SETS[trial.set] + (trial.name ?? '')}
          </Anchor>
          <Text c="dimmed" size="xs">
            {money(trial.currentCost)} → {money(trial.proposedCost)}
          </Text>
          <Status tone={RESULTS[trial.result][0]}>{RESULTS[trial.result][1]}</Status>
        </Group>
      ))}
      <Group gap="xs">
        {turnIds.map((turnId, place) => (
          <Anchor key={turnId} component={Link} href={`/turns/${turnId}`} size="xs">
            {t(`Cited turn ${place + 1}`, `引用的任务 ${place + 1}`)}
          </Anchor>
        ))}
      </Group>
    </Stack>
  );
  return (
    <Card>
      <Stack gap={2}>
        <Group justify="space-between">
          <Text fw={500}>{title}</Text>
          <Status tone={STATES[status][0]}>{STATES[status][1]}</Status>
        </Group>
        <Text>{why}</Text>
        <Text c="dimmed" size="xs">
          <Time at={createdAt} /> · {REASONS[reason ?? ''] ?? reason}
        </Text>
      </Stack>
      {isOpen ? (
        evidence
      ) : (
        <Fold isLazy label={t('Change and evidence', '改动与证据')}>
          {evidence}
        </Fold>
      )}
      {isOpen && (
        <Group gap="xs">
          {isOutdated ? (
            <Text c="dimmed">{t('The bot has changed since. Reflect again.', '机器人此后已有变更，请重新反思。')}</Text>
          ) : (
            <ActionButton
              variant="filled"
              label={t('Put it live', '使其生效')}
              done={t('Live, as a new revision.', '已生效，并生成了新版本。')}
              run={() => decide('accept')}
            />
          )}
          <ActionButton label={t('Decline', '拒绝')} run={() => decide('decline')} />
        </Group>
      )}
    </Card>
  );
}
