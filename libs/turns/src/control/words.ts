import type { Language } from '#libs/conversations';

const en = {
  wants: {
    command: (bot: string) => `${bot} wants to run this command.`,
    edit: (bot: string) => `${bot} wants to change files.`,
    read: (bot: string) => `${bot} wants to read outside the workspace.`,
    other: (bot: string) => `${bot} wants to use a tool.`,
  },
  proposes: (bot: string) => `${bot} wants to change files that shape it for everyone.`,
  whichOne: 'Which would you like?',
  ownersAlone: 'Only the owner of the machine that this would run on can answer it.',
  mayNotAnswer: {
    permission: 'Only the person who asked, or a maintainer of the bot, can answer this. It is still open.',
    protected:
      'These files change the bot for everyone, so only its maintainers and admins can decide. It is still open.',
    choice: 'Only the person who asked can pick. It is still open.',
  },
  expired: 'This request has expired, so your answer changed nothing.',
  withdrawn: 'This is no longer needed, so your answer changed nothing.',
  answered: (name: string) => `${name} has answered this already, so nothing changed.`,
  pickEach: 'Pick one option in each list first.',
  protectedConflict: (files: string) =>
    `It cannot be applied, as ${files} has been changed since. Deny it, and ask for the change again.`,
  notYourWork: 'Only the person who asked for this work can do that.',
  needsPullRequest:
    'This workspace follows a repository, so changes get into it by a pull request. Ask the bot for one.',
  othersWork: "The private work here is partly other people's, so nothing was discarded. Undo takes back your own.",
  isHeld: 'That work was never saved, so there is nothing to undo. Discard drops it.',
  mayNotUndo: 'Only the person who asked for this work, or a maintainer of the bot, can undo it.',
  busy: 'I am working in this conversation right now. Try again when I have finished.',
  alreadyDone: 'That has been dealt with already, so nothing changed.',
  noChanges: 'This turn has no changes to files.',
  undoConflict: (files: string) =>
    `I cannot undo this, because later work has changed the same parts of ${files}. Nothing was changed. Undo the later work first, or ask me to edit it back.`,
};

const zh: typeof en = {
  wants: {
    command: (bot) => `${bot} 想运行这条命令。`,
    edit: (bot) => `${bot} 想修改文件。`,
    read: (bot) => `${bot} 想读取工作区之外的内容。`,
    other: (bot) => `${bot} 想使用一个工具。`,
  },
  proposes: (bot) => `${bot} 想修改会影响所有使用者的文件。`,
  whichOne: '你想选哪一个？',
  ownersAlone: '只有这台电脑的主人才能答复。',
  mayNotAnswer: {
    permission: '只有提出请求的人或机器人的维护者可以答复，该请求仍在等待。',
    protected: '这些文件会影响所有人使用的机器人，只有维护者和管理员可以决定，该请求仍在等待。',
    choice: '只有提问的人可以选择，该问题仍在等待。',
  },
  expired: '该请求已过期，你的答复没有生效。',
  withdrawn: '该请求已不再需要，你的答复没有生效。',
  answered: (name) => `${name} 已经答复过了，本次操作没有生效。`,
  pickEach: '请先在每个列表中各选一项。',
  protectedConflict: (files) => `${files} 之后已被改动，无法应用。请拒绝后重新提出修改。`,
  notYourWork: '只有提出这项工作的人可以这样做。',
  needsPullRequest: '这个工作区跟随一个代码仓库，改动需要通过合并请求进入。请让机器人提交一个。',
  othersWork: '这里的私有改动有一部分是别人的，因此没有丢弃任何内容。可以用“撤销”收回你自己的改动。',
  isHeld: '这些改动从未保存，无需撤销。可以用“丢弃”去掉它们。',
  mayNotUndo: '只有提出这项工作的人或机器人的维护者可以撤销。',
  busy: '我正在这个对话中工作，请等我完成后再试。',
  alreadyDone: '这已经处理过了，本次操作没有生效。',
  noChanges: '这一轮没有改动文件。',
  undoConflict: (files) =>
    `无法撤销：之后的工作改动了 ${files} 的相同位置。没有做任何改动。请先撤销之后的工作，或让我帮你改回去。`,
};

/** Plain words, not Markdown: they stand on cards, in private notices and in the API's problems. */
export const WORDS: Record<Language, typeof en> = { en, zh };

const LISTED_FILES = 5;

export function listed(paths: string[]): string {
  return paths.slice(0, LISTED_FILES).join(', ') + (paths.length > LISTED_FILES ? ', …' : '');
}
