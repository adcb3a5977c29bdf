import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type ChatCommand, ChatCommands, type CommandCall, countUnread, literally } from '#libs/conversations';
import { CHANGES } from '#libs/foundation';
import { currentSession } from '#libs/sessions';
import { stopTopic, type TurnStatus } from '../turn.js';
import { newCommand, sessionsCommand, switchCommand } from './session-commands.js';
import { about, WORDS } from './words.js';

interface OpenTurn {
  id: string;
  status: TurnStatus;
  /** No other turn of its conversation is ahead of it. */
  isFirst: boolean;
}

/** Those of the conversation, and the caller's own in its threads: people ask in a group, and are answered in a thread. */
function openTurns({ tx, conversation, authorKey }: CommandCall): Promise<OpenTurn[]> {
  return tx.rows<OpenTurn>(
    `select id, status, "isFirst" from (
       select t.*, row_number() over (partition by conversation_id order by position) = 1 as "isFirst"
       from turn t join conversation c on c.id = conversation_id
       where ended_at is null and not is_stopped and $1 in (c.id, c.parent_id)
     ) t where conversation_id = $1 or author_key = $2`,
    [conversation.id, authorKey],
  );
}

const stopCommand: ChatCommand = {
  name: 'stop',
  about: about('stop'),
  async run(call) {
    const turns = await openTurns(call);
    const ids = turns.filter(({ isFirst }) => isFirst).map(({ id }) => id);
    // A turn that has stored its ending has done its work, and only has to be told of.
    const stopped = await call.tx.rows(
      `update turn set is_stopped = true where id = any($1) and ended_at is null and ending is null
       returning pg_notify('${CHANGES}', $2 || id)`,
      [ids, stopTopic('')],
    );
    const words = WORDS[call.language];
    return stopped.length > 0 ? words.stopped(turns.length - ids.length) : words.nothingToStop;
  },
};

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
  constructor(private readonly commands: ChatCommands) {}

  onModuleInit(): void {
    this.commands.register(newCommand, sessionsCommand, switchCommand, stopCommand, statusCommand);
  }
}
