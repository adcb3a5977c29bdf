import type { Asked, Changes, View } from './view.js';

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

const en = {
  status: {
    queued: 'Queued: I will start when the work ahead of this is done',
    running: 'Working',
    waiting: 'Waiting for an answer',
    done: 'Done',
    silent: 'Done',
    failed: 'Failed',
    cancelled: 'Stopped',
  } satisfies Record<View['status'], string>,
  duration: (minutes: number, seconds: number) => (minutes > 0 ? `${minutes} min ${seconds} s` : `${seconds} s`),
  toolCounts: (all: number, failed: number) => count(all, 'tool call') + (failed > 0 ? `, ${failed} failed` : ''),
  earlier: (number: number) => `… ${number} earlier`,
  more: (number: number) => `… ${number} more`,
  buttons: {
    stop: 'Stop',
    allow: 'Allow once',
    always: 'Always allow',
    approve: 'Approve',
    deny: 'Deny',
    pick: 'Submit',
    diff: 'Show diff',
    undo: 'Undo',
    save: 'Save to workspace',
    'save-always': 'Always save',
    'save-anyway': 'Save anyway',
    keep: 'Keep',
    'keep-anyway': 'Keep anyway',
    discard: 'Discard',
    forget: 'Take back',
  },
  cut: (characters: number, file: string) => `✂ Cut here: ${characters} more characters. All of it is in ${file}.`,
  covers: (pattern: string | null) =>
    `Always allow covers ${pattern ? `"${pattern}"` : 'exactly this'}, in this conversation.`,
  typed: {
    permission: 'Or reply "allow", "always" or "deny".',
    protected: 'Only a maintainer of the bot can decide.',
    choice: 'Only the person who asked can pick.',
  } satisfies Record<Asked['kind'], string>,
  settled: {
    allowed: (name: string) => `Allowed by ${name}`,
    always: (name: string) => `Always allowed here by ${name}`,
    denied: (name: string) => `Denied by ${name}`,
    picked: (name: string) => `Picked by ${name}`,
    expired: () => 'Expired: nobody answered in time, so it was denied',
    withdrawn: () => 'No longer needed',
  } satisfies Record<Exclude<Asked['status'], 'open'>, (name: string) => string>,
  pickOne: 'Pick one',
  option: (marker: string) => `Option ${marker}`,
  onBranch: (files: number) => `Changed ${count(files, 'file')} on this conversation's branch`,
  changes: {
    saved: (files: number) =>
      files > 0 ? `Changed ${count(files, 'file')} in the workspace` : 'Passed on to the maintainers',
    private: (files: number) => `Changed ${count(files, 'file')}, kept private in this conversation`,
    unfinished: (files: number) => `Unfinished changes to ${count(files, 'file')}, not saved`,
    conflict: (files: number) => `Changes to ${count(files, 'file')} conflict with later work, and are not saved`,
    undone: (files: number) => `Undid the changes to ${count(files, 'file')}`,
    discarded: (files: number) => `Discarded the changes to ${count(files, 'file')}`,
    continued: (files: number) => `The unfinished changes to ${count(files, 'file')} went on in a later request`,
  } satisfies Record<Changes['state'], (files: number) => string>,
  memory: {
    changed: 'Remembered',
    undone: (name: string) => `Taken back by ${name}`,
    scopes: { team: 'whole company', bot: 'all my chats', room: 'this room', person: 'your direct chats' },
  },
  binary: 'not text',
  by: (name: string) => `by ${name}`,
  savesTogether: 'Saving shares all private work of this conversation with everyone who uses the bot.',
  overtaken: (files: string) => `Someone else has changed ${files} since. Going ahead replaces their version.`,
  onlyFiles: 'Only files were put back. Whatever was done outside the workspace is not undone.',
};

const zh: typeof en = {
  status: {
    queued: '排队中：前面的工作完成后就开始',
    running: '处理中',
    waiting: '等待答复',
    done: '已完成',
    silent: '已完成',
    failed: '失败',
    cancelled: '已停止',
  },
  duration: (minutes, seconds) => (minutes > 0 ? `${minutes} 分 ${seconds} 秒` : `${seconds} 秒`),
  toolCounts: (all, failed) => `${all} 次工具调用${failed > 0 ? `，${failed} 次失败` : ''}`,
  earlier: (number) => `… 此前还有 ${number} 项`,
  more: (number) => `… 还有 ${number} 项`,
  buttons: {
    stop: '停止',
    allow: '允许一次',
    always: '始终允许',
    approve: '批准',
    deny: '拒绝',
    pick: '提交',
    diff: '查看改动',
    undo: '撤销',
    save: '保存到工作区',
    'save-always': '始终保存',
    'save-anyway': '仍然保存',
    keep: '保留',
    'keep-anyway': '仍然保留',
    discard: '丢弃',
    forget: '撤回',
  },
  cut: (characters, file) => `✂ 此处截断，还有 ${characters} 个字符。完整内容见 ${file}。`,
  covers: (pattern) => `“始终允许”仅在本对话中有效，范围是${pattern ? `“${pattern}”` : '与此完全相同的操作'}。`,
  typed: {
    permission: '也可以回复“允许”“始终允许”或“拒绝”。',
    protected: '只有机器人的维护者可以决定。',
    choice: '只有提问的人可以选择。',
  },
  settled: {
    allowed: (name) => `${name} 已允许`,
    always: (name) => `${name} 已在本对话中始终允许`,
    denied: (name) => `${name} 已拒绝`,
    picked: (name) => `${name} 已选择`,
    expired: () => '已过期：无人及时答复，按拒绝处理',
    withdrawn: () => '已不再需要',
  },
  pickOne: '请选择',
  option: (marker) => `选 ${marker}`,
  onBranch: (files) => `在本对话的分支上改动了 ${files} 个文件`,
  changes: {
    saved: (files) => (files > 0 ? `改动了工作区的 ${files} 个文件` : '已提交给维护者'),
    private: (files) => `改动了 ${files} 个文件，仅本对话可见`,
    unfinished: (files) => `${files} 个文件的改动未完成，尚未保存`,
    conflict: (files) => `${files} 个文件的改动与之后的工作冲突，尚未保存`,
    undone: (files) => `已撤销 ${files} 个文件的改动`,
    discarded: (files) => `已丢弃 ${files} 个文件的改动`,
    continued: (files) => `${files} 个文件未完成的改动已在之后的请求中继续`,
  },
  memory: {
    changed: '已记住',
    undone: (name) => `${name} 已撤回`,
    scopes: { team: '全公司', bot: '我的所有会话', room: '本群', person: '你的单聊' },
  },
  binary: '非文本',
  by: (name) => name,
  savesTogether: '保存后，本对话的全部私有改动对所有使用该机器人的人可见。',
  overtaken: (files) => `${files} 之后已被他人改动，继续会覆盖对方的版本。`,
  onlyFiles: '只恢复了文件。在工作区之外做过的事不会被撤销。',
};

export const WORDS = { en, zh };

export type Language = keyof typeof WORDS;

/** Each is a chat command, with its argument after the hyphen, so whatever can be pressed can be typed. */
export type Verb = keyof typeof en.buttons;
