import type { Origin } from '#libs/conversations';

/** The address that opens a message on its platform, where its ids are enough to tell. Feishu's opens the message's chat. */
export function linkTo({ platform, app, room, chat, thread, id }: Origin): string | undefined {
  const isInThread = thread !== null && thread !== id;
  if (platform === 'slack') {
    const host = app.key.includes('slack-gov.com') ? 'slack-gov.com' : 'slack.com';
    const query = isInThread ? `?${new URLSearchParams({ thread_ts: thread, cid: chat }).toString()}` : '';
    return `https://${host}/archives/${encodeURIComponent(chat)}/p${id.replace(/\D/g, '')}${query}`;
  }
  if (platform === 'feishu') {
    const host = app.key.includes('larksuite.com') ? 'applink.larksuite.com' : 'applink.feishu.cn';
    return `https://${host}/client/chat/open?openChatId=${encodeURIComponent(chat)}`;
  }
  const server = room === 'direct' ? '@me' : app.ids.guilds;
  if (!server || server.includes(',')) return undefined;
  return `https://discord.com/channels/${server}/${isInThread ? thread : chat}/${id}`;
}
