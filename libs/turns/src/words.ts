import { type Language, literally } from '#libs/conversations';

const en = {
  files: (names: string[], more: number) => names.join(', ') + (more > 0 ? ` and ${more} more` : ''),
  saved: (files: string) => `Saved to the workspace: ${files}`,
  held: {
    conflict: (files: string) =>
      `Kept aside and not saved, because it conflicts with what someone else changed meanwhile: ${files}`,
    stopped: (files: string) => `The unfinished work is kept aside and not saved: ${files}`,
    protected: (files: string) =>
      `Waiting for a maintainer's approval, because it would change the bot for everyone: ${files}`,
    private: (files: string) => `Kept private in this conversation, and not saved to the workspace: ${files}`,
  },
  onBranch: (files: string) => `Changed on this conversation's branch: ${files}`,
  unanswered: 'Nobody answered my request in time, so it was denied.',
  readOnly: 'This bot is read-only, so its changes to files were not saved.',
  cutAtLimit: "(The answer was cut off at the model's output limit.)",
  tooLargeToSend: (files: string) => `Too large to be sent here: ${files}`,
  notTaken: {
    too_large: (files: string) => `I could not take this, as the limit for a file is 50 MB: ${files}`,
    unavailable: (files: string) => `I could not download this: ${files}`,
    left_out: (files: string) => `I take 20 files at a time, and left out: ${files}`,
  },
  cannotSee: (files: string) => `I cannot see images, so I have not looked at: ${files}`,
  machineAway: (owner: string, minutes: number) =>
    `I work on the machine of ${owner}, which is offline. Your message waits for up to ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`,
  failure: (_code: string, message: string) => message,
};

const PROVIDER_TROUBLE = '模型服务暂时出错或无法连接，请稍后再试。';
const AGENT_TROUBLE = '智能体意外停止了，请再试一次。';
const SET_UP_TROUBLE = '机器人的运行环境无法启动，请联系运维人员。';

const FAILURES: Record<string, string> = {
  provider_key_rejected: '模型服务拒绝了 API 密钥，请管理员检查。',
  provider_out_of_credit: '模型服务的账户余额或额度不足，请管理员处理。',
  provider_rate_limited: '模型服务正在限流，请稍后再试。',
  provider_error: PROVIDER_TROUBLE,
  provider_unreachable: PROVIDER_TROUBLE,
  provider_stream_cut: '模型的回答中途断开了，请再试一次。',
  provider_redirected: '模型服务的地址发生了跳转，请管理员更正。',
  private_address: '模型服务的地址是内网地址，需要运维人员允许。',
  operator_model_unavailable: '运营方提供的模型暂时无法使用，需要运营方处理，公司不会因此产生费用。',
  model_unknown: '找不到这个机器人所用的模型，请管理员检查。',
  context_overflow: '对话内容超出了模型的上限。下一条消息会在新的会话中继续。',
  model_request_rejected: '模型服务拒绝了这次请求。下一条消息会在新的会话中继续。',
  agent_crashed: AGENT_TROUBLE,
  agent_error: AGENT_TROUBLE,
  agent_killed: '智能体被终止了，多半是内存不足。请把任务拆小一些再试。',
  agent_unresponsive: '智能体长时间没有响应，已被停止。请再试一次。',
  no_answer: '智能体结束了工作，但没有给出回答。请再试一次。',
  agent_missing: SET_UP_TROUBLE,
  runtime_unknown: SET_UP_TROUBLE,
  runtime_mismatch: SET_UP_TROUBLE,
  tier_unsupported: '这个运行时无法遵守机器人的权限档位，请维护者修改设置。',
  agent_unreachable: SET_UP_TROUBLE,
  agent_logged_out: '智能体尚未登录。请运行它的人先登录，再重新提问。',
  agent_garbage: '智能体输出的不是 ACP。请检查它的命令是否以 ACP 模式启动。',
  agent_version: '智能体与 Workmate 的 ACP 版本不一致，请更新较旧的一方。',
  connector_offline: '这个机器人所在的电脑一直不在线。请在那台电脑上运行 workmate connect 后再问一次。',
  connector_private: '这个机器人在别人的电脑上工作，只有电脑的主人才能使用它。',
  connector_gone: '这个机器人所用的电脑已断开，请在机器人设置中选择其他运行时。',
  sandbox_unavailable: SET_UP_TROUBLE,
  time_limit: '工作已达到时间上限而停止，请把任务拆小一些。',
  step_limit: '工作已达到步数上限而停止，请把任务拆小一些。',
  output_limit: '智能体的输出过多，已被停止。',
  storage_full: '公司的存储空间已满。管理员可以在控制台的“存储空间”中清理，或请运营方提高上限。',
  storage_limit:
    '这项工作产生的文件超出了公司的存储上限，已被停止，其中较大的文件没有保留。请换一个占用空间更少的做法，或请管理员清理存储空间。',
  work_too_large: '改动的文件超过 100 MB，未能保存。',
  work_rejected: '改动的文件被 git 拒绝，未能保存。',
  workspace_unavailable: '无法读取机器人的工作区，请联系运维人员。',
  outage: 'Workmate 的数据库或磁盘在工作途中出了故障。请再说一次；如果一直这样，请告诉运维人员。',
  interrupted: '工作多次被中断，因此没有再重新开始。需要的话请再说一次。',
};

const zh: typeof en = {
  files: (names, more) => names.join('、') + (more > 0 ? ` 等 ${names.length + more} 个文件` : ''),
  saved: (files) => `已保存到工作区：${files}`,
  held: {
    conflict: (files) => `与他人同时做的改动冲突，已暂存但未保存：${files}`,
    stopped: (files) => `未完成的工作已暂存但未保存：${files}`,
    protected: (files) => `以下改动会影响所有人使用的机器人，正在等待维护者批准：${files}`,
    private: (files) => `仅本对话可见，尚未保存到工作区：${files}`,
  },
  onBranch: (files) => `已在本对话的分支上改动：${files}`,
  unanswered: '我的请求无人及时答复，已按拒绝处理。',
  readOnly: '这个机器人是只读的，它对文件的改动没有保存。',
  cutAtLimit: '（回答达到模型的输出上限，已被截断。）',
  tooLargeToSend: (files) => `文件太大，无法发到这里：${files}`,
  notTaken: {
    too_large: (files) => `单个文件的上限是 50 MB，我没能接收：${files}`,
    unavailable: (files) => `我没能下载：${files}`,
    left_out: (files) => `我一次最多接收 20 个文件，没有接收：${files}`,
  },
  cannotSee: (files) => `我看不了图片，因此没有查看：${files}`,
  machineAway: (owner, minutes) => `我在 ${owner} 的电脑上工作，它目前不在线。你的消息最多会等待 ${minutes} 分钟。`,
  failure: (code) => `${FAILURES[code] ?? 'Workmate 出了问题，运维人员可以在日志中查看详情。'}（${code}）`,
};

export const WORDS: Record<Language, typeof en> = { en, zh };

const NAMED_FILES = 5;

export function named(paths: string[], language: Language): string {
  return WORDS[language].files(paths.slice(0, NAMED_FILES).map(literally), paths.length - NAMED_FILES);
}

const WORK_NOTES = Object.values(WORDS).flatMap(({ saved, onBranch, held }) =>
  [saved, onBranch, held.private, held.stopped, held.conflict].map((note) => note('')),
);

/** For a place that shows what has become of the files since, where such a note would soon be untrue. */
export function withoutWorkNotes(text: string): string {
  const lines = text.split('\n');
  const notesFrom = lines.lastIndexOf('') + 1;
  return lines
    .filter((line, index) => index < notesFrom || !WORK_NOTES.some((start) => line.startsWith(start)))
    .join('\n')
    .trim();
}
