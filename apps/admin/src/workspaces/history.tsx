import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, client, SETTLED } from '../api/client';
import { usePages } from '../api/pages';
import type { Workspace } from '../api/types';
import { fullTime } from '../format';
import { t } from '../language';
import { Diff } from '../ui/diff';
import { Empty, Section } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Time } from '../ui/status';
import { type At, PathBar } from './path-bar';

export function History({ workspace, path }: At): ReactNode {
  const { slug } = workspace;
  const list = usePages(['commits', slug, path], (page) =>
    client.GET('/api/v1/workspaces/{workspace}/commits', {
      params: { path: { workspace: slug }, query: { ...page, path } },
    }),
  );
  return (
    <>
      {path && <PathBar workspace={workspace} path={path} />}
      <Rows
        label={t('History', '历史')}
        list={list}
        keyOf={({ id }) => id}
        empty={<Empty title={t('No change to this path', '此路径没有改动记录')} />}
        columns={[
          {
            title: t('Change', '改动'),
            cell: ({ id, subject, author, at }) => (
              <Named
                name={subject || id}
                below={
                  <>
                    {author} · <Time at={at} />
                  </>
                }
                href={`/workspaces/${slug}/history/${id}`}
              />
            ),
          },
          {
            title: t('Commit', '提交'),
            width: '70px',
            isWide: true,
            cell: ({ id }) => (
              <Quiet>
                <Text span ff="monospace">
                  {id.slice(0, 7)}
                </Text>
              </Quiet>
            ),
          },
        ]}
      />
    </>
  );
}

export function CommitView({ workspace: { slug }, commit }: { workspace: Workspace; commit: string }): ReactNode {
  const { subject, author, at, diff } = api.useSuspenseQuery(
    'get',
    '/api/v1/workspaces/{workspace}/commits/{commit}',
    { params: { path: { workspace: slug, commit } } },
    SETTLED,
  ).data;
  return (
    <Section title={subject || commit} about={`${author} · ${fullTime(at)} · ${commit.slice(0, 7)}`}>
      <Diff diff={diff} />
    </Section>
  );
}
