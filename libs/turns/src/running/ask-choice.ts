import { z } from 'zod';
import type { LogWriter } from '#libs/audit';
import { Refusal, shorten, storableJson } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import { CARD_LIMITS, type ChoiceGroup } from '#libs/turn-view';
import type { Turn } from '../turn.js';

const LONGEST_TEXT = 500;

const Input = z.object({
  question: z.string().trim().min(1).max(LONGEST_TEXT),
  options: z.array(z.string().trim().min(1).max(LONGEST_TEXT)).min(2).max(CARD_LIMITS.options),
});

export function numbered(title: string, labels: string[]): ChoiceGroup {
  return {
    title: shorten(title, LONGEST_TEXT),
    options: labels.map((label, index) => ({ marker: String(index + 1), label: shorten(label, LONGEST_TEXT) })),
  };
}

/** It answers at once, as agents give up on a tool within a minute. The choice is posted with the outcome, and the pick is a new trigger. */
export function askChoiceTool(turn: Turn, log: LogWriter): AgentTool<typeof Input> {
  return {
    name: 'ask_choice',
    description:
      'Asks the person to pick one of several options. It does not wait: end your turn, and their pick comes as their next message. Call it once for each question.',
    input: Input,
    run: ({ question, options }) =>
      log.write(async (tx) => {
        const group = log.mask.value(numbered(question, options));
        const others = (turn.choice ?? []).filter(({ title }) => title !== group.title);
        if (others.length >= CARD_LIMITS.selects)
          throw new Refusal(
            'too_large',
            'too_many_questions',
            `A turn can ask ${CARD_LIMITS.selects} questions. Ask the rest later.`,
          );
        await tx.rows('update turn set choice = $2 where id = $1', [turn.id, storableJson([...others, group])]);
        turn.choice = [...others, group];
        return 'Status: waiting. The question is posted after your answer, with its options numbered from 1, so do not repeat it. End your turn now. The pick comes as a new message, such as "Option 1".';
      }),
  };
}
