import { Anchor, Select, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { answerOf, client, refresh } from '../api/client';
import { useBots, useWorkspaces } from '../api/pages';
import type { Bot } from '../api/types';
import { slugOf } from '../format';
import { t } from '../language';
import { Chips } from '../ui/chips';
import { Form, given } from '../ui/form';
import { Notice } from '../ui/status';
import { type Forge, forgeIn, FORGES, ForgeTokenInput, GitUrlInput, slugIn } from '../workspaces/repository-fields';
import { ModelSelect, RoleInput, TierChoice, useModelNames } from './fields';
import { inLanguage, type Template, TemplateChoice } from './template-choice';

const PLAIN = {
  name: t('Assistant', '助手'),
  role: t(
    'You are a helpful colleague. You answer questions, and do work with the files in the workspace.',
    '你是一位乐于助人的同事，负责回答问题，并使用工作区中的文件完成工作。',
  ),
  tier: 'allowlist' as Bot['tier'],
};

const startOf = (template: Template | undefined): typeof PLAIN =>
  template ? { name: inLanguage(template.title), role: inLanguage(template.role), tier: template.tier } : PLAIN;

export function NewBot({ onDone }: { onDone: (bot: Bot) => void }): ReactNode {
  const [[model], bots, workspaces] = [useModelNames(), useBots(), useWorkspaces()];
  const form = useForm({
    initialValues: {
      ...PLAIN,
      name: bots.length === 0 ? PLAIN.name : '',
      slug: '',
      model: model ?? '',
      workspace: '',
      url: '',
      password: '',
    },
  });
  const [template, setTemplate] = useState<Template>();
  const [chosenForge, setForge] = useState<Forge>();
  if (!model)
    return (
      <Notice tone="plain">
        <Anchor component={Link} href="/providers" underline="always">
          {t('A bot needs a model. Add a provider first.', '机器人需要模型，请先添加模型服务。')}
        </Anchor>
      </Notice>
    );

  const fallbackSlug =
    template && !bots.some(({ slug }) => slug === template.name) ? template.name : `bot-${bots.length + 1}`;
  const proposedSlug = slugOf(form.values.name) || fallbackSlug;
  const needsRepository = template?.name === 'engineer' && !form.values.workspace;
  const forge = chosenForge ?? forgeIn(form.values.url) ?? 'gitlab';

  /** What has been typed stays. */
  function choose(next: Template | undefined): void {
    const [before, after, { name, role }] = [startOf(template), startOf(next), form.values];
    form.setValues({
      name: name && name !== before.name ? name : after.name,
      role: role === before.role ? after.role : role,
      tier: after.tier,
    });
    setTemplate(next);
  }

  async function importRepository({ url, password }: typeof form.values): Promise<string> {
    const { slug } = await answerOf(
      client.POST('/api/v1/workspaces', { body: { slug: slugIn(url), url, forge, password: given(password) } }),
    );
    await refresh();
    // If the bot is refused, the next try finds it there.
    form.setFieldValue('workspace', slug);
    return slug;
  }

  async function submit(values: typeof form.values): Promise<void> {
    const { name, role, tier } = values;
    const workspace = needsRepository && given(values.url) ? await importRepository(values) : given(values.workspace);
    const body = {
      name,
      role,
      tier,
      model: values.model,
      slug: values.slug || proposedSlug,
      workspace,
      template: template?.name,
    };
    const bot = await answerOf(client.POST('/api/v1/bots', { body }));
    await refresh();
    onDone(bot);
  }
  return (
    <Form
      form={form}
      submit={submit}
      label={t('Create the bot', '创建机器人')}
      fields={{ slug_taken: 'slug', model_unknown: 'model', runtime_mismatch: 'model', private_address: 'url' }}
    >
      <TemplateChoice value={template?.name ?? 'plain'} onChange={choose} />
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
      {needsRepository && (
        <>
          <GitUrlInput
            description={t(
              'The repository that it works on. It never pushes to the default branch.',
              '它负责的代码仓库。它不会推送到默认分支。',
            )}
            {...form.getInputProps('url')}
          />
          <Chips label={t('Kind of server', '服务器类型')} options={FORGES} value={forge} onChange={setForge} />
          <ForgeTokenInput {...form.getInputProps('password')} />
        </>
      )}
      <TierChoice {...form.getInputProps('tier')} />
    </Form>
  );
}
