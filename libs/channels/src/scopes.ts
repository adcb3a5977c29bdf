// What a platform's app has to be given. It imports no SDK, so that the set-up guides need not load one.

export const SLACK_SCOPES = {
  'channels:history': 'read public channels',
  'groups:history': 'read private channels',
  'im:history': 'read direct messages',
  'mpim:history': 'read group messages',
  'channels:read': 'find its public channels after a gap',
  'groups:read': 'find its private channels after a gap',
  'im:read': 'find its direct messages after a gap',
  'mpim:read': 'find its group messages after a gap',
  'chat:write': 'answer',
  'reactions:write': 'show that it has seen a message',
  'files:read': "read people's files",
  'files:write': 'send files',
  'users:read': 'tell colleagues from guests; until then it answers nobody new',
};

/** A channel is healthy without these. `reactions:read` brings thumbs. */
export const OPTIONAL_SLACK_SCOPES = ['reactions:read'];

export const SLACK_EVENTS = [
  'message.channels',
  'message.groups',
  'message.im',
  'message.mpim',
  'member_joined_channel',
  'reaction_added',
  'reaction_removed',
  'user_change',
  'app_uninstalled',
  'tokens_revoked',
];

/** Each with what it is for, and the wider scopes that include it. */
export const FEISHU_SCOPES: Record<string, [purpose: string, ...wider: string[]]> = {
  'im:message.group_msg': ['read what is said in groups without a mention'],
  'im:message.group_at_msg:readonly': ['hear mentions', 'im:message.group_at_msg', 'im:message.group_msg'],
  'im:message.p2p_msg:readonly': ['read direct chats', 'im:message.p2p_msg'],
  'im:message:readonly': ['read quoted messages, files and what it missed', 'im:message'],
  'im:message:send_as_bot': ['answer', 'im:message'],
  'im:message.reactions:write_only': ['show that it has seen a message', 'im:message'],
  'im:resource': ['send files'],
  'im:chat:read': ['find its groups', 'im:chat', 'im:chat:readonly'],
  'contact:user.basic_profile:readonly': ["know people's names"],
  'contact:contact.base:readonly': ['learn that someone has left the company', 'contact:contact:readonly_as_app'],
};

/** A channel is healthy without these. The first brings thumbs, and the others documents and who may read them. */
export const OPTIONAL_FEISHU_SCOPES = [
  'im:message.reactions:read',
  'docx:document:readonly',
  'wiki:wiki:readonly',
  'drive:drive:readonly',
  'sheets:spreadsheet:readonly',
  'bitable:app:readonly',
  'docs:permission.member:retrieve',
  'docs:permission.setting:read',
  'im:chat.members:read',
  'contact:user.department:readonly',
  'contact:department.organize:readonly',
  'contact:group:readonly',
];

export const FEISHU_EVENTS = [
  'im.message.receive_v1',
  'im.message.recalled_v1',
  'im.chat.member.bot.added_v1',
  'contact.user.deleted_v3',
  'im.message.reaction.created_v1',
  'im.message.reaction.deleted_v1',
  'card.action.trigger',
] as const;
