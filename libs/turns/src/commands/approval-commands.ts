import { findQuestion, grantsOf, mayAnswer, type Question, revokeGrants, selectQuestions } from '#libs/approvals';
import {
  type ChatCommand,
  type CommandCall,
  HEREABOUTS,
  literally,
  type PlainWords,
  withThreads,
} from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import type { Approvals, Decision } from '../control/approvals.js';
import { callerAbout, callerIn } from '../control/caller.js';
import { about, WORDS } from './words.js';

/** The first of each pair can mean nothing else. The second counts only where it is said to the bot. */
const TYPED: Record<Decision, [RegExp, RegExp]> = {
  allow: [/^(allow( once| it)?|允许(一次)?)$/, /^(approved?|yes|y|ok|okay|go ahead|同意|批准|可以|是|好的?)$/],
  always: [/^(always allow|allow always|(始终|总是|一直)允许)$/, /^always$/],
  deny: [/^(deny|拒绝|不允许)$/, /^(reject|no|n|不同意|不行|不要|否)$/],
};
const ANSWER = /^(\D{1,20}?)\s*(?:#?(\d{1,9}))?[.!。]*$/;
const LISTED_CHARACTERS = 80;

const inBrief = ({ detail }: Question): string => shorten(detail.replace(/\s+/g, ' '), LISTED_CHARACTERS);

async function hearDecision(
  decision: Decision,
  { tx, conversationId, text, isAddressed }: PlainWords,
): Promise<string | undefined> {
  const [, word = '', number = ''] = ANSWER.exec(text.slice(0, 40).normalize('NFKC').trim().toLowerCase()) ?? [];
  const [plain, casual] = TYPED[decision];
  if (text.length > 40 || !(plain.test(word) || (isAddressed && casual.test(word)))) return undefined;
  const open = await selectQuestions(
    tx,
    `conversation_id = any(array(select id from conversation where id = $1 or home_id = $1)) and status = 'open' and kind = 'permission'`,
    [conversationId],
  );
  return open.length > 0 ? number : undefined;
}

/** A typed answer counts only where it is clear which request it means. */
async function meant(call: CommandCall, name: string): Promise<Question> {
  const { tx, card, conversation, authorKey, argument, sentAt, language, prefix } = call;
  const words = WORDS[language];
  const pressed = card && (await findQuestion(tx, card.id));
  if (pressed && pressed.kind !== 'choice') return pressed;
  if (card || !/^(#?\d{1,9})?$/.test(argument))
    throw new Refusal('invalid', 'invalid_input', words.onlyANumber(prefix + name));

  const here = `(conversation_id = $1 or (author_key = $2 and conversation_id = any(${HEREABOUTS})))`;
  const all = await selectQuestions(
    tx,
    `kind <> 'choice' and ${here} and created_at < $3 and (number = $4 or ($4 is null and status = 'open')) order by id`,
    [conversation.id, authorKey, sentAt, argument ? Number(argument.replace('#', '')) : null],
  );
  const kind = name === 'approve' ? 'protected' : 'permission';
  // Leave that comes too late for a command must not go to a change of protected files, nor the other way round.
  const fitting = argument || name === 'deny' ? all : all.filter((question) => question.kind === kind);
  const ofKind = fitting.filter((question) => question.kind === kind);
  const [first, ...others] = ofKind.length > 0 ? ofKind : fitting;
  if (!first) throw new Refusal('not_found', 'approval_not_found', words.nothingToAnswer);
  if (others.length > 0 && mayAnswer(callerIn(call), first))
    throw new Refusal(
      'conflict',
      'approval_unclear',
      words.whichApproval([first, ...others].map(({ number }) => `${prefix}${name} ${number}`)),
    );
  return first;
}

export function approvalCommands(approvals: Approvals): ChatCommand[] {
  const deciding = (name: string, decision: Decision): ChatCommand => ({
    name,
    hears: name === decision ? (words) => hearDecision(decision, words) : undefined,
    async run(call) {
      const question = await meant(call, name);
      await approvals.decide(call.tx, question, decision, await callerAbout(call, question));
      return WORDS[call.language].decided[question.kind === 'protected' && decision === 'always' ? 'allow' : decision];
    },
  });
  const allowed: ChatCommand = {
    name: 'allowed',
    about: about('allowed'),
    async run({ tx, conversation, argument, language, prefix }) {
      const words = WORDS[language];
      const here = await withThreads(tx, conversation.id);
      if (/^(clear|reset|none|清除|清空)$/i.test(argument))
        return revokeGrants(tx, here).then(() => words.grantsCleared);
      const grants = await grantsOf(tx, here);
      const lines = grants.map(
        (each) => `- ${literally(each.pattern ?? inBrief(each))} (${literally(each.deciderName ?? '')})`,
      );
      return grants.length > 0 ? [...lines, '', words.clearHint(prefix)].join('\n') : words.noGrants;
    },
  };
  return [
    { ...deciding('allow', 'allow'), about: about('allow') },
    deciding('approve', 'allow'),
    deciding('always', 'always'),
    { ...deciding('deny', 'deny'), about: about('deny') },
    allowed,
  ];
}
