import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import type { Question } from '../api/types';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Code } from '../ui/code';
import { Diff } from '../ui/diff';

interface Props {
  approval: Pick<Question, 'id' | 'kind' | 'summary' | 'detail' | 'pattern'>;
  mayAnswer: boolean;
  onDone?: () => void;
}

export function ApprovalCard({
  approval: { id, kind, summary, detail, pattern },
  mayAnswer,
  onDone,
}: Props): ReactNode {
  const decide = (decision: 'allow' | 'always' | 'deny') => (): Promise<void> =>
    client.POST('/api/v1/approvals/{id}', { params: { path: { id } }, body: { decision } }).then(onDone);
  const isAct = kind === 'permission';
  return (
    <Stack gap="xs">
      <Text fw={500}>{summary}</Text>
      {!detail ? (
        <Text c="dimmed">
          {t('The details are in a conversation that is not yours to read.', '详情位于你无权查看的会话中。')}
        </Text>
      ) : isAct ? (
        <Code>{detail}</Code>
      ) : (
        <Diff diff={detail} />
      )}
      {mayAnswer ? (
        <Group gap="xs">
          <ActionButton
            variant="filled"
            label={isAct ? t('Allow', '允许') : t('Approve', '批准')}
            run={decide('allow')}
          />
          {isAct && <ActionButton label={t('Always allow', '总是允许')} run={decide('always')} />}
          <ActionButton label={t('Deny', '拒绝')} run={decide('deny')} />
          {pattern && (
            <Text size="xs" c="dimmed">
              {t(`"Always" covers: ${pattern}`, `“总是允许”适用于：${pattern}`)}
            </Text>
          )}
        </Group>
      ) : (
        <Text c="dimmed">
          {isAct
            ? t('Waiting for the person who asked.', '等待提出请求的人答复。')
            : t('Waiting for a maintainer.', '等待维护者处理。')}
        </Text>
      )}
    </Stack>
  );
}
