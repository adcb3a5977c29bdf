import { Checkbox, Group, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import { useAll, useBotName } from '../api/pages';
import type { ItemOf } from '../api/types';
import { fullTime } from '../format';
import { t } from '../language';
import { ActionMenu } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Empty, Lines, Section } from '../ui/page';
import { Status } from '../ui/status';
import { HERE, PlacingInputs, placingOf, useBotsToAsk } from './placing';
import { RhythmInput, rhythmInWords } from './rhythm-input';

function ScheduleForm({ onDone }: { onDone: () => void }): ReactNode {
  const bots = useBotsToAsk();
  const form = useForm({
    initialValues: { bot: bots[0]?.slug ?? '', conversationId: '', task: '', isOnce: false, cron: '0 9 * * 1', at: '' },
  });
  const submit = ({ task, isOnce, cron, at, ...placing }: typeof form.values): Promise<void> =>
    client
      .POST('/api/v1/schedules', {
        body: { ...placingOf(placing), task, timeZone: HERE.timeZone, ...(isOnce ? { at } : { cron }) },
      })
      .then(onDone);
  return (
    <Form form={form} submit={submit}>
      <Textarea
        label={t('What it is asked', '要它做什么')}
        autosize
        minRows={2}
        data-autofocus
        {...form.getInputProps('task')}
      />
      <PlacingInputs form={form} bots={bots} />
      <Checkbox label={t('Only once', '仅一次')} {...form.getInputProps('isOnce', { type: 'checkbox' })} />
      {form.values.isOnce ? (
        <TextInput
          type="datetime-local"
          label={t('When', '何时')}
          description={HERE.timeZone}
          {...form.getInputProps('at')}
        />
      ) : (
        <RhythmInput {...form.getInputProps('cron')} />
      )}
    </Form>
  );
}

function Line({ schedule }: { schedule: ItemOf<'/api/v1/schedules'> }): ReactNode {
  const { id, task, bot, roomName, memberName, cron, at, timeZone, status, next } = schedule;
  const [params, botName] = [{ path: { id } }, useBotName()];
  const setPaused = (isPaused: boolean) => (): Promise<unknown> =>
    client.PATCH('/api/v1/schedules/{id}', { params, body: { isPaused } });
  return (
    <Group wrap="nowrap">
      <Stack gap={0} flex={1} miw={0}>
        <Text fw={500} lineClamp={2}>
          {task}
        </Text>
        <Text size="xs" c="dimmed">
          {[botName(bot), roomName, memberName, `${cron ? rhythmInWords(cron) : at?.replace('T', ' ')} (${timeZone})`]
            .filter(Boolean)
            .join(' · ')}
        </Text>
        {next.length > 0 && (
          <Text size="xs" c="dimmed">
            {t('Next: ', '接下来：') + next.map(fullTime).join(' · ')}
          </Text>
        )}
      </Stack>
      {status === 'paused' && <Status tone="warning">{t('Paused', '已暂停')}</Status>}
      {status === 'done' && <Status tone="plain">{t('Done', '已完成')}</Status>}
      <ActionMenu
        of={task.slice(0, 40)}
        actions={[
          status === 'active' && { label: t('Pause', '暂停'), run: setPaused(true) },
          status === 'paused' && { label: t('Resume', '恢复'), run: setPaused(false) },
          {
            label: t('Remove', '移除'),
            warning: t('It will not run again.', '它将不再运行。'),
            run: () => client.DELETE('/api/v1/schedules/{id}', { params }),
          },
        ]}
      />
    </Group>
  );
}

export function Schedules(): ReactNode {
  const schedules = useAll(['schedules'], (query) => client.GET('/api/v1/schedules', { params: { query } }));
  const add = useBotsToAsk().length > 0 && (
    <DialogButton dialogSize="lg" label={t('New schedule', '新建定时任务')}>
      {(close) => <ScheduleForm onDone={close} />}
    </DialogButton>
  );
  return (
    <Section
      title={t('Schedules', '定时任务')}
      about={t("Each runs with its creator's rights as they are then.", '每次运行都使用创建者当时的权限。')}
      actions={add}
    >
      {schedules.length === 0 ? (
        <Empty title={t('No schedules', '没有定时任务')}>
          {t('You can also ask a bot for one in any chat.', '也可以在任意聊天中让机器人创建。')}
        </Empty>
      ) : (
        <Lines>
          {schedules.map((schedule) => (
            <Line key={schedule.id} schedule={schedule} />
          ))}
        </Lines>
      )}
    </Section>
  );
}
