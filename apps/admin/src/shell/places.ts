import {
  Bot,
  Brain,
  Building2,
  ChartColumn,
  Cpu,
  Database,
  FolderGit2,
  HardDrive,
  History,
  LayoutGrid,
  type LucideIcon,
  MailWarning,
  MessageSquare,
  Plug,
  ScrollText,
  Settings,
  Tags,
  Target,
  Users,
  Wallet,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { t } from '../language';
import type { Rights } from '../session/session';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  isFor?: (rights: Rights) => boolean;
}

export const WORK: Destination[] = [
  { href: '/', label: t('Overview', '概览'), icon: LayoutGrid },
  { href: '/chat', label: t('Chat', '聊天'), icon: MessageSquare },
  { href: '/conversations', label: t('Conversations', '会话记录'), icon: History },
  { href: '/bots', label: t('Bots', '机器人'), icon: Bot },
  { href: '/team', label: t('Team', '团队'), icon: Target },
  { href: '/workspaces', label: t('Workspaces', '工作区'), icon: FolderGit2 },
  { href: '/memory', label: t('Memory', '记忆'), icon: Brain },
];

export const COMPANY: Destination[] = [
  {
    href: '/members',
    label: t('Members', '成员'),
    icon: Users,
    isFor: ({ can }) => can('read', 'Member', { role: 'member' }),
  },
  { href: '/providers', label: t('Models', '模型'), icon: Cpu, isFor: ({ can }) => can('read', 'Provider') },
  { href: '/billing', label: t('Billing', '费用'), icon: Wallet, isFor: ({ can }) => can('read', 'Usage') },
  { href: '/storage', label: t('Storage', '存储空间'), icon: HardDrive, isFor: ({ can }) => can('read', 'Usage') },
  {
    href: '/integrations',
    label: t('Integrations', '集成'),
    icon: Plug,
    isFor: ({ can }) => can('read', 'Integration'),
  },
  {
    href: '/deliveries',
    label: t('Failed deliveries', '发送失败'),
    icon: MailWarning,
    isFor: ({ can }) => can('administer', 'Bot'),
  },
  {
    href: '/audit',
    label: t('Audit trail', '审计记录'),
    icon: ScrollText,
    isFor: ({ can }) => can('read', 'Trail', { memberId: null }),
  },
  { href: '/data', label: t('Data', '数据'), icon: Database, isFor: ({ can }) => can('read', 'SingleSignOn') },
  { href: '/settings', label: t('Settings', '设置'), icon: Settings, isFor: ({ can }) => can('read', 'SingleSignOn') },
];

export const OPERATORS_HOME = '/operator';

export const INSTALLATION: Destination[] = [
  { href: OPERATORS_HOME, label: t('Companies', '公司'), icon: Building2 },
  { href: '/plans', label: t('Plans and prices', '套餐与价格'), icon: Tags },
  { href: '/revenue', label: t('Revenue', '收入'), icon: ChartColumn },
];

export const OPERATORS_PAGES: Record<string, ComponentType> = {
  [OPERATORS_HOME]: lazy(() => import('../operator/operator-page')),
  '/plans': lazy(() => import('../operator/plans-page')),
  '/revenue': lazy(() => import('../operator/revenue-page')),
  '/revenue/invoices/:id': lazy(() => import('../operator/issued-page')),
};

/** Each page is a script of its own, which is loaded when someone first goes there. */
export const PAGES: Record<string, ComponentType> = {
  '/': lazy(() => import('../overview/overview-page')),
  '/setup/:step?': lazy(() => import('../setup/setup-page')),
  '/chat/:bot?': lazy(() => import('../chat/chat-page')),
  '/conversations': lazy(() => import('../conversations/conversations-page')),
  '/conversations/:id/:tab?': lazy(() => import('../conversations/conversation-page')),
  '/messages/:id': lazy(() => import('../conversations/message-page')),
  '/turns/:id': lazy(() => import('../conversations/turn-page')),
  '/replays/:id/:beside?': lazy(() => import('../replay/replay-page')),
  '/bots': lazy(() => import('../bots/bots-page')),
  '/bots/:bot/:tab?': lazy(() => import('../bots/bot-page')),
  '/team/:tab?': lazy(() => import('../team/team-page')),
  '/groups/:id': lazy(() => import('../team/group-page')),
  '/workspaces': lazy(() => import('../workspaces/workspaces-page')),
  '/workspaces/:workspace/:tab?/:commit?': lazy(() => import('../workspaces/workspace-page')),
  '/memory': lazy(() => import('../memory/memory-page')),
  '/members': lazy(() => import('../members/members-page')),
  '/members/import': lazy(() => import('../members/import-page')),
  '/providers': lazy(() => import('../providers/providers-page')),
  '/billing/:tab?': lazy(() => import('../billing/billing-page')),
  '/billing/invoices/:id': lazy(() => import('../billing/invoice-page')),
  '/storage': lazy(() => import('../workspaces/storage-page')),
  '/integrations': lazy(() => import('../integrations/integrations-page')),
  '/integrations/:integration': lazy(() => import('../integrations/integration-page')),
  '/deliveries': lazy(() => import('../company/deliveries-page')),
  '/audit': lazy(() => import('../company/audit-page')),
  '/data': lazy(() => import('../company/data-page')),
  '/settings': lazy(() => import('../company/settings-page')),
  '/account': lazy(() => import('../account/account-page')),
  '/terminal': lazy(() => import('../account/terminal-page')),
};
