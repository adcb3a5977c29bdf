import type { RoomKind } from './conversation.js';
import type { RoomSettings } from './room-settings.js';

export type Attention = 'ignore' | 'observe' | 'trigger';

/** `self` is the bot itself, and `gone` someone who has left the company or was removed. */
export type Standing = 'colleague' | 'outsider' | 'gone' | 'bot' | 'self';

export interface Mentions {
  bot: boolean;
  others: boolean;
  everyone: boolean;
}

/** All that decides what becomes of a message. */
export interface Heard {
  room: RoomKind;
  standing: Standing;
  text: string;
  mentions: Mentions;
  isCommand: boolean;
  repliesToBot: boolean;
  /** It is in a thread where its author has asked the bot for something before. */
  followsUp: boolean;
}

type Rules = Pick<RoomSettings, 'attention' | 'keywords' | 'answerEveryone' | 'outsiders'>;

export function attentionTo(heard: Heard, rules: Rules): Attention {
  const { room, standing, mentions } = heard;
  if (standing === 'self' || standing === 'gone' || (standing === 'outsider' && !rules.outsiders)) return 'ignore';
  if (room === 'direct') return standing === 'bot' ? 'ignore' : 'trigger';
  if (rules.attention === 'off') return 'ignore';
  if (standing === 'bot') return 'observe';
  if (isAddressed(heard, rules)) return 'trigger';

  if (mentions.others || mentions.everyone) return 'observe';
  if (rules.attention === 'keywords' && rules.keywords.some((word) => holdsWord(heard.text, word))) return 'trigger';
  return rules.attention === 'always' ? 'trigger' : 'observe';
}

/** Whether the author meant the bot. Otherwise it only overheard, and may well stay silent. */
export function isAddressed({ room, mentions, isCommand, repliesToBot, followsUp }: Heard, rules: Rules): boolean {
  if (room === 'direct' || mentions.bot) return true;
  if (mentions.everyone) return rules.answerEveryone;
  return rules.attention !== 'mention-only' && !mentions.others && (isCommand || repliesToBot || followsUp);
}

/** "Order" is not in "border", but Chinese has no spaces between its words. */
function holdsWord(text: string, keyword: string): boolean {
  const plain = (words: string): string => words.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  const word = plain(keyword);
  const [before, after] = [/^\w/.test(word) ? '\\b' : '', /\w$/.test(word) ? '\\b' : ''];
  return new RegExp(before + RegExp.escape(word) + after).test(plain(text));
}
