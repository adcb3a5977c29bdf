import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import type { Got, Workspace } from '../api/types';
import { several } from '../format';
import { t } from '../language';
import { Section } from '../ui/page';
import { Named, Rows } from '../ui/rows';
import { linkTo } from './links';
import { Sources } from './sources';

type Problem = Got<'/api/v1/workspaces/{workspace}/knowledge'>['problems'][number]['problem'];

const IN_CHINESE: Record<Problem, string> = {
  password_protected: '文件有密码保护。',
  scanned: '这是扫描件，只有图片，没有文字。',
  corrupt: '文件已损坏，或与扩展名不符。',
  too_large: '文件太大。',
  unsupported: '无法读取这种格式。',
  empty: '文件中没有文字。',
  no_toolbox: '读取它需要 Python 工具箱，而沙箱中没有。',
  index_full: '工作区的索引已被其他文档占满。',
  document_closed: '它没有共享给机器人的应用。',
  secret_in_file: '文件中含有公司的密钥或令牌。',
  unavailable: '暂时无法获取，稍后会重试。',
};

export function Knowledge({ workspace }: { workspace: Workspace }): ReactNode {
  const { isCurrent, readFiles, problems } = api.useSuspenseQuery(
    'get',
    '/api/v1/workspaces/{workspace}/knowledge',
    { params: { path: { workspace: workspace.slug } } },
    // A sync can bring files at any moment.
    { refetchInterval: ({ state }) => (state.data?.isCurrent ? 5000 : 1000) },
  ).data;
  const files = several(readFiles, 'file', '个文件');
  const more = isCurrent ? '' : t(' More are being read.', '其余文件正在读取。');
  return (
    <>
      <Section
        title={t('Documents', '文档')}
        about={t(`Bots can search ${files} in knowledge/.`, `机器人可以搜索 knowledge/ 中的 ${files}。`) + more}
        actions={
          <Button variant="default" component={Link} href={linkTo(workspace.slug, 'files', 'knowledge')}>
            {t('Open the folder', '打开文件夹')}
          </Button>
        }
      >
        <Rows
          label={t('Cannot be searched', '无法搜索')}
          list={{ items: problems }}
          keyOf={({ path, problem }) => path + problem}
          empty={null}
          columns={[
            {
              title: t('Cannot be searched', '无法搜索'),
              cell: ({ path, problem, message }) => <Named name={path} below={t(message, IN_CHINESE[problem])} />,
            },
          ]}
        />
      </Section>
      <Sources workspace={workspace} />
    </>
  );
}
