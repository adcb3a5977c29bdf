import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import type { Got } from '../api/types';
import { bytes } from '../format';
import { t } from '../language';
import { Notice } from '../ui/status';

const NEARLY_FULL = 0.8;

type Use = Got<'/api/v1/storage'>;

export const useStorage = (): Use => api.useSuspenseQuery('get', '/api/v1/storage', {}, { refetchInterval: 3000 }).data;

function warningOf({ isFull, overBytes, limitBytes, usedBytes, sandboxBytes }: Use): string | undefined {
  const [over, left] = [bytes(overBytes), bytes(Math.max(0, limitBytes - usedBytes + sandboxBytes))];
  const by = overBytes > 0 ? t(`, and ${over} over its limit`, `，超出上限 ${over}`) : '';
  if (isFull)
    return t(
      `The storage is full${by}. Bots do not answer, and nothing can be uploaded, until space is freed or the operator raises the limit.`,
      `存储空间已满${by}。在释放空间或运营方提高上限之前，机器人不会作答，也无法上传文件。`,
    );
  if (overBytes > 0)
    return t(
      `The storage is ${over} over its limit. Sandboxes are being cleared, and work that does not fit is stopped.`,
      `存储空间超出上限 ${over}。正在清理沙箱，放不下的工作会被停止。`,
    );
  if (usedBytes - sandboxBytes < limitBytes * NEARLY_FULL) return undefined;
  return t(
    `The storage is nearly full: ${left} are left. At the limit, bots stop answering.`,
    `存储空间即将用完，还剩 ${left}。达到上限后机器人将停止作答。`,
  );
}

/** Nothing while there is room. */
export function StorageNotice({ isLinked = false }: { isLinked?: boolean }): ReactNode {
  const use = useStorage();
  const warning = warningOf(use);
  if (!warning) return null;
  return (
    <Notice tone={use.isFull ? 'bad' : 'warning'}>
      <Group gap="xs">
        <Text flex="1 1 200px">{warning}</Text>
        {isLinked && (
          <Button component={Link} href="/storage" variant="default" size="xs">
            {t('Open the storage', '查看存储空间')}
          </Button>
        )}
      </Group>
    </Notice>
  );
}
