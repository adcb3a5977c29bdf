import { type ChatCommand, type CommandCall, literally } from '#libs/conversations';
import { shorten } from '#libs/foundation';
import { chooseSession, currentSession, startSession } from '#libs/sessions';
import { about, WORDS } from './words.js';

const LISTED_SESSIONS = 20;
const TITLE_CHARACTERS = 50;

function threadHint({ conversation, settings, language }: CommandCall): string[] {
  const isUnused =
    conversation.kind === 'group' && conversation.chat && !conversation.thread && settings.replyIn === 'thread';
  return isUnused ? [WORDS[language].perThread] : [];
}

export const newCommand: ChatCommand = {
  name: 'new',
  about: about('new'),
  async run(call) {
    const { tx, conversation, argument, language, prefix } = call;
    const words = WORDS[language];
    const number = await startSession(tx, conversation.id);
    return [words.started(number, prefix), ...threadHint(call), ...(argument ? [words.notPassedOn] : [])].join('\n');
  },
};

export const sessionsCommand: ChatCommand = {
  name: 'sessions',
  about: about('sessions'),
  async run(call) {
    const { tx, conversation, language, prefix } = call;
    const words = WORDS[language];
    const sessions = await tx.rows<{ number: number; turns: number; title: string | null }>(
      `select number, turns, (select left(text, 200) from message where turn_id = first and kind = 'trigger' order by position limit 1) as title
       from (
         select s.number, count(t.id)::int as turns, (array_agg(t.id order by t.position))[1] as first
         from session s left join turn t on t.conversation_id = s.conversation_id and t.session_id = s.id
         where s.conversation_id = $1 group by s.number order by s.number desc limit $2
       ) numbered order by number`,
      [conversation.id, LISTED_SESSIONS],
    );
    if (sessions.length === 0) return [words.noSessions, ...threadHint(call)].join('\n');
    const current = await currentSession(tx, conversation.id);
    const lines = sessions.map(({ number, turns, title }) => {
      const opening = title ? ` · ${literally(shorten(title.replace(/\s+/g, ' '), TITLE_CHARACTERS))}` : '';
      return `- ${words.session(number, turns, number === current.number)}${opening}`;
    });
    return [...lines, '', words.switchHint(prefix)].join('\n');
  },
};

export const switchCommand: ChatCommand = {
  name: 'switch',
  about: about('switch'),
  async run({ tx, conversation, argument, language, prefix }) {
    const words = WORDS[language];
    const number = Number(/^(?:#|session|会话)?\s*(\d{1,9})[.。]?$/i.exec(argument)?.[1]);
    if (Number.isNaN(number)) return words.whichSession(prefix);
    return (await chooseSession(tx, conversation.id, number))
      ? words.switched(number)
      : words.noSuchSession(number, prefix);
  },
};
