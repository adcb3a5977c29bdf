import { Button, ColorSwatch, Group, NumberInput, Progress, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { answerOf, client, refresh } from '../api/client';
import { bytes } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Card, Lines, Page } from '../ui/page';
import { Time } from '../ui/status';
import { StorageNotice, useStorage } from './storage-notice';

const PARTS = [
  {
    field: 'repositoryBytes',
    color: 'indigo.6',
    name: t('Workspaces', '工作区'),
    about: t(
      'Files with their history, and held work. Removing a file frees nothing, as its history stays.',
      '文件及其历史，以及暂存的工作。删除文件不会释放空间，因为历史仍会保留。',
    ),
  },
  {
    field: 'attachmentBytes',
    color: 'teal.6',
    name: t('Attachments', '附件'),
    about: t('Files that people and bots have sent in chats.', '成员和机器人在聊天中发送的文件。'),
  },
  {
    field: 'sandboxBytes',
    color: 'gray.5',
    name: t('Sandboxes', '沙箱'),
    about: t(
      'Working copies and what bots have installed. They are cleared by themselves when space runs short.',
      '工作副本和机器人安装的内容。空间不足时会自动清理。',
    ),
  },
] as const;

const clear = (body: { attachmentsOlderThanDays?: number }): Promise<unknown> =>
  answerOf(client.POST('/api/v1/storage/clearing', { body }));

function RemoveAttachments({ onDone }: { onDone: () => void }): ReactNode {
  const form = useForm({ initialValues: { attachmentsOlderThanDays: 90 } });
  async function submit(body: typeof form.values): Promise<void> {
    await clear(body);
    await refresh();
    onDone();
  }
  return (
    <Form form={form} submit={submit} label={t('Remove them for good', '永久删除')}>
      <NumberInput
        label={t('Older than, in days', '早于多少天')}
        description={t(
          'In all conversations of the company. The messages stay, and so do the files on the chat platforms.',
          '适用于公司的所有会话。消息本身和聊天平台上的文件不受影响。',
        )}
        min={0}
        allowDecimal={false}
        data-autofocus
        {...form.getInputProps('attachmentsOlderThanDays')}
      />
    </Form>
  );
}

function Use(): ReactNode {
  const use = useStorage();
  const mayClear = useRights().can('update', 'Company');
  const [used, limit] = [bytes(use.usedBytes), bytes(use.limitBytes)];
  const actions = {
    repositoryBytes: null,
    attachmentBytes: (
      <DialogButton label={t('Remove old attachments', '删除旧附件')} variant="default" size="xs">
        {(close) => <RemoveAttachments onDone={close} />}
      </DialogButton>
    ),
    sandboxBytes: use.isClearing ? (
      <Button variant="default" size="xs" disabled>
        {t('Clearing…', '正在清理…')}
      </Button>
    ) : (
      <ActionButton
        label={t('Clear now', '立即清理')}
        run={() => clear({})}
        warning={t(
          'Saved and held work stays. Bots start their next answers more slowly, and have to install their tools again.',
          '已保存和暂存的工作不受影响。机器人下次回答会慢一些，并且需要重新安装工具。',
        )}
      />
    ),
  };
  return (
    <>
      <StorageNotice />
      <Card>
        <Group justify="space-between" align="baseline">
          <Text fw={600} size="lg">
            {t(`${used} of ${limit}`, `已用 ${used}，共 ${limit}`)}
          </Text>
          <Text c="dimmed">
            {use.measuredAt ? t('Measured: ', '统计时间：') : t('Measuring…', '正在统计…')}
            {use.measuredAt && <Time at={use.measuredAt} />}
          </Text>
        </Group>
        <Progress.Root size="lg">
          {PARTS.map(({ field, color, name }) => (
            <Progress.Section
              key={field}
              value={(100 * use[field]) / Math.max(1, use.limitBytes, use.usedBytes)}
              color={color}
              aria-label={name}
            />
          ))}
        </Progress.Root>
      </Card>
      <Lines>
        {PARTS.map(({ field, color, name, about }) => (
          <Group key={field}>
            <Stack gap={0} flex="1 1 260px">
              <Group gap="xs">
                <ColorSwatch color={`var(--mantine-color-${color.replace('.', '-')})`} size={10} withShadow={false} />
                <Text fw={500}>{`${name} · ${bytes(use[field])}`}</Text>
              </Group>
              <Text c="dimmed">{about}</Text>
            </Stack>
            {mayClear && actions[field]}
          </Group>
        ))}
      </Lines>
    </>
  );
}

export default function StoragePage(): ReactNode {
  return (
    <Page
      title={t('Storage', '存储空间')}
      about={t(
        'The disk space that the company uses. It is measured at intervals while bots work, so it can go over the limit for a moment.',
        '公司占用的磁盘空间。机器人工作期间会定期统计，因此用量可能短暂超过上限。',
      )}
    >
      <Use />
    </Page>
  );
}
