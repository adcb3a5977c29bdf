import { SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import type { Goal } from '../api/types';
import { t } from '../language';
import { Form } from '../ui/form';
import { HERE, PlacingInputs, placingOf, useBotsToAsk } from './placing';
import { RhythmInput } from './rhythm-input';

const BLANK = {
  outcome: '',
  measure: '',
  deadline: '',
  budget: '',
  rhythm: '0 9 * * 1-5',
  mayDo: '',
  mustAsk: '',
  quietHours: { from: '22:00', to: '08:00' },
};

/** For a new goal, or for `goal`. */
export function GoalForm({ goal, onDone }: { goal?: Goal; onDone: () => void }): ReactNode {
  const bots = useBotsToAsk();
  const { outcome, measure, deadline, budget, rhythm, mayDo, mustAsk, quietHours } = goal ?? BLANK;
  const form = useForm({
    initialValues: {
      bot: bots[0]?.slug ?? '',
      conversationId: '',
      outcome,
      measure,
      deadline,
      budget,
      rhythm,
      mayDo,
      mustAsk,
      quietHours: quietHours ?? { from: '', to: '' },
    },
  });
  function submit({ bot, conversationId, ...typed }: typeof form.values): Promise<void> {
    const charter = {
      ...typed,
      timeZone: HERE.timeZone,
      quietHours: typed.quietHours.from || typed.quietHours.to ? typed.quietHours : null,
    };
    const sent = goal
      ? client.PATCH('/api/v1/goals/{id}', { params: { path: { id: goal.id } }, body: charter })
      : client.POST('/api/v1/goals', { body: { ...charter, ...placingOf({ bot, conversationId }) } });
    return sent.then(onDone);
  }
  return (
    <Form form={form} submit={submit}>
      <TextInput label={t('Outcome', '要达成的结果')} data-autofocus {...form.getInputProps('outcome')} />
      <Textarea label={t('How one can tell', '如何衡量')} autosize {...form.getInputProps('measure')} />
      {!goal && <PlacingInputs form={form} bots={bots} />}
      <SimpleGrid cols={2}>
        <TextInput type="date" label={t('Deadline', '截止日期')} {...form.getInputProps('deadline')} />
        <TextInput label={t('Budget', '预算')} inputMode="decimal" {...form.getInputProps('budget')} />
      </SimpleGrid>
      <RhythmInput {...form.getInputProps('rhythm')} />
      <SimpleGrid cols={2}>
        <Textarea label={t('It may do unasked', '无需询问即可做')} autosize {...form.getInputProps('mayDo')} />
        <Textarea label={t('It must ask first', '必须先询问')} autosize {...form.getInputProps('mustAsk')} />
        <TextInput type="time" label={t('Quiet from', '免打扰开始')} {...form.getInputProps('quietHours.from')} />
        <TextInput type="time" label={t('Quiet until', '免打扰结束')} {...form.getInputProps('quietHours.to')} />
      </SimpleGrid>
    </Form>
  );
}
