import { SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { answerOf, client, refresh } from '../api/client';
import { useBotName, useWorkspaces } from '../api/pages';
import { t } from '../language';
import { useRights } from '../session/session';
import { Chips } from '../ui/chips';
import { DialogButton } from '../ui/dialog';
import { Form, given, SecretInput } from '../ui/form';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { forgeIn, ForgeTokenInput, GitUrlInput, slugIn } from './repository-fields';

const WAYS = {
  copy: t('Copy it once', '只复制一次'),
  github: t('Follow it on GitHub', '跟随 GitHub'),
  gitlab: t('Follow it on GitLab', '跟随 GitLab'),
};

function Import(): ReactNode {
  const form = useForm({ initialValues: { url: '', slug: '', branch: '', username: '', password: '' } });
  const [, navigate] = useLocation();
  const proposedSlug = slugIn(form.values.url);
  const [chosen, setWay] = useState<keyof typeof WAYS>();
  const way = chosen ?? forgeIn(form.values.url) ?? 'copy';
  const forge = way === 'copy' ? undefined : way;
  async function submit({ url, slug, branch, username, password }: typeof form.values): Promise<void> {
    const body = {
      url,
      forge,
      slug: slug || proposedSlug,
      branch: given(branch),
      username: given(username),
      password: given(password),
    };
    const made = await answerOf(client.POST('/api/v1/workspaces', { body }));
    await refresh();
    navigate(`/workspaces/${made.slug}`);
  }
  return (
    <Form
      form={form}
      submit={submit}
      label={t('Import', '导入')}
      fields={{ slug_taken: 'slug', private_address: 'url' }}
    >
      <GitUrlInput
        description={t('One branch with its history, of up to 500 MB.', '导入一个分支及其历史，不超过 500 MB。')}
        data-autofocus
        {...form.getInputProps('url')}
      />
      <Chips label={t('Afterwards', '导入之后')} options={WAYS} value={way} onChange={setWay} />
      <SimpleGrid cols={2}>
        <TextInput label={t('Short name', '英文标识')} placeholder={proposedSlug} {...form.getInputProps('slug')} />
        <TextInput
          label={t('Branch', '分支')}
          placeholder={t('The default', '默认分支')}
          {...form.getInputProps('branch')}
        />
        {!forge && (
          <>
            <TextInput
              label={t('User name, if needed', '用户名（如需要）')}
              autoComplete="off"
              {...form.getInputProps('username')}
            />
            <SecretInput
              label={t('Token, if needed', '令牌（如需要）')}
              description={t('It is not stored.', '不会被保存。')}
              {...form.getInputProps('password')}
            />
          </>
        )}
      </SimpleGrid>
      {forge && <ForgeTokenInput {...form.getInputProps('password')} />}
    </Form>
  );
}

export default function WorkspacesPage(): ReactNode {
  const [nameOf, title] = [useBotName(), t('Workspaces', '工作区')];
  const importing = useRights().can('create', 'Bot') && (
    <DialogButton label={t('Import from git', '从 git 导入')} dialogSize="lg">
      {() => <Import />}
    </DialogButton>
  );
  return (
    <Page
      title={title}
      about={t(
        'The files that bots work with. Each workspace is a git repository.',
        '机器人使用的文件。每个工作区都是一个 git 仓库。',
      )}
      actions={importing}
    >
      <Rows
        label={title}
        list={{ items: useWorkspaces() }}
        keyOf={({ id }) => id}
        empty={
          <Empty title={t('No workspace yet', '还没有工作区')}>
            {t('Each new bot gets one.', '每个新机器人都会有一个。')}
          </Empty>
        }
        columns={[
          { title: t('Workspace', '工作区'), cell: ({ slug }) => <Named name={slug} href={`/workspaces/${slug}`} /> },
          {
            title: t('Bots', '机器人'),
            cell: ({ bots }) => <Quiet>{bots.map(nameOf).join(t(', ', '、')) || t('None yet', '暂无')}</Quiet>,
          },
        ]}
      />
    </Page>
  );
}
