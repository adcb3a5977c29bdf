import type { ReactNode } from 'react';
import { client } from '../api/client';
import { usePages } from '../api/pages';
import type { ItemOf, Member } from '../api/types';
import { fullTime } from '../format';
import { t } from '../language';
import { ROLES } from '../names';
import { Empty } from '../ui/page';
import { Named, Rows } from '../ui/rows';

const WAYS: Record<string, string> = {
  password: t('a password', '密码'),
  link: t('a one-time link', '一次性链接'),
  invitation: t('an invitation', '邀请'),
  single_sign_on: t('single sign-on', '单点登录'),
  terminal: t('a link in a terminal', '终端链接'),
};

function wordsOf({ action, memberName: whom, data }: ItemOf<'/api/v1/audit-trail'>): string {
  const [role, way, commit] = [
    ROLES[data.role as Member['role']]?.name,
    WAYS[String(data.way)],
    String(data.to).slice(0, 7),
  ];
  switch (action) {
    case 'signed_in':
      return t(`Signed in with ${way}`, `通过${way}登录`);
    case 'member_invited':
      return t(`Invited ${whom} as ${role}`, `邀请 ${whom} 担任${role}`);
    case 'member_changed':
      return (
        t(`Made ${whom} ${role}`, `将 ${whom} 设为${role}`) +
        (data.readsDirectChats ? t(', who may read direct chats', '，可查看他人私聊') : '')
      );
    case 'member_removed':
      return t(`Removed ${whom}`, `移除了 ${whom}`);
    case 'chat_linked':
      return t(`Linked the chat identity ${whom}`, `绑定了聊天身份 ${whom}`);
    case 'direct_chat_read':
      return t(`Read ${whom}'s direct chat with ${data.bot}`, `查看了 ${whom} 与 ${data.bot} 的私聊`);
    case 'single_sign_on_changed':
      return data.issuer
        ? t(`Set single sign-on to ${data.issuer}`, `将单点登录设为 ${data.issuer}`)
        : t('Switched single sign-on off', '关闭了单点登录');
    case 'workspace_imported':
      return t(`Imported ${data.workspace} from ${data.url}`, `从 ${data.url} 导入了 ${data.workspace}`);
    case 'attachments_removed':
      return t(`Removed attachments older than ${data.olderThanDays} days`, `删除了 ${data.olderThanDays} 天前的附件`);
    case 'workspace_pushed':
      return t(`Pushed ${commit} to ${data.workspace}`, `向 ${data.workspace} 推送了 ${commit}`);
    case 'hosts_changed':
      return t(`Changed the hosts of ${data.bot}`, `修改了 ${data.bot} 可连接的主机`);
    case 'integration_added':
      return t(`Added the integration ${data.integration}`, `添加了集成 ${data.integration}`);
    case 'integration_changed':
      return t(`Changed the integration ${data.integration}`, `修改了集成 ${data.integration}`);
    case 'integration_removed':
      return t(`Removed the integration ${data.integration}`, `移除了集成 ${data.integration}`);
    case 'integration_granted':
      return t(`Granted ${data.integration} to ${data.bot}`, `将 ${data.integration} 授予 ${data.bot}`);
    case 'integration_revoked':
      return t(`Took ${data.integration} from ${data.bot}`, `收回了 ${data.bot} 的 ${data.integration}`);
    case 'secret_used':
      return t(`Used the secret of ${data.integration}`, `使用了 ${data.integration} 的密钥`);
  }
}

export function Trail({ isOwn = false }: { isOwn?: boolean }): ReactNode {
  const list = usePages(['trail', isOwn], (page) =>
    client.GET('/api/v1/audit-trail', { params: { query: { ...page, own: String(isOwn) } } }),
  );
  return (
    <Rows
      label={t('Audit trail', '审计记录')}
      list={list}
      keyOf={({ id }) => id}
      empty={<Empty title={t('Nothing is recorded yet', '还没有记录')} />}
      columns={[
        {
          title: t('What, who and when', '事件、操作人与时间'),
          cell: (act) => <Named name={wordsOf(act)} below={`${act.actorName} · ${fullTime(act.at)}`} />,
        },
      ]}
    />
  );
}
