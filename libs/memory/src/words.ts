import type { Language } from '#libs/conversations';
import type { Scope } from './entry.js';

const en = {
  about: {
    memory: 'Shows what I remember here, and from where',
    remember: 'Remembers the words after it',
    forget: 'Drops an entry: give its number',
    revert: 'Takes back the last change to an entry',
    pin: 'Keeps an entry from being changed by me; with `off`, frees it',
    erase: 'Erases an entry for good, with the logs that hold it',
    share: 'Lets me use elsewhere what I learn in this group; with `off`, ends that',
  },
  scopes: {
    team: 'For the whole company',
    bot: 'For all my chats',
    room: 'For this room',
    person: 'For your direct chats',
  } satisfies Record<Scope, string>,
  empty: (prefix: string) =>
    `I remember nothing that applies here. Tell me something, or write \`${prefix}remember\` before it.`,
  hint: (prefix: string) => `\`${prefix}forget NUMBER\` drops an entry.`,
  pinned: 'pinned',
  addedBy: (name: string) => `added by ${name}`,
  remembered: (number: number) => `Remembered as #${number}.`,
  forgotten: (number: number, prefix: string) => `#${number} is dropped. \`${prefix}revert ${number}\` brings it back.`,
  reverted: (number: number) => `#${number} is as it was before its last change.`,
  nowPinned: (number: number, isPinned: boolean) => `#${number} is ${isPinned ? 'pinned' : 'no longer pinned'}.`,
  whichEntry: (example: string, prefix: string) =>
    `Give the number of an entry, as in ${example}. ${prefix}memory lists them.`,
  noSuchEntry: 'There is no such entry here.',
  noSuchChange: 'That entry has had no such change.',
  changedSince: 'That has been changed or taken back already, so nothing changed.',
  dropped: (number: number) => `#${number} has been dropped.`,
  noText: 'Say what to remember.',
  tooLong: (limit: number) => `An entry has at most ${limit} characters. Shorten it, or make two.`,
  full: (limit: number, excess: number) =>
    `That scope holds ${limit} characters, and this needs ${excess} more. Drop or shorten an entry first.`,
  secret: 'That looks like a password, a key or an identity number, and those are never remembered.',
  mayNot: {
    team: "Only an admin can change the whole company's memory.",
    bot: 'Only a maintainer of the bot can do that to what it remembers in all its chats.',
    room: "A room's memory is changed in that room, and erased only by a maintainer of the bot.",
    person: "A person's memory is changed in their direct chat.",
  } satisfies Record<Scope, string>,
  mayNotShare: 'Only a maintainer of the bot can decide whether a group is shared.',
  onlyGroups: 'Only a group can be shared.',
  onlyOff: (prefix: string) => `Nothing was done. Write ${prefix}share or ${prefix}share off.`,
  confirmErasing: (number: number, command: string) =>
    `Erasing #${number} cannot be undone. Its history and the messages that it came from go too, and so do the logs of every chat that has seen it since. To go ahead, write \`${command}\`.`,
  erasing: (number: number) =>
    `#${number} is erased, and its traces in Workmate are being removed. What stands in the chat itself stays.`,
};

const zh: typeof en = {
  about: {
    memory: '查看我在这里记住的内容及其出处',
    remember: '记住命令后面的内容',
    forget: '删除一条记忆：请给出编号',
    revert: '撤回对某条记忆的最近一次修改',
    pin: '固定一条记忆，使我不能改动；加 `off` 则取消',
    erase: '彻底抹除一条记忆及含有它的日志',
    share: '允许我把本群了解到的内容用于其他会话；加 `off` 则停止',
  },
  scopes: { team: '全公司', bot: '我的所有会话', room: '本群', person: '你的单聊' },
  empty: (prefix) => `这里还没有任何记忆。可以直接告诉我，或在内容前加上 \`${prefix}remember\`。`,
  hint: (prefix) => `\`${prefix}forget 编号\` 可删除一条。`,
  pinned: '已固定',
  addedBy: (name) => `由 ${name} 添加`,
  remembered: (number) => `已记住，编号 #${number}。`,
  forgotten: (number, prefix) => `已删除 #${number}。\`${prefix}revert ${number}\` 可恢复。`,
  reverted: (number) => `#${number} 已恢复到最近一次修改之前。`,
  nowPinned: (number, isPinned) => `#${number} ${isPinned ? '已固定' : '已取消固定'}。`,
  whichEntry: (example, prefix) => `请给出记忆的编号，例如 ${example}。${prefix}memory 可查看列表。`,
  noSuchEntry: '这里没有这条记忆。',
  noSuchChange: '这条记忆没有这次修改。',
  changedSince: '这些内容已被修改或撤回，因此没有任何变化。',
  dropped: (number) => `#${number} 已被删除。`,
  noText: '请写明要记住的内容。',
  tooLong: (limit) => `一条记忆最多 ${limit} 个字，请缩短或拆成两条。`,
  full: (limit, excess) => `该范围最多 ${limit} 个字，还差 ${excess} 个字的空间。请先删除或缩短一条。`,
  secret: '这看起来是密码、密钥或证件号码，这类内容不会被记住。',
  mayNot: {
    team: '只有管理员可以修改全公司的记忆。',
    bot: '这条记忆用于机器人的所有会话，只有维护者可以这样操作。',
    room: '群记忆只能在该群中修改，且只有机器人的维护者可以抹除。',
    person: '个人记忆只能在本人的单聊中修改。',
  },
  mayNotShare: '只有机器人的维护者可以决定是否共享本群。',
  onlyGroups: '只有群聊可以共享。',
  onlyOff: (prefix) => `没有执行任何操作。请写 ${prefix}share 或 ${prefix}share off。`,
  confirmErasing: (number, command) =>
    `抹除 #${number} 后无法恢复。它的历史、来源消息，以及此后见过它的各个会话的日志都会一并删除。确认请发送 \`${command}\`。`,
  erasing: (number) => `#${number} 已抹除，它在 Workmate 中的痕迹正在清除。聊天软件里的消息不受影响。`,
};

export const WORDS: Record<Language, typeof en> = { en, zh };
