import type { Language } from './language.js';

const en = {
  help: 'Shows this list',
  login: 'In a direct chat, gives you a link into the web console',
  link: 'In a direct chat, gives you a code that joins this chat identity to your account',
  onlyInDirectChat: (command: string) =>
    `Send ${command} in your own direct chat with me, where nobody else sees the answer.`,
  signInLink: (url: string) =>
    `[Open Workmate](${url})\n\nThis link signs you in. It works once, for 10 minutes. Pass it on to nobody.`,
  usePassword: (url: string) => `With your rights, a chat message is not proof enough. Sign in at ${url}`,
  linkCode: (code: string, url: string) =>
    `Your code is \`${code}\`. Within 10 minutes, enter it on [your account's page](${url}).\n\nTell it to nobody: whoever enters it gets your chats with me, and what I remember about you.`,
  alreadyLinked: 'This chat belongs to an account already.',
  secretNotKept: 'The answer held a secret, so it is left out of this record.',
  suspended: "This company's Workmate is suspended, so I cannot work. An admin can ask the operator.",
  helpIntro: 'Write to me as to a colleague. In a group, mention me. These commands need no model:',
  retired: 'I have been retired, and take no more work. An admin can bring me back.',
  notAllowed: 'You are not among the people who may use me here. An admin can add you.',
  unreadable: (type: string) =>
    `I cannot read this kind of message (${type}). I can read text, rich text, images, files, and quoted or forwarded messages.`,
  late: (command: string) =>
    `\`${command}\` reached me only after your next request, so I have not carried it out. Send it again if you still want it.`,
  tooLong: 'That message is too long for me: the limit is 100,000 characters. Send it as a file.',
  tooBusy: 'Too many requests of your company are waiting, so I have not taken this one. Send it again later.',
  refused: "I have an answer, but your company's content policy did not let it through. An admin can see why.",
  answerLost: 'I have an answer, but it could not be posted here. An admin can see why.',
  fileLost: (name: string) => `The file ${name} could not be sent here. An admin can see why.`,
  answerFile: 'answer.md',
  cardLost: 'I have a question for you, but it could not be posted here. An admin can see why.',
  unknownCard: 'I no longer know what this belongs to, so nothing was done.',
  notYours: 'This is for the person who asked, or for a maintainer of the bot. Nothing was changed.',
  offerSharing: (prefix: string) =>
    `This group is private, so what I remember from it stays in it. A maintainer of mine can write \`${prefix}share\` to let me use it in my other chats too.`,
  shared: 'This group is now shared: what I learn here from now on, I may use in my other chats too.',
  notShared: 'This group is not shared. If it is private, what I learn here from now on stays here.',
};

const zh: typeof en = {
  help: '显示本列表',
  login: '在私聊中获取网页控制台的登录链接',
  link: '在私聊中获取绑定码，把此聊天身份绑定到你的账号',
  onlyInDirectChat: (command) => `请在你与我的私聊中发送 ${command}，以免别人看到答复。`,
  signInLink: (url) => `[打开 Workmate](${url})\n\n此链接可直接登录，10 分钟内有效，仅可使用一次。请勿转发。`,
  usePassword: (url) => `你的权限较高，不能通过聊天消息登录。请前往 ${url} 登录。`,
  linkCode: (code, url) =>
    `你的绑定码是 \`${code}\`。请在 10 分钟内到[账号页面](${url})输入。\n\n请勿告诉他人：输入它的人将获得你与我的聊天记录，以及我关于你的记忆。`,
  alreadyLinked: '此聊天已属于一个账号。',
  secretNotKept: '答复中含有密钥，因此不在此记录中显示。',
  suspended: '本公司的 Workmate 已被暂停，我暂时无法工作。请管理员联系运营方。',
  helpIntro: '像对同事一样给我发消息即可，在群里请 @ 我。以下命令不调用模型：',
  retired: '我已停用，不再接受工作。管理员可以重新启用我。',
  notAllowed: '你不在此处可使用我的人员名单中，请联系管理员添加。',
  unreadable: (type) => `我读不了这类消息（${type}）。我能读文字、富文本、图片、文件，以及引用或转发的消息。`,
  late: (command) => `\`${command}\` 比你之后的请求到得还晚，所以我没有执行。如果仍然需要，请再发一次。`,
  tooLong: '这条消息太长了，上限是 10 万字。请以文件形式发送。',
  tooBusy: '你们公司等待中的请求太多，这一条我没有接下。请稍后再发。',
  refused: '我已有答复，但被公司的内容安全策略拦截了。管理员可以查看原因。',
  answerLost: '我已有答复，但未能发到这里。管理员可以查看原因。',
  fileLost: (name) => `文件 ${name} 未能发到这里。管理员可以查看原因。`,
  answerFile: '答复.md',
  cardLost: '我有问题要问你，但未能发到这里。管理员可以查看原因。',
  unknownCard: '我已找不到这张卡片对应的内容，因此没有执行任何操作。',
  notYours: '只有提出请求的人或机器人的维护者可以操作，刚才的操作没有生效。',
  offerSharing: (prefix) =>
    `这是私有群，我在这里记住的内容只在本群使用。我的维护者可以发送 \`${prefix}share\`，允许我在其他会话中也使用。`,
  shared: '本群已设为共享：从现在起，我在这里了解到的内容也可能用于其他会话。',
  notShared: '本群未共享。如果是私有群，从现在起我在这里了解到的内容只在本群使用。',
};

export const WORDS: Record<Language, typeof en> = { en, zh };

/** Workmate's own words are Markdown. This keeps someone else's, such as a file's name, from being read as that. */
export function literally(text: string): string {
  return text.replace(/\p{Cc}/gu, '?').replace(/[\\`*[\]<~|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

/** A block of code that nothing inside it can end. */
export function fenced(code: string, language = ''): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
