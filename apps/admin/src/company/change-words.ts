import { t } from '../language';

type Data = Record<string, string | number | boolean>;

/** By route, or by chat command. `$` is what the change was about. */
const CHANGES: Record<string, string> = {
  'POST /operator/tenants': t('Created the company', '创建了公司'),
  'PATCH /operator/tenants/{id}': t('Changed the company', '修改了公司'),
  'POST /operator/tenants/{id}/invitation': t('Invited the owner again', '重新邀请了所有者'),
  'PUT /operator/tenants/{id}/plan': t('Changed the plan', '更改了套餐'),
  'POST /operator/tenants/{id}/credits': t('Granted a credit', '发放了抵扣金'),
  'PATCH /billing': t('Changed who invoices are made out to', '修改了账单抬头'),
  'PUT /budget': t("Set the company's budget", '设置了公司预算'),
  'PUT /bots/{bot}/budget': t('Set the budget of $', '设置了 $ 的预算'),
  'PUT /members/{id}/budget': t('Set the budget of $', '设置了 $ 的预算'),
  'POST /integrations/{integration}/check': t('Checked the integration $', '检查了集成 $'),
  'POST /storage/clearing': t('Made room on the disk', '清理了存储空间'),
  'PATCH /company': t("Changed the company's settings", '修改了公司设置'),
  'PATCH /company/retention': t('Changed how long data is kept', '修改了数据保留期限'),
  'POST /company/deletion': t('Asked for the company to be deleted', '申请删除公司'),
  'DELETE /company/deletion': t("Called off the company's deletion", '撤销了删除公司的申请'),
  'POST /me/sign-in-links': t('Made a sign-in link', '生成了登录链接'),
  'DELETE /me/memory/{id}': t('Dropped a memory about themselves', '删除了一条关于自己的记忆'),
  'POST /me/memory/{id}/erase': t('Erased a memory about themselves', '抹除了一条关于自己的记忆'),
  'POST /tokens': t('Made a token', '创建了令牌'),
  'DELETE /tokens/{id}': t('Revoked a token', '撤销了令牌'),
  'POST /members/{id}/invitation': t('Invited $ again', '重新邀请了 $'),
  'POST /members/{id}/erase': t('Erased what $ has said', '抹除了 $ 的发言'),
  'POST /providers': t('Added the provider $', '添加了模型提供方 $'),
  'PATCH /providers/{provider}': t('Changed the provider $', '修改了模型提供方 $'),
  'POST /providers/test': t('Tested a provider', '测试了模型提供方'),
  'POST /bots': t('Created the bot $', '创建了机器人 $'),
  'PATCH /bots/{bot}': t('Changed the bot $', '修改了机器人 $'),
  'POST /bots/{bot}/rollback': t('Rolled the bot $ back', '回滚了机器人 $'),
  'POST /bots/{bot}/memory': t('Added to the memory of $', '为 $ 添加了记忆'),
  'PATCH /bots/{bot}/memory/{id}': t('Changed a memory of $', '修改了 $ 的记忆'),
  'DELETE /bots/{bot}/memory/{id}': t('Dropped a memory of $', '删除了 $ 的记忆'),
  'POST /bots/{bot}/memory/{id}/revert': t('Reverted a memory of $', '还原了 $ 的记忆'),
  'POST /bots/{bot}/memory/{id}/erase': t('Erased a memory of $', '抹除了 $ 的记忆'),
  'POST /bots/{bot}/feishu-registrations': t('Began a Feishu app for $', '开始为 $ 创建飞书应用'),
  'POST /bots/{bot}/feishu-registrations/finish': t('Connected a Feishu app to $', '为 $ 连接了飞书应用'),
  'POST /bots/{bot}/channels': t('Connected a channel to $', '为 $ 连接了渠道'),
  'PATCH /bots/{bot}/channels/{id}': t('Changed a channel of $', '修改了 $ 的渠道'),
  'DELETE /bots/{bot}/channels/{id}': t('Removed a channel of $', '移除了 $ 的渠道'),
  'POST /bots/{bot}/channels/{id}/check': t('Checked a channel of $', '检查了 $ 的渠道'),
  'PATCH /bots/{bot}/rooms/{id}': t("Changed a group's settings for $", '修改了 $ 的群设置'),
  'PUT /bots/{bot}/rooms/{id}/sharing': t("Changed a group's sharing for $", '修改了 $ 的群共享设置'),
  share: t("Changed a group's sharing for $", '修改了 $ 的群共享设置'),
  'POST /bots/{bot}/deliveries/{id}/retry': t('Sent a failed delivery of $ again', '重发了 $ 发送失败的消息'),
  'POST /turns/{id}/undo': t("Undid a turn's changes", '撤销了一次任务的改动'),
  'POST /workspaces': t('Created the workspace $', '创建了工作区 $'),
  'PUT /workspaces/{workspace}/files/{path}': t('Saved a file in $', '在 $ 中保存了文件'),
  'DELETE /workspaces/{workspace}/files/{path}': t('Deleted a file in $', '删除了 $ 中的文件'),
  'POST /workspaces/{workspace}/holds/{id}/release': t('Released held work in $', '放行了 $ 中待处理的改动'),
  'DELETE /workspaces/{workspace}/holds/{id}': t('Discarded held work in $', '丢弃了 $ 中待处理的改动'),
};

/** A route that has no words here is shown as it is. */
export function changeWords(data: Data, whom: string | null): { words: string; details: string } {
  const way = String(data.route ?? data.command);
  const about = String(
    data.bot ?? data.provider ?? data.workspace ?? data.integration ?? data['to.slug'] ?? whom ?? '',
  );
  const fields = String(data.fields ?? '').split(', ');
  return {
    words: CHANGES[way]?.replace('$', () => about) ?? `${way} ${about}`,
    details: fields
      .filter((field) => !['', 'confirm', 'slug'].includes(field))
      .map((field) => (`to.${field}` in data ? `${field}: ${data[`to.${field}`]}` : field))
      .join(', '),
  };
}
