import { Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import type { ItemOf, Workspace } from '../api/types';
import { several } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionMenu } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Empty, Section } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice, Status, Time } from '../ui/status';
import { linkTo } from './links';

type Source = ItemOf<'/api/v1/workspaces/{workspace}/knowledge/sources'>;

function NewSource({ workspace, close }: { workspace: string; close: () => void }): ReactNode {
  const form = useForm({ initialValues: { url: '' } });
  const submit = (body: typeof form.values): Promise<void> =>
    client
      .POST('/api/v1/workspaces/{workspace}/knowledge/sources', { params: { path: { workspace } }, body })
      .then(close);
  return (
    <Form form={form} submit={submit} label={t('Add', '添加')} fields={{ invalid_link: 'url', document_closed: 'url' }}>
      <TextInput
        label={t('Link', '链接')}
        description={t(
          'Of a folder, a wiki, or a page with those below it. Share it first with a group that the bot is in.',
          '文件夹、知识库或知识库页面（含子页面）的链接。请先把它共享给机器人所在的群。',
        )}
        placeholder="https://acme.feishu.cn/wiki/space/…"
        data-autofocus
        {...form.getInputProps('url')}
      />
      <Notice tone="warning">
        {t(
          'Everyone who may use a bot at this workspace can read the copies, whatever Feishu allows them.',
          '凡是能使用此工作区机器人的人都能读到这些副本，不受飞书权限的限制。',
        )}
      </Notice>
    </Form>
  );
}

function Standing({ isSyncing, problem, syncedAt }: Source): ReactNode {
  if (isSyncing) return <Status tone="busy">{t('Syncing', '同步中')}</Status>;
  if (problem || !syncedAt) return <Status tone="bad">{t('Failed', '失败')}</Status>;
  return (
    <Quiet>
      <Time at={syncedAt} />
    </Quiet>
  );
}

export function Sources({ workspace: { slug: workspace, mayChange } }: { workspace: Workspace }): ReactNode {
  const { items } = api.useSuspenseQuery(
    'get',
    '/api/v1/workspaces/{workspace}/knowledge/sources',
    { params: { path: { workspace } } },
    { refetchInterval: ({ state }) => (state.data?.items.some(({ isSyncing }) => isSyncing) ? 1000 : false) },
  ).data;
  const [isAdmin, title] = [useRights().can('create', 'Integration'), t('From Feishu', '来自飞书')];
  function menuOf({ id, title: name }: Source): ReactNode {
    const params = { path: { workspace, id } };
    return (
      <ActionMenu
        of={name}
        actions={[
          mayChange && {
            label: t('Sync now', '立即同步'),
            run: () => client.POST('/api/v1/workspaces/{workspace}/knowledge/sources/{id}/sync', { params }),
          },
          isAdmin && {
            label: t('Remove', '移除'),
            warning: t(
              'Its copies leave the workspace, and stay in its history.',
              '副本会从工作区中移除，但仍保留在历史中。',
            ),
            run: () => client.DELETE('/api/v1/workspaces/{workspace}/knowledge/sources/{id}', { params }),
          },
        ]}
      />
    );
  }
  return (
    <Section
      title={title}
      about={t('Kept in step every hour, removals included.', '每小时同步一次，删除也会同步。')}
      actions={
        isAdmin && (
          <DialogButton label={t('Add a folder or wiki', '添加文件夹或知识库')} dialogSize="lg">
            {(close) => <NewSource workspace={workspace} close={close} />}
          </DialogButton>
        )
      }
    >
      <Rows
        label={title}
        list={{ items }}
        keyOf={({ id }) => id}
        empty={<Empty title={t('Nothing is kept in step', '还没有同步任何内容')} />}
        columns={[
          {
            title: t('Name', '名称'),
            width: '2fr',
            cell: ({ title: name, folder, documents }) => (
              <Named
                name={name}
                below={several(documents, 'document', '篇文档')}
                href={documents > 0 ? linkTo(workspace, 'files', folder) : undefined}
              />
            ),
          },
          { title: t('Synced', '同步时间'), cell: (source) => <Standing {...source} /> },
          { width: '28px', cell: menuOf },
        ]}
      />
      {items
        .filter(({ problem }) => problem)
        .map(({ id, title: name, problem }) => (
          <Notice key={id} tone="bad">
            <Stack gap={2}>
              <Text fw={500}>{name}</Text>
              {problem}
            </Stack>
          </Notice>
        ))}
    </Section>
  );
}
