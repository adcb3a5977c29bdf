import { findQuestion, type Question, selectQuestions, storePicks } from '#libs/approvals';
import type { ChatCommand, CommandCall } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import { pickMessage, readPicks, selectAction, typedMarkers } from '#libs/turn-view';
import { callerIn } from '../control/caller.js';
import { closeQuestion, takeUp } from '../control/questions.js';
import { WORDS as CONTROL_WORDS } from '../control/words.js';
import { about, WORDS } from './words.js';

/** A bare "2" may be about anything, unless it is said to the bot. */
const NAMES_AN_OPTION = /option|pick|选|方案/i;

async function openChoice(tx: TenantTx, conversationId: string, authorKey: string): Promise<Question | undefined> {
  const condition = `conversation_id = any(array(select id from conversation where id = $1 or home_id = $1)) and status = 'open' and kind = 'choice' and author_key = $2 order by id desc limit 1`;
  return (await selectQuestions(tx, condition, [conversationId, authorKey]))[0];
}

/** Not every platform reports all selects with the button, so what was picked before is kept. */
function pressedPicks({ id, groups, picks }: Question, pressed: Record<string, string>): (number | null)[] {
  return groups.map(({ options }, group) => {
    const place = options.findIndex((_, index) => String(index) === pressed[selectAction(id, group)]);
    return place >= 0 ? place : (picks[group] ?? null);
  });
}

async function pick(call: CommandCall): Promise<string | { request: string }> {
  const { tx, card, conversation, authorKey, argument, language, prefix } = call;
  const words = WORDS[language];
  const found = await (card ? findQuestion(tx, card.id) : openChoice(tx, conversation.id, authorKey));
  if (found?.kind !== 'choice') throw new Refusal('not_found', 'choice_not_found', words.nothingToPick);
  const caller = callerIn(call);
  const question = await takeUp(tx, found, caller);

  const picks = card ? pressedPicks(question, card.picks) : readPicks(argument, question.groups);
  if (!picks) {
    const example = [`${prefix}pick`, ...question.groups.map(({ options }) => options[0]?.marker)].join(' ');
    throw new Refusal('invalid', 'invalid_input', words.whichOption(example));
  }
  await storePicks(tx, question.id, picks);
  const isOnlySelected = card !== undefined && argument !== '';
  if (isOnlySelected) return '';
  if (picks.includes(null)) throw new Refusal('invalid', 'invalid_input', CONTROL_WORDS[language].pickEach);
  await closeQuestion(tx, question.id, 'picked', caller);
  // A turn that waits for it takes the pick itself.
  return question.expiresAt ? words.picked : { request: pickMessage({ ...question, picks }, question.language) };
}

export const pickCommand: ChatCommand = {
  name: 'pick',
  about: about('pick'),
  async hears({ tx, conversationId, authorKey, text, isAddressed }) {
    if (!typedMarkers(text) || !(isAddressed || NAMES_AN_OPTION.test(text))) return undefined;
    const choice = await openChoice(tx, conversationId, authorKey);
    return choice && readPicks(text, choice.groups) && text;
  },
  run: pick,
};
