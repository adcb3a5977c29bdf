import { Anchor, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { useWorkspaces } from '../api/pages';
import type { Workspace } from '../api/types';
import { t } from '../language';
import { Copyable } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Guarded } from '../ui/guarded';
import { Empty, Page, Tabs } from '../ui/page';
import { FileEditor } from './editor';
import { FileView } from './file';
import { Folder } from './folder';
import { CommitView, History } from './history';
import { Knowledge } from './knowledge';
import { Pending } from './pending';
import { WorkspaceSettings } from './settings';

const TABS = {
  files: t('Files', '文件'),
  knowledge: t('Knowledge', '知识'),
  history: t('History', '历史'),
  pending: t('Pending changes', '待处理的改动'),
  settings: t('Settings', '设置'),
};

function Cloning({ workspace: { gitUrl, mayChange } }: { workspace: Workspace }): ReactNode {
  return (
    <Stack>
      <Copyable label={t('Command', '命令')} value={`git clone ${gitUrl}`} />
      <Text>
        {t(
          'Git asks for a user name, which can be anything, and a password, which is ',
          'git 会询问用户名（任意填写）和密码，密码是',
        )}
        <Anchor component={Link} href="/account" underline="always">
          {t('one of your tokens.', '你的某个令牌。')}
        </Anchor>{' '}
        {mayChange
          ? t('You can push to main, up to 100 MB at a time.', '你可以推送到 main，每次不超过 100 MB。')
          : t('Only maintainers can push.', '只有维护者可以推送。')}
      </Text>
    </Stack>
  );
}

export default function WorkspacePage(): ReactNode {
  const { workspace: slug = '', tab = 'files', commit } = useParams();
  // The router's own hook would decode a name with "%20" in it twice.
  const path = new URLSearchParams(useSearch()).get('path') ?? '';
  const workspace = useWorkspaces().find((each) => each.slug === slug);
  const parent = { href: '/workspaces', label: t('Workspaces', '工作区') };
  if (!workspace)
    return (
      <Page title={slug} parent={parent}>
        <Empty title={t('There is no such workspace', '没有这个工作区')} />
      </Page>
    );

  const props = { workspace, path };
  const contents: Record<string, ReactNode> = {
    file: <FileView {...props} />,
    edit: <FileEditor {...props} />,
    history: commit ? <CommitView workspace={workspace} commit={commit} /> : <History {...props} />,
    pending: <Pending workspace={workspace} />,
    knowledge: <Knowledge workspace={workspace} />,
    settings: <WorkspaceSettings workspace={workspace} />,
  };
  return (
    <Page
      title={slug}
      parent={parent}
      actions={
        <DialogButton variant="default" label={t('Clone', '克隆')} dialogSize="lg">
          {() => <Cloning workspace={workspace} />}
        </DialogButton>
      }
    >
      <Tabs
        current={`/workspaces/${slug}/${Object.hasOwn(TABS, tab) ? tab : 'files'}`}
        places={Object.entries(TABS).map(([name, label]) => ({ href: `/workspaces/${slug}/${name}`, label }))}
      />
      <Guarded key={`${tab} ${commit} ${path}`}>
        {Object.hasOwn(contents, tab) ? contents[tab] : <Folder {...props} />}
      </Guarded>
    </Page>
  );
}
