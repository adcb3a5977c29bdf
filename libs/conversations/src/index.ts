import { SideRooms1798900003000 } from './migrations/side-rooms.js';
import { Cards1798300001000 } from './migrations/cards.js';
import { Conversations1798200006000 } from './migrations/conversations.js';
import { Sharing1798400003000 } from './migrations/sharing.js';
import { ChannelTelemetry1798700000010 } from './migrations/telemetry.js';
import { WebChat1798500004000 } from './migrations/web-chat.js';

export const conversationsMigrations = [
  Conversations1798200006000,
  Cards1798300001000,
  Sharing1798400003000,
  WebChat1798500004000,
  ChannelTelemetry1798700000010,
  SideRooms1798900003000,
];

export {
  addAttachment,
  type Attachment,
  attachmentsOfConversation,
  attachmentsOfTurn,
  ATTACHMENT_COLUMNS,
  AttachmentStore,
  fileName,
  MAX_FILE_BYTES,
  updateAttachment,
} from './attachments.js';
export type { Mentions } from './attention.js';
export { countUnread, giveObserved, messagesOfTurn, takeBackObserved } from './buffer.js';
export { BuiltInChannel, type Upload } from './built-in-channel.js';
export { type Briefing, Briefings } from './channels/briefing.js';
export { ChannelInbox } from './channels/channel-inbox.js';
export { type Channel, healthOf, selectChannels } from './channels/channel.js';
export type * from './channels/documents.js';
export { OpenChannels } from './channels/open-channels.js';
export { Channels } from './channels/channels.js';
export {
  isPassing,
  patiently,
  PlatformError,
  type Trouble,
  unlessGone,
  unlessPassing,
} from './channels/platform-error.js';
export * from './channels/port.js';
export { type Citation, Citations } from './citations.js';
export { type ChatCommand, ChatCommands, type CommandCall, type PlainWords } from './commands.js';
export {
  builtInAddress,
  type Conversation,
  CONVERSATION_COLUMNS,
  conversationById,
  enterConversation,
  findConversation,
  threadAddress,
  isQuiet,
  keepsWorkPrivate,
  lockConversation,
  markTakenFiles,
  type RoomKind,
  roomOf,
  setQuiet,
  setSavesAlways,
  withThreads,
} from './conversation.js';
export { ConversationsModule, InboxModule } from './conversations.module.js';
export { Directory, type Listing, type Transcript, transcriptOf, type TranscriptRequest } from './directory.js';
export {
  eraseAllSaidBy,
  eraseCards,
  ERASED,
  eraseSaid,
  eraseSentFiles,
  eraseTraces,
  type Sighting,
  type Traces,
} from './erasing.js';
export { hasOutsiders, mayUse, type Receipt } from './inbox.js';
export type { Language } from './language.js';
export { passOnConversations } from './merging.js';
export {
  addMessage,
  MAX_MESSAGE_CHARACTERS,
  type Message,
  MESSAGE_COLUMNS,
  MessageKind,
  messagesOfTurns,
  wholeText,
} from './messages.js';
export { authorKeyOf, findNamedRoom, type RoomName } from './named-room.js';
export { hasCard, redrawCard, showCard } from './outbox/card.js';
export { countGivenUp, Deliveries, type DeliveryRecord } from './outbox/deliveries.js';
export { addDelivery } from './outbox/delivery.js';
export { Outbox } from './outbox/outbox.js';
export { mayRead, readableConversation } from './reading.js';
export { eraseTalkBefore, Retention } from './retention.js';
export { RoomSettings, SettingChanges } from './room-settings.js';
export { type GroupRoom, Rooms } from './rooms.js';
export { Privacy, setShared } from './sharing.js';
export { enterSideConversation, HEREABOUTS, inheritPrivacy, settingsIn, tell } from './side-rooms.js';
export { type Cause, type Terms, type Trigger, TurnPort } from './turn-port.js';
export { fenced, literally } from './words.js';
