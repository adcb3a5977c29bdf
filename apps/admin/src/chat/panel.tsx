import { Group, Stack, Text } from '@mantine/core';
import { Check, ChevronRight, Circle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { View } from '../api/types';
import { t } from '../language';

const MARKS = {
  pending: [Circle, 'var(--mantine-color-dimmed)', t('To do', '待办')],
  running: [ChevronRight, 'var(--busy)', t('Under way', '进行中')],
  done: [Check, 'var(--good)', t('Done', '已完成')],
  failed: [X, 'var(--bad)', t('Failed', '失败')],
} as const;

function Line({
  status,
  text,
  isCommand,
}: {
  status: keyof typeof MARKS;
  text: string;
  isCommand?: boolean;
}): ReactNode {
  const [Icon, color, label] = MARKS[status];
  return (
    <Group gap={8} wrap="nowrap">
      <Icon color={color} role="img" aria-label={label} />
      <Text truncate title={text} {...(isCommand && { ff: 'monospace', size: 'xs', c: 'dimmed' })}>
        {text}
      </Text>
    </Group>
  );
}

/** A turn's plan, and the newest of its tool calls. */
export function Panel({ view: { plan, tools }, mostTools }: { view: View; mostTools: number }): ReactNode {
  if (plan.length + tools.length === 0) return null;
  return (
    <Stack gap={4}>
      {plan.map(({ status, text }, place) => (
        <Line key={place} status={status} text={text} />
      ))}
      {tools.slice(-mostTools).map(({ id, status, title }) => (
        <Line key={id} status={status} text={title} isCommand />
      ))}
    </Stack>
  );
}
