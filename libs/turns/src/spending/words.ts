import { type BudgetWarning, moneyInWords } from '#libs/billing';
import type { Language } from '#libs/conversations';

const en = {
  about: 'Shows what has been spent this month',
  heading: (month: string) => `**Spent in ${month}**`,
  company: 'The company',
  bot: 'This bot',
  member: 'You',
  spent: (who: string, spent: string) => `${who}: ${spent}`,
  spentOf: (who: string, spent: string, budget: string) => `${who}: ${spent} of ${budget}`,
  conversation: (spent: string) => `This conversation, since it began: ${spent}`,
  subject: (company: string) => `A Workmate budget at ${company} is running out`,
  warning: ({ scope, name, level, spent, budget, currency }: BudgetWarning) =>
    [
      `${scope === 'bot' ? 'The bot ' : ''}${name} has spent ${moneyInWords(spent, currency)} of this month's budget of ${moneyInWords(budget, currency)}.`,
      level === 'near' ? 'Work stops when it runs out.' : 'Work has been stopped, as the rest is too little for it.',
      'Budgets are raised in the console, under Billing.',
    ].join(' '),
};

const zh: typeof en = {
  about: '查看本月的花费',
  heading: (month) => `**${month} 的花费**`,
  company: '全公司',
  bot: '这个机器人',
  member: '你',
  spent: (who, spent) => `${who}：${spent}`,
  spentOf: (who, spent, budget) => `${who}：${spent}，预算 ${budget}`,
  conversation: (spent) => `本对话累计：${spent}`,
  subject: () => '预算即将用完',
  warning: ({ scope, name, level, spent, budget, currency }) =>
    [
      `${scope === 'bot' ? '机器人 ' : ''}${name} 本月已花费 ${moneyInWords(spent, currency)}，预算为 ${moneyInWords(budget, currency)}。`,
      level === 'near' ? '预算用完后工作将暂停。' : '余额不足，已有工作被暂停。',
      '可在控制台的“费用”中提高预算。',
    ].join(''),
};

export const WORDS: Record<Language, typeof en> = { en, zh };
