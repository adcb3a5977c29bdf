import { Group, Stack, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { fullTime } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Form } from '../ui/form';
import { Lines } from '../ui/page';

const ACTIONS = {
  add: t('Added', '添加'),
  edit: t('Edited', '修改'),
  drop: t('Dropped', '移除'),
  pin: t('Pinned or unpinned', '置顶或取消置顶'),
  revert: t('Reverted', '还原'),
};
const MAKERS = {
  review: t('the review after a turn', '任务后的回顾'),
  agent: t('the bot', '机器人'),
  recall: t('a recalled or edited message', '消息撤回或编辑'),
  hand: t('a member', '成员'),
};
const FIELDS = { entry_too_long: 'text', entry_holds_secret: 'text', scope_full: 'text', invalid_input: 'text' };

export function EntryForm({ text, save }: { text: string; save: (text: string) => Promise<void> }): ReactNode {
  const form = useForm({ initialValues: { text } });
  const { entryCharacters } = api.useSuspenseQuery('get', '/api/v1/company').data.memory;
  return (
    <Form form={form} fields={FIELDS} submit={(values) => save(values.text)}>
      <Textarea
        label={t('What to remember', '要记住的内容')}
        description={`${Array.from(form.values.text).length} / ${entryCharacters}`}
        autosize
        minRows={3}
        // The dialog looks for the one when it opens, and the other holds if this loads later.
        data-autofocus
        autoFocus
        {...form.getInputProps('text')}
      />
    </Form>
  );
}

export function EntryHistory({
  path,
  mayChange,
}: {
  path: { bot: string; id: string };
  mayChange: boolean;
}): ReactNode {
  const { items } = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/memory/{id}/changes', { params: { path } }).data;
  return (
    <Lines>
      {items.toReversed().map(({ version, action, text, dropped, madeBy, memberName, reason, at }) => (
        <Group key={version} wrap="nowrap" align="flex-start">
          <Stack gap={2} flex={1}>
            <Text td={dropped ? 'line-through' : undefined}>{text}</Text>
            <Text size="xs" c="dimmed">
              {[
                ACTIONS[action],
                (madeBy === 'hand' && memberName) || MAKERS[madeBy],
                fullTime(at),
                madeBy !== 'hand' && reason,
              ]
                .filter(Boolean)
                .join(' · ')}
            </Text>
          </Stack>
          {mayChange && (
            <ActionButton
              label={t('Take back', '撤销此改动')}
              run={() => client.POST('/api/v1/bots/{bot}/memory/{id}/revert', { params: { path }, body: { version } })}
            />
          )}
        </Group>
      ))}
    </Lines>
  );
}
