import { Anchor, Group, Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import type { Workspace } from '../api/types';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { ActionButton } from '../ui/actions';
import { Form, given } from '../ui/form';
import { Card, Section } from '../ui/page';
import { Notice, Time } from '../ui/status';
import { ForgeTokenInput } from './repository-fields';

export function WorkspaceSettings({ workspace: { slug: workspace, mayChange } }: { workspace: Workspace }): ReactNode {
  const params = { path: { workspace } };
  const { setUp, upstream } = api.useSuspenseQuery(
    'get',
    '/api/v1/workspaces/{workspace}/settings',
    { params },
    { refetchInterval: ({ state }) => (state.data?.upstream?.isSyncing ? 1000 : false) },
  ).data;
  const form = useForm({ initialValues: { setUp: setUp ?? '', token: '' } });
  const submit = (values: typeof form.values): Promise<unknown> =>
    client.PATCH('/api/v1/workspaces/{workspace}/settings', {
      params,
      body: { setUp: values.setUp, token: given(values.token) },
    });
  return (
    <>
      {upstream && (
        <Section
          title={t('Repository', '代码仓库')}
          about={t(
            'Each conversation works on a branch of its own, and hands it in as a pull request.',
            '每个对话在自己的分支上工作，并以合并请求的方式提交。',
          )}
        >
          <Card>
            <Group justify="space-between">
              <div>
                <Anchor href={upstream.url} target="_blank" rel="noreferrer" style={{ overflowWrap: 'anywhere' }}>
                  {upstream.url}
                </Anchor>
                <Text c="dimmed">
                  {t(`Follows ${upstream.branch}`, `跟随 ${upstream.branch}`)} ·{' '}
                  {upstream.isSyncing ? t('Syncing', '同步中') : <Time at={upstream.syncedAt} />}
                </Text>
              </div>
              {mayChange && (
                <ActionButton
                  label={t('Sync now', '立即同步')}
                  run={() => client.POST('/api/v1/workspaces/{workspace}/upstream/sync', { params })}
                />
              )}
            </Group>
            {upstream.problem && <Notice tone="bad">{upstream.problem}</Notice>}
          </Card>
        </Section>
      )}
      <Card>
        <Form
          form={form}
          submit={submit}
          isReadOnly={!mayChange}
          done={t('Saved', '已保存')}
          fields={{ password: 'token', secret_in_file: 'setUp' }}
        >
          <Textarea
            label={t('Set-up command', '初始化命令')}
            description={t(
              'Runs before a conversation first works here, and again when a lockfile changes. Its result is cached.',
              '在对话首次工作之前运行，锁文件变化后会再次运行，结果会被缓存。',
            )}
            placeholder="npm ci"
            autosize
            maxRows={10}
            {...form.getInputProps('setUp')}
          />
          {upstream && (
            <ForgeTokenInput
              placeholder={upstream.hasToken ? STORED_SECRET : undefined}
              {...form.getInputProps('token')}
            />
          )}
        </Form>
      </Card>
    </>
  );
}
