import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { t } from '../language';
import { Guarded } from '../ui/guarded';
import { Page, Tabs } from '../ui/page';
import { Goals } from './goals';
import { Groups } from './groups';
import { Hooks } from './hooks';
import { Schedules } from './schedules';
import { Tasks } from './tasks';

const TABS = [
  { name: '', label: t('Goals', '目标'), Content: Goals },
  { name: 'tasks', label: t('Tasks', '分派'), Content: Tasks },
  { name: 'groups', label: t('Groups', '群聊'), Content: Groups },
  { name: 'schedules', label: t('Schedules', '定时任务'), Content: Schedules },
  { name: 'hooks', label: t('Hooks', '回调'), Content: Hooks },
];

const hrefOf = (name: string): string => `/team${name && `/${name}`}`;

export default function TeamPage(): ReactNode {
  const { tab = '' } = useParams();
  const Content = TABS.find(({ name }) => name === tab)?.Content ?? Goals;
  return (
    <Page title={t('Team', '团队')}>
      <Tabs places={TABS.map(({ name, label }) => ({ href: hrefOf(name), label }))} current={hrefOf(tab)} />
      <Guarded key={tab}>
        <Content />
      </Guarded>
    </Page>
  );
}
