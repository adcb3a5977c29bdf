import type { ItemOf, Member } from '../api/types';
import { t } from '../language';
import { ROLES } from '../names';
import { changeWords } from './change-words';

export type TrailEntry = ItemOf<'/api/v1/audit-trail'>;

const WAYS: Record<string, string> = {
  password: t('a password', '密码'),
  link: t('a one-time link', '一次性链接'),
  invitation: t('an invitation', '邀请'),
  single_sign_on: t('single sign-on', '单点登录'),
  terminal: t('a link in a terminal', '终端链接'),
};

const ANSWERS: Record<string, string> = {
  allowed: t('Allowed', '允许了'),
  always: t('Always allowed', '始终允许了'),
  denied: t('Denied', '拒绝了'),
};

export function actorOf({ actorId, actorName, data }: TrailEntry): string {
  return actorId === null && 'operator' in data ? t('The operator', '运营方') : actorName;
}

/** An action that has no words here is shown by its code and its data. */
export function wordsOf({ action, memberName: whom, data }: TrailEntry): { words: string; details?: string } {
  const [role, way, commit] = [
    ROLES[data.role as Member['role']]?.name,
    WAYS[String(data.way)],
    String(data.to).slice(0, 7),
  ];
  const say = (en: string, zh: string): { words: string } => ({ words: t(en, zh) });
  switch (action) {
    case 'signed_in':
      return say(`Signed in with ${way}`, `通过${way}登录`);
    case 'password_set':
      return say('Set a password', '设置了密码');
    case 'member_invited':
      return say(`Invited ${whom} as ${role}`, `邀请 ${whom} 担任${role}`);
    case 'member_changed':
      return data.readsDirectChats
        ? say(`Made ${whom} ${role}, who may read direct chats`, `将 ${whom} 设为${role}，可查看他人私聊`)
        : say(`Made ${whom} ${role}`, `将 ${whom} 设为${role}`);
    case 'member_renamed':
      return say(`Changed the name of ${whom}`, `修改了 ${whom} 的姓名`);
    case 'member_removed':
      return say(`Removed ${whom}`, `移除了 ${whom}`);
    case 'chat_linked':
      return say(`Linked the chat identity ${whom}`, `绑定了聊天身份 ${whom}`);
    case 'direct_chat_read':
      return say(`Read ${whom}'s direct chat with ${data.bot}`, `查看了 ${whom} 与 ${data.bot} 的私聊`);
    case 'transcript_read':
      return say(`Read a group's conversation with ${data.bot}`, `查看了 ${data.bot} 的群聊记录`);
    case 'approval_answered': {
      const answer = ANSWERS[String(data.status)];
      return data.kind === 'protected'
        ? say(`${answer} a change to protected files for ${whom}`, `${answer} ${whom} 对受保护文件的修改`)
        : say(`${answer} a bot's request in a turn of ${whom}`, `${answer}机器人在 ${whom} 的任务中的请求`);
    }
    case 'settings_changed':
      return changeWords(data, whom);
    case 'trail_exported':
      return say('Exported the audit trail', '导出了审计记录');
    case 'company_exported':
      return say('Exported the whole company, with all direct chats', '导出了公司的全部数据（含所有私聊）');
    case 'single_sign_on_changed':
      return data.issuer
        ? say(`Set single sign-on to ${data.issuer}`, `将单点登录设为 ${data.issuer}`)
        : say('Switched single sign-on off', '关闭了单点登录');
    case 'workspace_imported':
      return say(`Imported ${data.workspace} from ${data.url}`, `从 ${data.url} 导入了 ${data.workspace}`);
    case 'workspace_pushed':
      return say(`Pushed ${commit} to ${data.workspace}`, `向 ${data.workspace} 推送了 ${commit}`);
    case 'connector_paired':
      return say(`Connected their own agent to ${data.bot}`, `把自己的智能体连接到了 ${data.bot}`);
    case 'team_changed':
      return say(
        `Had ${data.chief} do ${data.act}: ${data.subject}`,
        `让 ${data.chief} 执行了 ${data.act}：${data.subject}`,
      );
    case 'attachments_removed':
      return say(
        `Removed attachments older than ${data.olderThanDays} days`,
        `删除了 ${data.olderThanDays} 天前的附件`,
      );
    case 'hosts_changed':
      return say(`Changed the hosts of ${data.bot}`, `修改了 ${data.bot} 可连接的主机`);
    case 'integration_added':
      return say(`Added the integration ${data.integration}`, `添加了集成 ${data.integration}`);
    case 'integration_changed':
      return say(`Changed the integration ${data.integration}`, `修改了集成 ${data.integration}`);
    case 'integration_removed':
      return say(`Removed the integration ${data.integration}`, `移除了集成 ${data.integration}`);
    case 'integration_granted':
      return say(`Granted ${data.integration} to ${data.bot}`, `将 ${data.integration} 授予 ${data.bot}`);
    case 'integration_revoked':
      return say(`Took ${data.integration} from ${data.bot}`, `收回了 ${data.bot} 的 ${data.integration}`);
    case 'secret_used':
      return say(
        `Used the secret of ${data.integration ?? data.workspace}`,
        `使用了 ${data.integration ?? data.workspace} 的密钥`,
      );
    default:
      return {
        words: action,
        details: Object.entries(data)
          .map(([name, value]) => `${name}: ${value}`)
          .join(', '),
      };
  }
}
