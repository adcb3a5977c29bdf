import { z } from 'zod';
import type { Card } from '../card.js';
import { oneLine } from '../text.js';
import { type Language, WORDS } from '../words.js';
import { buttonsOf } from './buttons.js';

const LINES = 8;
const LINE_CHARACTERS = 180;

/** One thing that a turn did to memory. */
export const Remembered = z.object({
  number: z.int(),
  scope: z.enum(['team', 'bot', 'room', 'person']),
  text: z.string(),
  isLive: z.boolean().describe('False where it was dropped'),
});
export type Remembered = z.infer<typeof Remembered>;

/** The note under a reply. */
export function memoryCard(cardId: string, changes: Remembered[], language: Language, undoneBy?: string): Card {
  const words = WORDS[language].memory;
  const lines = changes
    .slice(0, LINES)
    .map(
      ({ number, scope, text, isLive }) =>
        `${isLive ? '+' : '−'} #${number} ${oneLine(text, LINE_CHARACTERS)} (${words.scopes[scope]})`,
    );
  return {
    title: undoneBy === undefined ? words.changed : words.undone(oneLine(undoneBy, 60)),
    tone: 'plain',
    sections: [{ lines }],
    selects: [],
    buttons: buttonsOf(cardId, undoneBy === undefined ? ['forget'] : [], language),
  };
}
