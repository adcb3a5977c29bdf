import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Bots } from '#libs/bots';
import {
  type ChatCommand,
  ChatCommands,
  type CommandCall,
  countUnread,
  literally,
  setQuiet,
} from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { currentSession } from '#libs/sessions';
import { Approvals } from '../control/approvals.js';
import { rateTurn } from '../control/feedback.js';
import { HeldWork } from '../control/held-work.js';
import { stopWithAllThatFollows } from '../control/stop.js';
import { TurnChanges } from '../control/turn-changes.js';
import { type TurnExtension, TurnExtensions } from '../extension.js';
import { usageCommand } from '../spending/usage-command.js';
import type { TurnStatus } from '../turn.js';
import { approvalCommands } from './approval-commands.js';
import { modelCommand } from './model-command.js';
import { pickCommand } from './pick-command.js';
import { newCommand, sessionsCommand, switchCommand } from './session-commands.js';
import { about, WORDS } from './words.js';
import { workCommands } from './work-commands.js';

interface OpenTurn {
  id: string;
  status: TurnStatus;
  conversationId: string;
  isOwn: boolean;
}

/** Those of the conversation, and the caller's own in its threads: people ask in a group, and are answered in a thread. */
function openTurns({ tx, conversation, authorKey }: CommandCall): Promise<OpenTurn[]> {
  return tx.rows<OpenTurn>(
    `select t.id, status, conversation_id as "conversationId", author_key = $2 as "isOwn"
     from turn t join conversation c on c.id = conversation_id
     where ended_at is null and not is_stopped and (c.id = $1 or (c.parent_id = $1 and author_key = $2)) order by position`,
    [conversation.id, authorKey],
  );
}

const stopCommand = (extensions: TurnExtension[]): ChatCommand => ({
  name: 'stop',
  about: about('stop'),
  async run(call) {
    const words = WORDS[call.language];
    if (call.card) {
      if (await stopWithAllThatFollows(call.tx, extensions, [call.card.turnId])) return words.stopped(0);
      throw new Refusal('conflict', 'turn_ended', words.hasEnded);
    }
    const turns = await openTurns(call);
    // Someone with a request of their own means that, and not a colleague's.
    const meant = turns.some(({ isOwn }) => isOwn) ? turns.filter(({ isOwn }) => isOwn) : turns;
    const ids = Array.from(
      Map.groupBy(meant, ({ conversationId }) => conversationId).values(),
      ([first]) => first?.id ?? '',
    );
    const waiting = turns.filter(({ id, status }) => status === 'queued' && !ids.includes(id));
    return (await stopWithAllThatFollows(call.tx, extensions, ids, call))
      ? words.stopped(waiting.length)
      : words.nothingToStop;
  },
});

const quietCommand: ChatCommand = {
  name: 'quiet',
  about: about('quiet'),
  async run({ tx, conversation, argument, language, prefix }) {
    const words = WORDS[language];
    const isOn = /^(|on|yes|true|开|开启|打开)$/i.test(argument);
    if (!isOn && !/^(off|no|false|关|关闭)$/i.test(argument))
      throw new Refusal('invalid', 'invalid_input', words.onlyTheseForms([`${prefix}quiet`, `${prefix}quiet off`]));
    await setQuiet(tx, conversation.id, isOn);
    return isOn ? words.quiet(prefix) : words.loud(prefix);
  },
};

/** For where a reply cannot be given a thumb. */
const rating = (name: 'good' | 'bad', direction: 'up' | 'down'): ChatCommand => ({
  name,
  about: about(name),
  async run({ tx, conversation, member, language }) {
    const sql = `select id from turn where conversation_id = $1 and status in ('done', 'failed') order by position desc limit 1`;
    const [turn] = await tx.rows<{ id: string }>(sql, [conversation.id]);
    if (turn) await rateTurn(tx, turn.id, member.id, { direction, isRemoved: false, at: new Date() });
    return WORDS[language][turn ? 'rated' : 'nothingToRate'];
  },
});

const statusCommand: ChatCommand = {
  name: 'status',
  about: about('status'),
  async run(call) {
    const { tx, bot, conversation, settings, language } = call;
    const words = WORDS[language];
    const turns = await openTurns(call);
    const waiting = turns.filter(({ status }) => status === 'queued').length;
    const lines = [
      words.working(turns.length - waiting, waiting),
      words.model(literally(bot.settings.model)),
      words.inSession((await currentSession(tx, conversation.id)).number),
      ...(conversation.kind === 'group'
        ? [words.attention[settings.attention], words.unread(await countUnread(tx, conversation.id))]
        : []),
    ];
    return [`**${literally(bot.settings.name)}**`, '', ...lines.map((line) => `- ${line}`)].join('\n');
  },
};

@Injectable()
export class TurnCommands implements OnModuleInit {
  constructor(
    private readonly commands: ChatCommands,
    private readonly approvals: Approvals,
    private readonly changes: TurnChanges,
    private readonly held: HeldWork,
    private readonly extensions: TurnExtensions,
    private readonly bots: Bots,
  ) {}

  onModuleInit(): void {
    this.commands.register(
      newCommand,
      sessionsCommand,
      switchCommand,
      stopCommand(this.extensions.all),
      statusCommand,
      quietCommand,
    );
    this.commands.register(...approvalCommands(this.approvals), pickCommand, ...workCommands(this.changes, this.held));
    this.commands.register(rating('good', 'up'), rating('bad', 'down'), usageCommand, modelCommand(this.bots));
  }
}
