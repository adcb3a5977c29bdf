import { CodedError } from '#libs/foundation';
import { moneyInWords } from '../money.js';

export type BudgetScope = 'company' | 'bot' | 'member' | 'turn';

/** SQL for the budgets that apply to the bot $2, the member $3 and the turn $4. A bot's or member's own stands before the company's rule. */
export const LIMITS = `
  select * from (values
    (1, 'company', current_tenant(), (select monthly from budget where subject_id = current_tenant())),
    (2, 'bot', $2::uuid, (select monthly from budget where subject_id = $2)),
    (3, 'member', $3::uuid, coalesce((select monthly from budget where subject_id = $3), (select per_member from budget where subject_id = current_tenant()))),
    (4, 'turn', $4::uuid, coalesce((select per_turn from budget where subject_id = $2), (select per_turn from budget where subject_id = current_tenant())))
  ) as limits (rank, scope, subject_id, budget) where subject_id is not null and budget is not null`;

/** Why a reservation was refused. Sums are decimal strings. */
export interface Shortfall {
  scope: BudgetScope | 'reflection' | 'chain' | 'goal';
  /** It would fit, but for what other work has reserved. */
  isCrowded: boolean;
  needed: string;
  currency: string | null;
}

const WHOSE = {
  company: "the company's budget for this month",
  bot: "this bot's budget for this month",
  member: 'your budget for this month',
  turn: 'the budget for one request',
  reflection: "this month's budget for reflection",
  chain: 'what bots may spend on one request among themselves',
  goal: "the goal's budget",
};
const WHOSE_ZH = {
  company: '公司本月的预算',
  bot: '这个机器人本月的预算',
  member: '你本月的预算',
  turn: '单次请求的预算',
  reflection: '本月的反思预算',
  chain: '机器人之间处理一个请求的预算',
  goal: '这个目标的预算',
};

/** It names no budget's size, as whoever is in the room reads it. */
export function shortfallInWords({ scope, isCrowded, needed, currency }: Shortfall, language: 'en' | 'zh'): string {
  const most = moneyInWords(needed, currency);
  if (language === 'zh')
    return isCrowded
      ? `${WHOSE_ZH[scope]}所剩不多，且已被其他进行中的工作预留，所以工作已暂停。请稍后让我继续，或请管理员提高预算。`
      : `${WHOSE_ZH[scope]}已不够下一步使用（最多可能花费 ${most}），所以工作已暂停。管理员提高预算后，让我继续即可。`;
  return isCrowded
    ? `I had to stop, as other work has reserved what is left of ${WHOSE[scope]}. Tell me to go on in a minute, or ask an admin to raise it.`
    : `I had to stop, as too little is left of ${WHOSE[scope]}: the next step could cost up to ${most}. When an admin has raised it, tell me to go on.`;
}

export class BudgetExceeded extends CodedError {
  static readonly code = 'budget_exceeded';

  constructor(readonly shortfall: Shortfall) {
    super(BudgetExceeded.code, shortfallInWords(shortfall, 'en'));
  }
}
