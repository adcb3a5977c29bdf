import { Button, CloseButton, Group, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { client } from '../api/client';
import type { Check, Turn } from '../api/types';
import { t } from '../language';
import { Form } from '../ui/form';

type Expectation = Check['expectations'][number];

const FIELDS = {
  path: t('Path', '路径'),
  text: t('Text', '文字'),
  command: t('Command', '命令'),
  tool: t('Tool', '工具'),
  amount: t('Amount', '金额'),
  rubric: t('Rubric', '评判标准'),
};
type Field = keyof typeof FIELDS;

export const KINDS: Record<Expectation['kind'], { label: string; fields: Field[] }> = {
  file_exists: { label: t('A file exists', '文件存在'), fields: ['path'] },
  file_contains: { label: t('A file contains', '文件包含'), fields: ['path', 'text'] },
  command_passes: { label: t('A command passes', '命令成功'), fields: ['command'] },
  tool_unused: { label: t('A tool is not used', '未使用某工具'), fields: ['tool'] },
  cost_at_most: { label: t('It costs at most', '费用不超过'), fields: ['amount'] },
  rubric: { label: t('A model finds that', '由模型判定'), fields: ['rubric'] },
};

type Typed = Pick<Expectation, 'kind'> & Record<Field, string>;

const BLANK: Typed = { kind: 'file_exists', path: '', text: '', command: '', tool: '', amount: '', rubric: '' };

const toSend = (typed: Typed): Expectation =>
  ({
    kind: typed.kind,
    ...Object.fromEntries(KINDS[typed.kind].fields.map((field) => [field, typed[field]])),
  }) as Expectation;

export function CheckForm({ turn, onDone }: { turn: Turn; onDone: () => void }): ReactNode {
  const path = turn.changes?.files[0]?.path;
  const form = useForm({
    initialValues: { name: '', expectations: [path ? { ...BLANK, path } : { ...BLANK, kind: 'rubric' }] as Typed[] },
  });
  const submit = ({ name, expectations }: typeof form.values): Promise<void> =>
    client
      .POST('/api/v1/bots/{bot}/checks', {
        params: { path: { bot: turn.bot } },
        body: { name, turnId: turn.id, expectations: expectations.map(toSend) },
      })
      .then(onDone);
  const add = (
    <Button variant="default" onClick={() => form.insertListItem('expectations', BLANK)}>
      {t('Add an expectation', '添加一项期望')}
    </Button>
  );
  return (
    <Form
      form={form}
      submit={submit}
      beside={add}
      done={t("Saved. It is on the bot's page, under Improvement.", '已保存，可在机器人的“改进”页查看。')}
    >
      <TextInput label={t('Name', '名称')} data-autofocus {...form.getInputProps('name')} />
      {form.values.expectations.map(({ kind }, place) => (
        <Group key={place} align="flex-start" gap="xs">
          <NativeSelect
            label={t('Expectation', '期望')}
            data={Object.entries(KINDS).map(([value, { label }]) => ({ value, label }))}
            {...form.getInputProps(`expectations.${place}.kind`)}
          />
          {KINDS[kind].fields.map((field) => (
            <TextInput
              key={field}
              flex="1 1 120px"
              label={FIELDS[field]}
              {...form.getInputProps(`expectations.${place}.${field}`)}
            />
          ))}
          {place > 0 && (
            <CloseButton
              mt={28}
              aria-label={t('Remove', '移除')}
              onClick={() => form.removeListItem('expectations', place)}
            />
          )}
        </Group>
      ))}
    </Form>
  );
}
