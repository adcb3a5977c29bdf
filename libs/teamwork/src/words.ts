import type { Language } from '#libs/conversations';
import type { Limit, TeamLimits } from './chains/limits.js';

const en = {
  about: {
    tasks: 'Shows what was handed to colleagues here, and its cost',
    schedules: 'Lists your schedules here',
    goals: 'Shows the goals that report here',
    timezone: 'Shows or sets your time zone',
  },
  reached: (limit: Limit, { delegations, hops, rounds, turns, money }: TeamLimits) =>
    `${
      {
        cycle: 'A task was not handed back to a bot that is waiting for it.',
        delegations: `A bot can hand out ${delegations} tasks in one turn, and one wanted more.`,
        hops: `Work can be handed on ${hops} times, and this has reached that.`,
        rounds: `The bots have had their ${rounds} rounds without a person.`,
        turns: `One request can lead to ${turns} turns, and this one has reached that.`,
        money: `The bots can spend ${money} among themselves on one request, and too little of that is left.`,
      }[limit]
    } A person can ask again to go on.`,
  obstacle: {
    suspended: "The company's Workmate is suspended.",
    bot_retired: 'The bot has been retired.',
    room_closed: 'The bot is no longer connected to that room, or is switched off there.',
    forbidden: 'The person may not use the bot there.',
  },
  chief: {
    create_colleague: (bot: string) => `${bot} wants to create a colleague in your name.`,
    change_colleague: (bot: string) => `${bot} wants to change a colleague in your name.`,
    retire_colleague: (bot: string) => `${bot} wants to retire a colleague in your name.`,
    form_group: (bot: string) => `${bot} wants to form a group in your name.`,
  },
  taskFailed: (why: string) => `The task failed. ${why}`,
  doneSilently: 'The task ended without a word.',
  takesResult: 'takes the result',
  status: {
    queued: 'queued',
    running: 'working',
    waiting: 'waits for a person',
    done: 'done',
    silent: 'done',
    failed: 'failed',
    cancelled: 'stopped',
  },
  together: (cost: string) => `Together: ${cost}`,
  noTasks: 'Nothing has been handed to a colleague here.',
  scheduled: (task: string, zone: string, times: string[]) =>
    [`Scheduled, by the clocks of ${zone}: ${task}`, '', ...times.map((time) => `- ${time}`)].join('\n'),
  schedulePaused: (task: string, why: string) =>
    `A schedule is paused: ${task}\n\n${why} Whoever made it can resume it with \`!schedules\`.`,
  keptFailing: (times: number, code: string) => `It failed ${times} times in a row (\`${code}\`).`,
  paused: 'paused',
  noSchedules: 'You have no schedules here. Ask me for one in your own words.',
  schedulesHint: (prefix: string) => `To change one, write ${prefix}schedules pause, resume or remove, and its number.`,
  timeZone: (zone: string, now: string) =>
    `Your time zone is ${zone}, where it is ${now}. Schedules keep the zone that they were made in.`,
  timeZoneHint: (prefix: string) => `Name your zone, as in ${prefix}timezone Asia/Bangkok or ${prefix}timezone UTC+7.`,
  goal: {
    heading: (bot: string, number: number, outcome: string) => `**${bot}, on goal ${number}: ${outcome}**`,
    entry: {
      progress: (text: string) => text,
      question: (text: string, number: number) =>
        `${text}\n\nI wait for the owner: \`!goals answer ${number} …\`, or \`!goals close ${number}\`.`,
      answer: (text: string) => text,
      stalled: () => 'Three check-ins have brought no progress, so I check in less often until one does.',
      out_of_budget: () =>
        'Too little is left of its budget, so I have stopped. The owner can raise it in the console.',
      paused: (why: string) => `It is paused. ${why}`,
      closed: (text: string) => text,
    } satisfies Record<string, (text: string, number: number) => string>,
    status: {
      active: 'under way',
      asking: 'waits for its owner',
      out_of_budget: 'out of budget',
      paused: 'paused',
      closed: 'closed',
    },
    due: (day: string) => `due ${day}`,
    none: 'No goal reports here. One can be set in the console, under Team.',
    hint: (prefix: string) => `Its owner can write ${prefix}goals answer NUMBER TEXT, or ${prefix}goals close NUMBER.`,
    onlyOwner: "Only the goal's owner can do that.",
    nothingAsked: 'The goal waits for no answer.',
    answered: 'Noted. I will go on from there.',
    closed: (number: number) => `Goal ${number} is closed.`,
  },
};

const zh: typeof en = {
  about: {
    tasks: '查看在这里交给同事的任务及其费用',
    schedules: '列出你在这里的定时任务',
    goals: '查看在这里汇报的目标',
    timezone: '查看或设置你的时区',
  },
  reached: (limit, { delegations, hops, rounds, turns, money }) =>
    `${
      {
        cycle: '任务不能交回给正在等待它的机器人。',
        delegations: `机器人一次最多分派 ${delegations} 个任务，已达上限。`,
        hops: `一项工作最多转交 ${hops} 次，已达上限。`,
        rounds: `机器人之间已在无人参与的情况下交流了 ${rounds} 轮。`,
        turns: `一个请求最多引出 ${turns} 个任务，已达上限。`,
        money: `机器人之间处理一个请求最多花费 ${money}，余额已不足。`,
      }[limit]
    }如需继续，请再提出一次。`,
  obstacle: {
    suspended: '公司的 Workmate 已被暂停。',
    bot_retired: '这个机器人已停用。',
    room_closed: '机器人已不再连接该会话，或在那里已被关闭。',
    forbidden: '这个人不能在那里使用该机器人。',
  },
  chief: {
    create_colleague: (bot) => `${bot} 想以你的名义创建一位同事。`,
    change_colleague: (bot) => `${bot} 想以你的名义修改一位同事。`,
    retire_colleague: (bot) => `${bot} 想以你的名义停用一位同事。`,
    form_group: (bot) => `${bot} 想以你的名义建一个群。`,
  },
  taskFailed: (why) => `任务失败。${why}`,
  doneSilently: '任务已结束，没有留言。',
  takesResult: '接收结果',
  status: {
    queued: '排队中',
    running: '进行中',
    waiting: '等待回复',
    done: '已完成',
    silent: '已完成',
    failed: '失败',
    cancelled: '已停止',
  },
  together: (cost) => `合计：${cost}`,
  noTasks: '这里还没有交给同事的任务。',
  scheduled: (task, zone, times) =>
    [`已安排（${zone} 时间）：${task}`, '', ...times.map((time) => `- ${time}`)].join('\n'),
  schedulePaused: (task, why) => `定时任务已暂停：${task}\n\n${why}创建者可用 \`!schedules\` 恢复。`,
  keptFailing: (times, code) => `它连续失败了 ${times} 次（\`${code}\`）。`,
  paused: '已暂停',
  noSchedules: '你在这里没有定时任务。直接告诉我就可以创建。',
  schedulesHint: (prefix) => `如需修改，请发送 ${prefix}schedules pause、resume 或 remove，后接编号。`,
  timeZone: (zone, now) => `你的时区是 ${zone}，现在是 ${now}。已有的定时任务仍使用创建时的时区。`,
  timeZoneHint: (prefix) => `请写出你的时区，如 ${prefix}timezone Asia/Shanghai 或 ${prefix}timezone UTC+8。`,
  goal: {
    heading: (bot, number, outcome) => `**${bot}，目标 ${number}：${outcome}**`,
    entry: {
      progress: (text) => text,
      question: (text, number) =>
        `${text}\n\n等待负责人回复：\`!goals answer ${number} …\`，或 \`!goals close ${number}\`。`,
      answer: (text) => text,
      stalled: () => '连续三次跟进都没有进展，在有进展之前我会降低跟进频率。',
      out_of_budget: () => '它的预算已不够用，我已停下。负责人可以在控制台提高预算。',
      paused: (why) => `已暂停。${why}`,
      closed: (text) => text,
    },
    status: { active: '进行中', asking: '等待负责人', out_of_budget: '预算不足', paused: '已暂停', closed: '已关闭' },
    due: (day) => `截止 ${day}`,
    none: '没有在这里汇报的目标。可以在控制台的“团队”中设定。',
    hint: (prefix) => `负责人可以发送 ${prefix}goals answer 编号 内容，或 ${prefix}goals close 编号。`,
    onlyOwner: '只有目标的负责人可以这样做。',
    nothingAsked: '这个目标没有在等待回答。',
    answered: '好的，我会据此继续。',
    closed: (number) => `目标 ${number} 已关闭。`,
  },
};

export const WORDS: Record<Language, typeof en> = { en, zh };

export const about = (command: keyof typeof en.about): Record<Language, string> => ({
  en: en.about[command],
  zh: zh.about[command],
});
