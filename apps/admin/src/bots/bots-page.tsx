import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useBots } from '../api/pages';
import { several } from '../format';
import { t } from '../language';
import { TIERS } from '../names';
import { useRights } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { NewBot } from './new-bot';

export default function BotsPage(): ReactNode {
  const [, navigate] = useLocation();
  const mayCreate = useRights().can('create', 'Bot');
  const create = (
    <DialogButton label={t('New bot', '新建机器人')} dialogSize="lg">
      {() => <NewBot onDone={({ slug }) => navigate(`/bots/${slug}`)} />}
    </DialogButton>
  );
  return (
    <Page title={t('Bots', '机器人')} actions={mayCreate && create}>
      <Rows
        label={t('Bots', '机器人')}
        list={{ items: useBots() }}
        keyOf={({ id }) => id}
        empty={
          <Empty title={t('No bot yet', '还没有机器人')}>
            {mayCreate
              ? t(
                  'A bot is a colleague with a role, a model and a workspace.',
                  '机器人是一位有职责、模型和工作区的同事。',
                )
              : t('An admin can give you access to one.', '管理员可以为你开通。')}
          </Empty>
        }
        columns={[
          {
            title: t('Name', '名字'),
            width: '2.4fr',
            cell: ({ name, slug, role }) => <Named name={name} below={role} href={`/bots/${slug}`} />,
          },
          { title: t('Model', '模型'), width: '1.2fr', isWide: true, cell: ({ model }) => <Quiet>{model}</Quiet> },
          { title: t('Tier', '权限级别'), isWide: true, cell: ({ tier }) => <Quiet>{TIERS[tier].name}</Quiet> },
          {
            title: t('Open to', '开放范围'),
            width: '90px',
            cell: ({ members }) => (
              <Quiet>{members === 'all' ? t('Everyone', '所有人') : several(members.length, 'member', '人')}</Quiet>
            ),
          },
        ]}
      />
    </Page>
  );
}
