import { isRequester } from '#libs/approvals';
import {
  addDelivery,
  type ChatCommand,
  type CommandCall,
  fenced,
  lockConversation,
  setSavesAlways,
  HEREABOUTS,
} from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import { type Hold, lockHold } from '#libs/workspaces';
import { callerAbout, callerIn } from '../control/caller.js';
import type { HeldWork } from '../control/held-work.js';
import type { TurnChanges } from '../control/turn-changes.js';
import { listed, WORDS as CONTROL_WORDS } from '../control/words.js';
import { updateHeldWork } from '../control/work.js';
import { findTurn, type Turn, TURN_COLUMNS, type TurnWork } from '../turn.js';
import { named } from '../words.js';
import { about, WORDS } from './words.js';

/** A longer one goes to a platform as a file. */
const DIFF_IN_A_MESSAGE = 3000;
const DIFF_IN_A_REPLY = 50_000;

type States = TurnWork['state'][];

const STANDING: States = ['saved', 'private', 'unfinished', 'conflict'];

/** A card's own turn, or else the newest here whose work is in one of these states. People ask in a group, and are answered in a thread. */
async function turnMeant(
  { tx, card, conversation, authorKey }: CommandCall,
  states: States,
  onlyOwn: boolean,
): Promise<Turn | undefined> {
  if (card) return findTurn(tx, card.turnId);
  const [turn] = await tx.rows<Turn>(
    `select ${TURN_COLUMNS} from turn
     where conversation_id = any(${HEREABOUTS})
       and (author_key = $2 or (conversation_id = $1 and not $4))
       and coalesce(work->>'state', case when outcome->>'commit' is not null then 'saved' end) = any($3)
     order by position desc limit 1`,
    [conversation.id, authorKey, states, onlyOwn],
  );
  return turn;
}

/** Locked. Held work is its requester's own. */
async function holdMeant(call: CommandCall, states: States): Promise<Hold | undefined> {
  const turn = await turnMeant(call, states, true);
  if (!turn) return undefined;
  const words = CONTROL_WORDS[call.language];
  if (!isRequester(callerIn(call), turn)) throw new Refusal('forbidden', 'forbidden', words.notYourWork);
  await lockConversation(call.tx, turn.conversationId);
  const hold =
    turn.work?.holdId && states.includes(turn.work.state) ? await lockHold(call.tx, turn.work.holdId) : undefined;
  if (!hold) throw new Refusal('conflict', 'hold_decided', words.alreadyDone);
  return hold;
}

/** "/undo the last two" must not quietly do something else. */
function modeOf<Mode extends string>(
  { argument, language, prefix }: CommandCall,
  name: string,
  modes: Mode[],
): Mode | undefined {
  const mode = modes.find((each) => each === argument.toLowerCase());
  if (mode || !argument) return mode;
  const forms = ['', ...modes].map((each) => `${prefix}${name} ${each}`.trim());
  throw new Refusal('invalid', 'invalid_input', WORDS[language].onlyTheseForms(forms));
}

export function workCommands(changes: TurnChanges, held: HeldWork): ChatCommand[] {
  async function release(call: CommandCall, hold: Hold, name: string, overwrite: boolean): Promise<void> {
    const landing = await held.release(call.tx, hold, await callerAbout(call, hold), overwrite);
    if ('commit' in landing) return;
    // This stays in spite of the refusal, and has the card offer to go ahead.
    await updateHeldWork(call.tx, hold, (work) => ({ ...work, overtaken: landing.conflicts.slice(0, 20) }));
    throw new Refusal(
      'conflict',
      'hold_conflicts',
      WORDS[call.language].overtaken(listed(landing.conflicts), `${call.prefix}${name} anyway`),
    );
  }

  const diff: ChatCommand = {
    name: 'diff',
    about: about('diff'),
    answersClicks: true,
    async run(call) {
      const { tx, conversation, language } = call;
      const turn = await turnMeant(call, STANDING, false);
      if (!turn) return WORDS[language].noChanges;
      const text = await changes.diff(tx, turn, await callerAbout(call, turn));
      if (!conversation.channelId || text.length <= DIFF_IN_A_MESSAGE)
        return fenced(shorten(text, DIFF_IN_A_REPLY), 'diff');
      await addDelivery(tx, conversation, { language }, { kind: 'text', text, fileName: 'changes.diff' });
      return WORDS[language].diffAsFile;
    },
  };

  const undo: ChatCommand = {
    name: 'undo',
    about: about('undo'),
    async run(call) {
      modeOf(call, 'undo', []);
      const turn = await turnMeant(call, STANDING, false);
      if (!turn) return WORDS[call.language].noChanges;
      const { files } = await changes.undo(call.tx, turn, await callerAbout(call, turn));
      return WORDS[call.language].undone(
        named(
          files.map(({ path }) => path),
          call.language,
        ),
      );
    },
  };

  const save: ChatCommand = {
    name: 'save',
    about: about('save'),
    async run(call) {
      const { tx, conversation, language, prefix } = call;
      const words = WORDS[language];
      const mode = modeOf(call, 'save', ['always', 'ask', 'anyway']);
      if (mode === 'ask') return setSavesAlways(tx, conversation.id, false).then(() => words.asksAgain);
      const draft = await holdMeant(call, ['private']);
      if (draft) await release(call, draft, 'save', mode === 'anyway');
      // In a group it speaks for others too, so it takes work of one's own there.
      if (mode !== 'always' || (!draft && conversation.kind === 'group'))
        return draft ? words.saved : words.nothingHeld;
      await setSavesAlways(tx, draft?.conversationId ?? conversation.id, true);
      return words.savesAlways(prefix);
    },
  };

  const keep: ChatCommand = {
    name: 'keep',
    about: about('keep'),
    async run(call) {
      const words = WORDS[call.language];
      const mode = modeOf(call, 'keep', ['anyway']);
      const hold = await holdMeant(call, ['unfinished', 'conflict']);
      if (!hold) return words.nothingHeld;
      await release(call, hold, 'keep', mode === 'anyway');
      return hold.isPrivate ? words.keptPrivately(call.prefix) : words.saved;
    },
  };

  const discard: ChatCommand = {
    name: 'discard',
    about: about('discard'),
    async run(call) {
      const isAll = modeOf(call, 'discard', ['all']) === 'all';
      const hold = await holdMeant(call, isAll ? ['private'] : ['unfinished', 'conflict']);
      if (!hold) return WORDS[call.language][isAll ? 'nothingHeld' : 'nothingUnfinished'];
      await held.discard(call.tx, hold, await callerAbout(call, hold));
      return WORDS[call.language].discarded(named(hold.paths, call.language));
    },
  };
  return [diff, undo, save, keep, discard];
}
