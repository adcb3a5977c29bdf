// How Feishu writes people, messages and what happens to them.
import { hash } from 'node:crypto';
import { App, type Happening, type Message, type Person, randomId } from './platform.js';

export const COMPANY = 'tk_company';

export const tokenOf = (app: App) => `token-${app.secret}`;
/** A person has another one in each app. */
export const openId = (app: App, { id }: Person | App) => `ou_${hash('md5', app.id + id)}`;
export const threadId = (root: Message) => root.id.replace('om_', 'omt_');
export const envelope = (app: App, event_type: string, event: object) => ({
  schema: '2.0',
  header: {
    event_id: randomId(''),
    event_type,
    create_time: String(Date.now()),
    token: tokenOf(app),
    app_id: app.id,
    tenant_key: COMPANY,
  },
  event,
});

export function eventOf(app: App, happening: Happening) {
  const as = (event_type: string, event: object) => envelope(app, event_type, event);
  if (happening.type === 'unknown') return as('drive.file.read_v1', { file_token: 'x' });
  if (happening.type === 'joined') return as('im.chat.member.bot.added_v1', { chat_id: happening.chat.id });
  if (happening.type === 'departure')
    return as('contact.user.deleted_v3', {
      object: { open_id: openId(app, happening.person), union_id: happening.person.id },
    });
  const { id, chat, author } = happening.message;
  if (happening.type === 'recall') return as('im.message.recalled_v1', { message_id: id, chat_id: chat.id });
  if (happening.type === 'thumb') {
    const { person, direction, isRemoved } = happening;
    return as(`im.message.reaction.${isRemoved ? 'deleted' : 'created'}_v1`, {
      message_id: id,
      reaction_type: { emoji_type: direction === 'up' ? 'THUMBSUP' : 'ThumbsDown' },
      action_time: String(Date.now()),
      ...(person.isBot
        ? { operator_type: 'app', app_id: person.id }
        : { operator_type: 'user', user_id: { open_id: openId(app, person), union_id: person.id } }),
    });
  }
  // Feishu has no event for an edit.
  if (happening.type === 'edit') return undefined;
  const { msg_type, body, mentions, sender, ...common } = itemOf(app, happening.message);
  return as('im.message.receive_v1', {
    sender: {
      sender_id: { open_id: openId(app, author), union_id: author.id },
      sender_type: sender.sender_type,
      tenant_key: sender.tenant_key,
    },
    message: {
      ...common,
      chat_type: chat.isDirect ? 'p2p' : 'group',
      message_type: msg_type,
      content: body.content,
      mentions: mentions.map((mention) => ({ ...mention, id: { open_id: mention.id } })),
    },
  });
}

export function itemOf(app: App, message: Message, idType: string | null = 'open_id') {
  const {
    id,
    chat,
    author,
    text,
    at,
    thread,
    quote,
    file,
    forward,
    mention = [],
    everyone,
    editedAt,
    isRecalled,
    request,
    raw,
  } = message;
  const mentions = mention.map((who, index) => ({
    key: `@_user_${index + 1}`,
    id: openId(app, who),
    name: who.name,
  }));
  const words = [...(everyone ? ['@_all'] : []), ...mentions.map(({ key }) => key), text].join(' ').trim();
  let [type, content]: [string, unknown] = forward
    ? ['merge_forward', 'Merged and Forwarded Message']
    : ['text', { text: words }];
  if (file && words)
    [type, content] = [
      'post',
      { title: '', content: [[{ tag: 'text', text: words }], [{ tag: 'img', image_key: file.id }]] },
    ];
  else if (file)
    [type, content] = file.isImage
      ? ['image', { image_key: file.id }]
      : ['file', { file_key: file.id, file_name: file.name }];
  const root = thread ?? (chat.messages.some((each) => each.thread === message) ? message : undefined);
  const parent = thread ?? quote;
  return {
    message_id: id,
    chat_id: chat.id,
    create_time: String(Math.floor(at)),
    ...(parent && { root_id: parent.id, parent_id: parent.id }),
    ...(root && { thread_id: threadId(root) }),
    ...(editedAt && { updated: true, update_time: String(editedAt) }),
    deleted: !!isRecalled,
    msg_type: request?.msg_type ?? type,
    body: { content: isRecalled ? 'This message was recalled' : (request?.content ?? JSON.stringify(content)) },
    sender:
      author instanceof App || author.isBot
        ? { id: author.id, sender_type: 'app', tenant_key: COMPANY }
        : {
            id: idType === 'union_id' ? author.id : openId(app, author),
            sender_type: 'user',
            tenant_key: author.isOutsider ? 'tk_other' : COMPANY,
          },
    mentions,
    ...raw,
  };
}
