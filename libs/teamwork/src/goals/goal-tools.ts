import { z } from 'zod';
import { Refusal } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { TenantDb, TenantTx } from '#libs/tenancy';
import type { TurnAtWork } from '#libs/turns';
import { addEntry, type Goal, selectEntries, selectGoals, setStatus } from './goal.js';

const MOST_IN_A_TURN = 3;

const sentence = z.string().trim().min(1).max(2000);
const Progress = z.object({
  summary: sentence,
  figure: z.string().trim().max(200).optional().describe('Where the measure stands now'),
});
const Question = z.object({ question: sentence });

/** For the turns of a goal's own conversation. */
export function goalTools(db: TenantDb, { tenantId, turn, mask }: TurnAtWork): AgentTool[] {
  const onGoal = (work: (tx: TenantTx, goal: Goal) => Promise<string>): Promise<string> =>
    db.run(tenantId, async (tx) => {
      const [goal] = await selectGoals(tx, `conversation_id = $1 and status <> 'closed' for no key update of o`, [
        turn.conversationId,
      ]);
      if (!goal) throw new Refusal('conflict', 'goal_closed', 'The goal has been closed.');
      return work(tx, goal);
    });
  const progress: AgentTool<typeof Progress> = {
    name: 'record_progress',
    description:
      "Adds to the goal's record, and tells its owner. Use it only when something has changed. This turn's commit is attached as evidence.",
    input: Progress,
    run: (input) =>
      onGoal(async (tx, goal) => {
        const { summary: text, figure = null } = mask.value(input);
        const newest = await selectEntries(
          tx,
          `goal_id = $1 and kind = 'progress' order by id desc limit ${MOST_IN_A_TURN}`,
          [goal.id],
        );
        if (newest[0]?.text === text && newest[0].figure === figure) return 'That is on the record already.';
        if (newest.filter(({ turnId }) => turnId === turn.id).length >= MOST_IN_A_TURN)
          throw new Refusal('too_large', 'too_many_entries', `A turn can add ${MOST_IN_A_TURN} entries.`);
        await addEntry(tx, goal, { kind: 'progress', text, figure, turnId: turn.id });
        return 'Recorded.';
      }),
  };
  const ask: AgentTool<typeof Question> = {
    name: 'ask_owner',
    description:
      "Puts a decision to the goal's owner, such as to close a goal that is met. There are no check-ins until they answer.",
    input: Question,
    run: ({ question }) =>
      onGoal(async (tx, goal) => {
        if (goal.status === 'asking')
          throw new Refusal(
            'conflict',
            'already_asking',
            'The owner has not answered your last question. End your turn.',
          );
        await setStatus(tx, goal, 'asking');
        await addEntry(tx, goal, { kind: 'question', text: mask.text(question), turnId: turn.id });
        return 'Asked. End your turn now. The answer will be on the record at your next check-in.';
      }),
  };
  return [progress, ask];
}
