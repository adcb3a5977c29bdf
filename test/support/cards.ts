import type { Chat, Message } from '../stand-ins/chat/platform.js';
import type { Office } from './office.js';
import { until } from './waiting.js';

export const buttonsOf = (card: Message) => card.controls?.buttons.map(({ label }) => label);

/** Resolves with the newest card that reads like this, once there is one. */
export function cardSaying(office: Office, text: RegExp, chat?: Chat) {
  return until(`a card like ${text}`, () => office.cards(chat).findLast((card) => text.test(card.text))).catch(() => {
    throw new Error(
      `No card like ${text} among:\n${office
        .cards(chat)
        .map((card) => card.text)
        .join('\n---\n')}`,
    );
  });
}

/** Resolves once this very card has come to read like this. */
export function untilSaying(card: Message, text: RegExp) {
  return until('an edit', () => text.test(card.text) && card).catch(() => {
    throw new Error(`The card never came to match ${text}:\n${card.text}`);
  });
}

/** Gives a colleague who has written in the chat the right to decide for the bot. */
export async function makeMaintainer({ company, bot }: Office, name: string) {
  const { id } = (await company.get('/members')).items.find((member) => member.name === name);
  await company.patch(`/members/${id}`, { role: 'maintainer' });
  await company.patch(`/bots/${bot}`, { maintainers: [id] });
}
