import { Group, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { answerOf, api, client } from '../api/client';
import { useBotName } from '../api/pages';
import { t } from '../language';
import { ActionMenu } from '../ui/actions';
import { Copyable } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Empty, Lines, Section } from '../ui/page';
import { PlacingInputs, placingOf, useBotsToAsk } from './placing';

function HookForm(): ReactNode {
  const bots = useBotsToAsk('update');
  const form = useForm({ initialValues: { bot: bots[0]?.slug ?? '', conversationId: '', name: '', task: '' } });
  const [made, setMade] = useState<{ url: string; secret: string }>();
  if (made)
    return (
      <Stack>
        <Copyable
          label={t('Address', '地址')}
          value={made.url}
          about={t('POST any text to it.', '向它 POST 任意文本。')}
        />
        <Copyable
          label={t('Secret', '密钥')}
          value={made.secret}
          about={t('Send it as the bearer token. It is shown only now.', '作为 Bearer 令牌发送。仅在此时显示。')}
        />
      </Stack>
    );
  return (
    <Form
      form={form}
      submit={({ name, task, ...placing }) =>
        answerOf(client.POST('/api/v1/hooks', { body: { ...placingOf(placing), name, task } })).then(setMade)
      }
    >
      <TextInput label={t('Name', '名称')} data-autofocus {...form.getInputProps('name')} />
      <Textarea
        label={t('What it is to do with each payload', '收到数据后要它做什么')}
        autosize
        minRows={2}
        {...form.getInputProps('task')}
      />
      <PlacingInputs form={form} bots={bots} />
    </Form>
  );
}

export function Hooks(): ReactNode {
  const [{ items }, botName] = [api.useSuspenseQuery('get', '/api/v1/hooks').data, useBotName()];
  const add = useBotsToAsk('update').length > 0 && (
    <DialogButton dialogSize="lg" label={t('New hook', '新建回调')}>
      {() => <HookForm />}
    </DialogButton>
  );
  const remove = (id: string): Promise<unknown> => client.DELETE('/api/v1/hooks/{id}', { params: { path: { id } } });
  return (
    <Section
      title={t('Hooks', '回调')}
      about={t('Addresses at which another system can set a bot to work.', '其他系统可通过这些地址让机器人开始工作。')}
      actions={add}
    >
      {items.length === 0 ? (
        <Empty title={t('No hooks', '没有回调')} />
      ) : (
        <Lines>
          {items.map(({ id, name, bot, roomName, memberName, url }) => (
            <Group key={id} wrap="nowrap">
              <Stack gap={0} flex={1} miw={0}>
                <Text fw={500}>{name}</Text>
                <Text size="xs" c="dimmed" truncate>
                  {[botName(bot), roomName, memberName, url].filter(Boolean).join(' · ')}
                </Text>
              </Stack>
              <ActionMenu
                of={name}
                actions={[
                  {
                    label: t('Remove', '移除'),
                    warning: t('Calls to it will be refused.', '之后对它的调用将被拒绝。'),
                    run: () => remove(id),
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
