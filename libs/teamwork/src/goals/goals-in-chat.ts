import { authorKeyOf, type ChatCommand, type CommandCall, literally } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import { inCents } from '../chains/tasks.js';
import { about, WORDS } from '../words.js';
import { type Goal, selectGoals } from './goal.js';
import { answerGoal, closeGoal, withStanding } from './goals.js';

/** The open ones that report to this room. In a direct chat, also the person's other ones with this bot. */
function goalsHere({ tx, conversation, bot, member, authorKey }: CommandCall): Promise<Goal[]> {
  const owner = conversation.kind === 'direct' && authorKey === authorKeyOf(member.id) ? member.id : null;
  return selectGoals(
    tx,
    `status <> 'closed' and exists (select from conversation where id = o.conversation_id and bot_id = $2 and (parent_id = $1 or o.member_id = $3)) order by number`,
    [conversation.parentId ?? conversation.id, bot.id, owner],
  );
}

function ownOne({ member, authorKey, language, prefix }: CommandCall, goal: Goal | undefined): Goal {
  const words = WORDS[language].goal;
  if (!goal) throw new Refusal('not_found', 'goal_not_found', words.hint(prefix));
  if (goal.memberId !== member.id || authorKey !== authorKeyOf(member.id))
    throw new Refusal('forbidden', 'forbidden', words.onlyOwner);
  return goal;
}

export const goalsCommand: ChatCommand = {
  name: 'goals',
  about: about('goals'),
  async run(call) {
    const { tx, asWritten, language, prefix } = call;
    const [words, goals] = [WORDS[language].goal, await goalsHere(call)];
    if (asWritten) {
      const [, verb = '', number, text = ''] =
        /^(\D+?)\s*#?(\d+)\s*([^]*)$/.exec(asWritten.replace(/[０-９]/g, (digit) => digit.normalize('NFKC'))) ?? [];
      const goal = ownOne(
        call,
        goals.find((each) => each.number === Number(number)),
      );
      if (/^(close|关闭)$/i.test(verb))
        return closeGoal(tx, goal, shorten(text, 2000)).then(() => words.closed(goal.number));
      if (!/^(answer|回答)$/i.test(verb) || !text) throw new Refusal('invalid', 'invalid_input', words.hint(prefix));
      const [locked = goal] = await selectGoals(tx, 'id = $1 for no key update of o', [goal.id]);
      return answerGoal(tx, locked, shorten(text, 4000)).then(() => words.answered);
    }
    const lines = (await withStanding(tx, goals)).map(({ number, charter, status, spent, progress, question }) =>
      [
        `- **${number}. ${literally(charter.outcome)}**`,
        words.status[status],
        words.due(charter.deadline),
        `${inCents(spent)} / ${charter.budget}`,
        literally(shorten(question ?? progress?.figure ?? progress?.text ?? '', 200)),
      ]
        .filter(Boolean)
        .join(' · '),
    );
    return lines.length > 0 ? [...lines, '', words.hint(prefix)].join('\n') : words.none;
  },
};
