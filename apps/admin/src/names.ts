import type { Bot, Conversation, Entry, Member } from './api/types';
import { t } from './language';

export const ROLES: Record<Member['role'], { name: string; about: string }> = {
  owner: {
    name: t('Owner', '所有者'),
    about: t('Everything, including owners and single sign-on', '全部权限，包括管理所有者和单点登录'),
  },
  admin: { name: t('Admin', '管理员'), about: t('Bots, models, channels and members', '管理机器人、模型、渠道和成员') },
  maintainer: {
    name: t('Maintainer', '维护者'),
    about: t('Changes the bots that name them', '可修改指定给自己的机器人'),
  },
  billing: {
    name: t('Billing', '财务'),
    about: t('Uses bots, and sees usage and prices', '可使用机器人，查看用量和价格'),
  },
  auditor: { name: t('Auditor', '审计员'), about: t('Sees settings and the audit trail', '可查看设置和审计记录') },
  member: { name: t('Member', '成员'), about: t('Uses the bots that are open to them', '可使用向其开放的机器人') },
  guest: { name: t('Guest', '访客'), about: t('Uses only the bots that list them', '仅可使用名单中有自己的机器人') },
};

export const TIERS: Record<Bot['tier'], { name: string; about: string }> = {
  'read-only': {
    name: t('Read only', '只读'),
    about: t('Reads files. Changes nothing, and runs nothing.', '只读取文件，不做改动，也不运行命令。'),
  },
  manual: {
    name: t('Ask first', '先询问'),
    about: t('Asks before every edit and command.', '每次改动文件或运行命令前都先询问。'),
  },
  allowlist: {
    name: t('Safe commands', '安全命令'),
    about: t('Edits files and runs safe commands. Asks for the rest.', '可改文件、运行安全命令，其余先询问。'),
  },
  auto: {
    name: t('Automatic', '自动'),
    about: t('Asks for nothing inside its sandbox.', '沙箱内的操作一律不询问。'),
  },
};

export const SCOPES: Record<Entry['scope'], { name: string; about: string }> = {
  team: { name: t('Company', '全公司'), about: t('Known to every bot', '所有机器人都知道') },
  bot: { name: t('This bot', '本机器人'), about: t('Known to it in every room', '它在所有会话中都知道') },
  room: { name: t('This group', '本群'), about: t('Known only in this group', '仅在本群中使用') },
  person: { name: t('You', '你'), about: t('Known only in your direct chats', '仅在你的私聊中使用') },
};

export const ENCODINGS = [
  { value: 'utf-8', label: 'UTF-8' },
  { value: 'gb18030', label: t('GBK (Simplified Chinese)', 'GBK（简体中文）') },
  { value: 'big5', label: t('Big5 (Traditional Chinese)', 'Big5（繁体中文）') },
  { value: 'windows-1252', label: t('Windows-1252 (Western)', 'Windows-1252（西欧）') },
  { value: 'utf-16le', label: t('UTF-16 ("Unicode text")', 'UTF-16（“Unicode 文本”）') },
  { value: 'utf-16be', label: 'UTF-16 BE' },
];

const PLATFORMS: Record<string, string> = { slack: 'Slack', feishu: t('Feishu', '飞书'), discord: 'Discord' };

export const platformName = (platform: string): string => PLATFORMS[platform] ?? platform;

export const DIRECT_CHAT = t('Direct chat', '私聊');
export const UNNAMED_GROUP = t('Unnamed group', '未命名群');
export const STORED_SECRET = t('Stored. Type to replace it.', '已保存，输入即可替换');

/** Each member has one web chat with each bot, under this key. */
export const WEB_ROOM = 'workmate-web';

export function channelName({ platform, room }: Conversation): string {
  if (platform) return platformName(platform);
  return room === WEB_ROOM
    ? t('Web chat', '网页聊天')
    : [t('Terminal or API', '终端或 API'), room].filter(Boolean).join(' · ');
}

export function conversationName({ kind, name, memberName, parentId }: Conversation): string {
  const room = kind === 'group' ? (name ?? UNNAMED_GROUP) : [DIRECT_CHAT, memberName].filter(Boolean).join(' · ');
  return parentId ? `${room} · ${t('thread', '话题')}` : room;
}
