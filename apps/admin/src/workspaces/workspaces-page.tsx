import { SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { answerOf, client, refresh } from '../api/client';
import { useBotName, useWorkspaces } from '../api/pages';
import { slugOf } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { Form, given, SecretInput } from '../ui/form';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';

function Import(): ReactNode {
  const form = useForm({ initialValues: { url: '', slug: '', branch: '', username: '', password: '' } });
  const [, navigate] = useLocation();
  const proposedSlug = slugOf(/([^/]+?)(\.git)?[/\s]*$/.exec(form.values.url)?.[1] ?? '');
  async function submit({ url, slug, branch, username, password }: typeof form.values): Promise<void> {
    const body = {
      url,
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
      <TextInput
        label={t('Git URL', 'Git 地址')}
        placeholder="https://git.acme.example/handbook.git"
        description={t(
          'One branch with its history, of up to 500 MB. It is copied once.',
          '导入一个分支及其历史，不超过 500 MB，只复制一次。',
        )}
        data-autofocus
        {...form.getInputProps('url')}
      />
      <SimpleGrid cols={2}>
        <TextInput label={t('Short name', '英文标识')} placeholder={proposedSlug} {...form.getInputProps('slug')} />
        <TextInput
          label={t('Branch', '分支')}
          placeholder={t('The default', '默认分支')}
          {...form.getInputProps('branch')}
        />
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
      </SimpleGrid>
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
