import { accountOf, currentMonth, formatStored, moneyInWords, standingsIn } from '#libs/billing';
import { authorKeyOf, type ChatCommand } from '#libs/conversations';
import { Actor } from '#libs/identity';
import { WORDS } from './words.js';

/** What a room reads is only what it has cost itself. A person's and the company's sums are for a direct chat. */
export const usageCommand: ChatCommand = {
  name: 'usage',
  about: { en: WORDS.en.about, zh: WORDS.zh.about },
  async run({ tx, bot, conversation, member, authorKey, language }) {
    const words = WORDS[language];
    const [month, account, [here]] = await Promise.all([
      currentMonth(tx),
      accountOf(tx),
      tx.rows<{ cost: string }>(
        `select coalesce(sum(cost), 0) as cost from usage_entry where turn_id = any(array(
           select id from turn where conversation_id = any(array(select id from conversation where id = $1 or parent_id = $1))))`,
        [conversation.id],
      ),
    ]);
    const money = (decimal: string): string => moneyInWords(decimal, account?.currency ?? null);
    const inConversation = words.conversation(money(formatStored(here?.cost ?? '0')));
    if (conversation.kind !== 'direct' || authorKey !== authorKeyOf(member.id)) return inConversation;

    const seesAll = new Actor(tx.tenantId, member).can('read', 'Usage', {});
    const standings = await standingsIn(tx, month, [member.id, ...(seesAll ? [bot.id, tx.tenantId] : [])]);
    const lines = standings.map(({ scope, spent, limit }) =>
      limit ? words.spentOf(words[scope], money(spent), money(limit)) : words.spent(words[scope], money(spent)),
    );
    return [words.heading(month), '', ...lines.map((line) => `- ${line}`), '', inConversation].join('\n');
  },
};
