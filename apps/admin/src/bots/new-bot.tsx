import { Anchor, Select, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { answerOf, client, refresh } from '../api/client';
import { useBots, useWorkspaces } from '../api/pages';
import type { Bot } from '../api/types';
import { slugOf } from '../format';
import { t } from '../language';
import { Form } from '../ui/form';
import { Notice } from '../ui/status';
import { ModelSelect, RoleInput, TierChoice, useModelNames } from './fields';

export function NewBot({ onDone }: { onDone: (bot: Bot) => void }): ReactNode {
  const [[model], bots, workspaces] = [useModelNames(), useBots(), useWorkspaces()];
  const form = useForm({
    initialValues: {
      name: bots.length === 0 ? t('Assistant', '助手') : '',
      slug: '',
      role: t(
        'You are a helpful colleague. You answer questions, and do work with the files in the workspace.',
        '你是一位乐于助人的同事，负责回答问题，并使用工作区中的文件完成工作。',
      ),
      model: model ?? '',
      tier: 'allowlist' as Bot['tier'],
      workspace: '',
    },
  });
  if (!model)
    return (
      <Notice tone="plain">
        <Anchor component={Link} href="/providers" underline="always">
          {t('A bot needs a model. Add a provider first.', '机器人需要模型，请先添加模型服务。')}
        </Anchor>
      </Notice>
    );

  const proposedSlug = slugOf(form.values.name) || `bot-${bots.length + 1}`;
  async function submit({ slug, workspace, ...values }: typeof form.values): Promise<void> {
    const bot = await answerOf(
      client.POST('/api/v1/bots', {
        body: { ...values, slug: slug || proposedSlug, workspace: workspace || undefined },
      }),
    );
    await refresh();
    onDone(bot);
  }
  return (
    <Form
      form={form}
      submit={submit}
      label={t('Create the bot', '创建机器人')}
      fields={{ slug_taken: 'slug', model_unknown: 'model', runtime_mismatch: 'model' }}
    >
      <SimpleGrid cols={2}>
        <TextInput label={t('Name', '名字')} data-autofocus {...form.getInputProps('name')} />
        <TextInput
          label={t('Short name', '英文标识')}
          placeholder={proposedSlug}
          autoCapitalize="none"
          {...form.getInputProps('slug')}
        />
      </SimpleGrid>
      <RoleInput {...form.getInputProps('role')} />
      <ModelSelect {...form.getInputProps('model')} />
      {workspaces.length > 0 && (
        <Select
          label={t('Workspace', '工作区')}
          description={t(
            'Everyone who may use the bot can read its workspace.',
            '能使用此机器人的人都可以读取它的工作区。',
          )}
          data={[{ value: '', label: t('A new one', '新建一个') }, ...workspaces.map(({ slug }) => slug)]}
          {...form.getInputProps('workspace')}
        />
      )}
      <TierChoice {...form.getInputProps('tier')} />
    </Form>
  );
}
