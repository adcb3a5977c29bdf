import type { Language, RoomSettings } from '#libs/conversations';

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

const en = {
  about: {
    new: 'Starts a new session. The old one is kept.',
    sessions: 'Lists the sessions here',
    switch: 'Goes back to a session: give its number',
    stop: 'Stops what I am working on',
    status: 'Shows what I am doing and how I listen here',
  },
  started: (number: number, prefix: string) =>
    `Session ${number} has started, with a clean slate.${number > 1 ? ` \`${prefix}sessions\` lists the earlier ones.` : ''}`,
  notPassedOn: 'I have not read the text after the command. Send it as a message of its own.',
  perThread: 'Here each mention starts a thread, and each thread has sessions of its own.',
  noSessions: 'There is no session here yet.',
  session: (number: number, turns: number, isCurrent: boolean) =>
    `**${number}**${isCurrent ? ' (current)' : ''} · ${count(turns, 'request')}`,
  switchHint: (prefix: string) => `\`${prefix}switch NUMBER\` goes back to one.`,
  switched: (number: number) => `Now in session ${number}.`,
  whichSession: (prefix: string) =>
    `Give the number of a session, as in \`${prefix}switch 1\`. \`${prefix}sessions\` lists them.`,
  noSuchSession: (number: number, prefix: string) =>
    `There is no session ${number} here. \`${prefix}sessions\` lists them.`,
  stopped: (waiting: number) => `Stopped.${waiting > 0 ? ` Next up: ${count(waiting, 'waiting request')}.` : ''}`,
  nothingToStop: 'I am not working on anything here.',
  model: (model: string) => `Model: ${model}`,
  inSession: (number: number) => `Session: ${number}`,
  working: (running: number, waiting: number) =>
    running + waiting === 0 ? 'Idle' : `Working on ${count(running, 'request')}, with ${waiting} waiting`,
  unread: (messages: number) => `Heard since my last turn: ${count(messages, 'message')}`,
  attention: {
    addressed: 'I answer mentions, replies to me, and follow-ups in my threads',
    'mention-only': 'I answer only mentions',
    keywords: 'I answer mentions, replies to me, and keywords',
    always: 'I read every message, and answer when I can help',
    off: 'I am switched off here',
  } satisfies Record<RoomSettings['attention'], string>,
};

const zh: typeof en = {
  about: {
    new: '开始新会话，旧会话会保留',
    sessions: '列出这里的会话',
    switch: '回到某个会话，请带上编号',
    stop: '停止我正在做的工作',
    status: '查看我的状态和在这里的响应方式',
  },
  started: (number, prefix) =>
    `已开始新会话 ${number}。${number > 1 ? `用 \`${prefix}sessions\` 可以查看之前的会话。` : ''}`,
  notPassedOn: '命令后面的文字我没有处理，请单独再发一次。',
  perThread: '在这里，每次 @ 我都会开启一个话题，每个话题有自己的会话。',
  noSessions: '这里还没有会话。',
  session: (number, turns, isCurrent) => `**${number}**${isCurrent ? '（当前）' : ''} · ${turns} 次请求`,
  switchHint: (prefix) => `用 \`${prefix}switch 编号\` 可以回到某个会话。`,
  switched: (number) => `已切换到会话 ${number}。`,
  whichSession: (prefix) => `请带上会话编号，例如 \`${prefix}switch 1\`。用 \`${prefix}sessions\` 可以查看。`,
  noSuchSession: (number, prefix) => `这里没有会话 ${number}。用 \`${prefix}sessions\` 可以查看。`,
  stopped: (waiting) => `已停止。${waiting > 0 ? `接下来处理排队中的 ${waiting} 个请求。` : ''}`,
  nothingToStop: '我在这里没有正在进行的工作。',
  model: (model) => `模型：${model}`,
  inSession: (number) => `会话：${number}`,
  working: (running, waiting) =>
    running + waiting === 0 ? '空闲' : `正在处理 ${running} 个请求，另有 ${waiting} 个在排队`,
  unread: (messages) => `上次回答之后听到 ${messages} 条消息`,
  attention: {
    addressed: '我会回应 @、对我的回复，以及我的话题里的追问',
    'mention-only': '我只回应 @',
    keywords: '我会回应 @、对我的回复和关键词',
    always: '我会读每条消息，能帮上忙时才回答',
    off: '我在这里已关闭',
  },
};

export const WORDS: Record<Language, typeof en> = { en, zh };

export function about(name: keyof typeof en.about): Record<Language, string> {
  return { en: en.about[name], zh: zh.about[name] };
}
