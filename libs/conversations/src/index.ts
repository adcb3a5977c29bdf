import { Conversations1798200006000 } from './migrations/conversations.js';

export const conversationsMigrations = [Conversations1798200006000];

export { type Attention, attentionTo } from './attention.js';
export {
  type Conversation,
  conversationById,
  enterConversation,
  findConversation,
  type RoomKind,
} from './conversation.js';
export {
  addMessage,
  earlierMessages,
  findSentBefore,
  giveObserved,
  listMessages,
  MAX_MESSAGE_CHARACTERS,
  type Message,
  messagesOfTurn,
  refuseLongText,
} from './messages.js';
