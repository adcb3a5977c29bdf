import { Button } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api } from '../api/client';
import { Channels } from '../channels/channels';
import { Rooms } from '../channels/rooms';
import { t } from '../language';
import { BotMemory } from '../memory/bot-memory';
import { useRights } from '../session/session';
import { Guarded } from '../ui/guarded';
import { Page, Tabs } from '../ui/page';
import { BotSettings, BotSummary } from './bot-settings';
import { Revisions } from './revisions';

const Network = lazy(() => import('../network/network'));
const Connectors = lazy(() => import('./connectors'));
const Improvement = lazy(() => import('../reflection/improvement'));

export default function BotPage(): ReactNode {
  const { bot: slug = '', tab = '' } = useParams();
  const bot = api.useSuspenseQuery('get', '/api/v1/bots/{bot}', { params: { path: { bot: slug } } }).data;
  const { can, canOnBot } = useRights();
  const [mayUse, administers] = [canOnBot('use', bot), canOnBot('administer', bot)];
  const settings =
    canOnBot('update', bot) || can('read', 'Member', { role: 'member' }) ? (
      <BotSettings bot={bot} />
    ) : (
      <BotSummary bot={bot} />
    );
  const seesNetwork = canOnBot('update', bot) || can('read', 'Connection');
  const tabs = [
    { name: '', label: t('Settings', '设置'), content: settings },
    administers && { name: 'channels', label: t('Channels', '渠道'), content: <Channels bot={bot} /> },
    administers && { name: 'rooms', label: t('Groups', '群组'), content: <Rooms bot={bot} /> },
    seesNetwork && { name: 'network', label: t('Network', '网络'), content: <Network bot={bot} /> },
    mayUse && { name: 'memory', label: t('Memory', '记忆'), content: <BotMemory bot={bot} /> },
    canOnBot('update', bot) && {
      name: 'improvement',
      label: t('Improvement', '改进'),
      content: <Improvement bot={bot} />,
    },
    { name: 'agents', label: t('Own agents', '个人智能体'), content: <Connectors bot={bot} /> },
    { name: 'revisions', label: t('Revisions', '版本'), content: <Revisions bot={bot} /> },
  ].filter((each) => each !== false);
  const hrefOf = (name: string): string => `/bots/${slug}${name && `/${name}`}`;
  const actions = mayUse && (
    <>
      <Button component={Link} href={`/workspaces/${bot.workspace}`} variant="default">
        {t('Workspace', '工作区')}
      </Button>
      <Button component={Link} href={`/chat/${slug}`}>
        {t('Chat', '聊天')}
      </Button>
    </>
  );
  return (
    <Page title={bot.name} parent={{ href: '/bots', label: t('Bots', '机器人') }} actions={actions}>
      <Tabs places={tabs.map(({ name, label }) => ({ href: hrefOf(name), label }))} current={hrefOf(tab)} />
      <Guarded key={tab}>{tabs.find(({ name }) => name === tab)?.content ?? settings}</Guarded>
    </Page>
  );
}
