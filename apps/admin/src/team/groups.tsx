import { Anchor, Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import { t } from '../language';
import { ActionMenu } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Empty, Lines, Section } from '../ui/page';
import { useBotsToAsk } from './placing';

function GroupForm({ onDone }: { onDone: () => void }): ReactNode {
  const form = useForm({ initialValues: { name: '', bots: [] as string[] } });
  return (
    <Form
      form={form}
      fields={{ audiences_differ: 'bots' }}
      submit={(body) => client.POST('/api/v1/groups', { body }).then(onDone)}
    >
      <TextInput label={t('Name', '名称')} data-autofocus {...form.getInputProps('name')} />
      <Checkbox.Group label={t('Bots', '机器人')} {...form.getInputProps('bots')}>
        <Stack gap="xs" mt="xs">
          {useBotsToAsk('update').map(({ slug, name }) => (
            <Checkbox key={slug} value={slug} label={name} />
          ))}
        </Stack>
      </Checkbox.Group>
    </Form>
  );
}

export function Groups(): ReactNode {
  const [{ items }, own] = [
    api.useSuspenseQuery('get', '/api/v1/groups').data,
    useBotsToAsk('update').map(({ slug }) => slug),
  ];
  const add = own.length > 1 && (
    <DialogButton label={t('New group', '新建群聊')}>{(close) => <GroupForm onDone={close} />}</DialogButton>
  );
  const dissolve = (id: string): Promise<unknown> => client.DELETE('/api/v1/groups/{id}', { params: { path: { id } } });
  return (
    <Section
      title={t('Groups', '群聊')}
      about={t(
        'Several bots in one chat, open to all who may use them.',
        '多个机器人在同一个聊天中，所有可使用它们的人都能参与。',
      )}
      actions={add}
    >
      {items.length === 0 ? (
        <Empty title={t('No groups', '没有群聊')}>
          {t(
            'In Feishu, Slack or Discord, just add several bots to a room.',
            '在飞书、Slack 或 Discord 中，把多个机器人加入同一个群即可。',
          )}
        </Empty>
      ) : (
        <Lines>
          {items.map(({ id, name, bots }) => (
            <Group key={id} wrap="nowrap">
              <Stack gap={0} flex={1} miw={0}>
                <Anchor component={Link} href={`/groups/${id}`} fw={500}>
                  {name}
                </Anchor>
                <Text size="xs" c="dimmed" truncate>
                  {bots.map((bot) => bot.name).join(' · ')}
                </Text>
              </Stack>
              <ActionMenu
                of={name}
                actions={[
                  bots.every(({ slug }) => own.includes(slug)) && {
                    label: t('Dissolve', '解散'),
                    warning: t(
                      "What was said stays in each bot's conversations.",
                      '聊天内容仍保留在各机器人的会话记录中。',
                    ),
                    run: () => dissolve(id),
                  },
                ]}
              />
            </Group>
          ))}
        </Lines>
      )}
    </Section>
  );
}
