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

const stopCommand: ChatCommand = {
  name: 'stop',
  about: about('stop'),
  async run(call) {
    const turns = await openTurns(call);
    // Someone with a request of their own means that, and not a colleague's.
    const meant = turns.some(({ isOwn }) => isOwn) ? turns.filter(({ isOwn }) => isOwn) : turns;
    const ids = Array.from(Map.groupBy(meant, ({ conversationId }) => conversationId).values(), ([first]) => first?.id);
    const waiting = turns.filter(({ id, status }) => status === 'queued' && !ids.includes(id));
    // A turn that has stored its ending has done its work, and only has to be told of.
    const stopped = await call.tx.rows(
      `update turn set is_stopped = true where id = any($1) and ended_at is null and ending is null
       returning pg_notify('${CHANGES}', $2 || id)`,
      [ids, stopTopic('')],
    );
    const words = WORDS[call.language];
    return stopped.length > 0 ? words.stopped(waiting.length) : words.nothingToStop;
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
