import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { RootContent } from 'mdast';
import type { Person } from '#libs/identity';
import type { Card } from '#libs/turn-view';
import type { Mentions } from '../attention.js';
import type { RoomKind } from '../conversation.js';
import type { Language } from '../language.js';
import type { RoomSettings } from '../room-settings.js';
import type { Documents } from './documents.js';

// The one port between Workmate and a chat platform. Every call to the platform fails with a PlatformError.

/** The code of a message that is still there, but too old or too often changed to be changed again. */
export const CANNOT_EDIT = 'cannot_edit';

export interface Problem {
  code: string;
  /** What is wrong and how to mend it, in plain words. */
  message: string;
}

export interface Place {
  chat: string;
  /** The id of the message that the thread starts from. */
  thread: string | null;
}

export interface FileLink {
  name: string;
  size?: number | undefined;
  /** Whatever the adapter needs to download it. */
  source: string;
}

/** Someone else's message inside this one. */
export interface Enclosure {
  kind: 'quoted' | 'forwarded';
  author: string;
  text: string;
}

export interface Content {
  text: string;
  files?: FileLink[];
  enclosures?: Enclosure[];
  /** The type of a message that holds nothing that an agent could read. */
  unreadable?: string;
  /** Set where part of it takes further calls, which wait until a turn needs them. See {@link Adapter.complete}. */
  deferred?: string;
}

export interface ChatMessage extends Place {
  /** Unique within its chat. */
  id: string;
  /** The same for a message that the platform repeats under another id. */
  fingerprint?: string;
  room: RoomKind;
  sentAt: Date;
  author: {
    /** The platform's ids for them. The first is the one that every message has. */
    keys: string[];
    kind: 'person' | 'bot' | 'self';
    name?: string | undefined;
    company?: string | undefined;
  };
  content: Content;
  /** Its text without the mentions of this bot. */
  words: string;
  mentions: Mentions;
  /** The id of the message that it answers, or `true` where the platform says that it is the bot's. */
  repliesTo?: string | true | undefined;
}

/** Someone has pressed a button of a card, or picked from one of its selects. */
export interface Click {
  /** The same if the platform delivers it again, and another for each new press. */
  key: string;
  /** As in {@link ChatMessage.author}. */
  personKeys: string[];
  action: string;
  /** By each select's action. It holds the select that was used and, where the platform tells them, the card's others. */
  picks: Record<string, string>;
}

/** Someone has put a thumb on a message, or taken it off. */
export interface Thumb {
  /** Missing where the platform does not tell, and a message's id needs none. */
  chat?: string | undefined;
  id: string;
  personKeys: string[];
  direction: 'up' | 'down';
  isRemoved: boolean;
  at: Date;
}

export type ChatEvent =
  | { type: 'message'; message: ChatMessage }
  | { type: 'edit'; message: ChatMessage; at: Date }
  | { type: 'recall'; chat: string; id: string }
  | { type: 'click'; click: Click }
  | { type: 'thumb'; thumb: Thumb }
  /** The bot was added to a group. */
  | { type: 'joined'; chat: string }
  /** Someone has left the company. */
  | { type: 'departure'; keys: string[]; at: Date }
  /** The app's credentials may no longer hold. */
  | { type: 'revocation' };

/** Resolves once an event is stored. For a click it may resolve with plain words that only its person is to see. */
export type Take = (event: ChatEvent) => Promise<string | undefined>;

export interface Chat {
  chat: string;
  room: RoomKind;
  name?: string | undefined;
}

export interface WebhookRequest {
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** An answer, cut into the messages that carry it. It is stored between attempts. */
export interface Layout {
  form: string;
  parts: RootContent[][];
}

export interface Target extends Place {
  room: RoomKind;
  /** The message that is being answered. */
  replyTo: string | null;
}

export interface OutgoingFile {
  name: string;
  /** `image` asks for a picture that shows in the room. */
  form: 'image' | 'file';
}

/** One message to post. `key` is the same on every attempt at it. */
export type Posting = { key: string } & (
  { form: string; blocks: RootContent[] } | { file: OutgoingFile; upload: string } | { card: Card }
);

/** What people expect of a bot on a platform. */
export interface Manners {
  /** What commands are shown with. */
  prefix: string;
  /** Until someone has written enough to tell. */
  language: Language;
  replyIn: RoomSettings['replyIn'];
}

/** One bot's app on one platform. */
export interface Adapter {
  readonly manners: Manners;
  /**
   * `paceMs` is the pause between two posts in one chat, and `editPaceMs` that between any two of the app's edits.
   * A post that failed unclearly may still appear within `settleMs`.
   */
  readonly limits: { fileBytes: number; paceMs: number; editPaceMs: number; settleMs: number };
  readonly documents?: Documents;

  /** Throws a Refusal for a request that is forged, stale or malformed. Resolves with the body to respond with, if any. */
  takeWebhook(request: WebhookRequest, take: Take): Promise<object | undefined>;
  /**
   * Resolves once the socket is open; `closed` does when it has ended, gone mute, or `signal` has aborted.
   * An event is acknowledged only after `take` has resolved.
   */
  connect(take: Take, signal: AbortSignal): Promise<{ closed: Promise<void> }>;

  chats(signal: AbortSignal): Promise<Chat[]>;
  chatName(chat: string): Promise<string | undefined>;
  /** Whether a group is closed to some of the company's people. */
  isPrivate(chat: string): Promise<boolean>;
  /** What happened in a chat since then, oldest first. `threads` are those that have lately been active. */
  history(chat: Chat, threads: string[], since: Date, signal: AbortSignal): Promise<ChatEvent[]>;
  /** A thread's root and its newest replies, oldest first. */
  thread(chat: Chat, root: string, signal: AbortSignal): Promise<ChatMessage[]>;
  /** Where this fails, a newcomer's message waits in the history. */
  identify(message: ChatMessage): Promise<Person>;
  complete(content: Content, signal: AbortSignal): Promise<Content>;
  download(file: FileLink, signal: AbortSignal): Promise<Readable>;

  /** Shows that the message has been seen. */
  acknowledge(message: ChatMessage): Promise<void>;
  /** Undefined where only a file can carry the answer. */
  layOut(markdown: string): Promise<Layout | undefined>;
  /** The same parts in the next plainer form, if there is one. */
  simplify(layout: Layout): Promise<Layout | undefined>;
  /** Resolves with what a {@link Posting} names the file by. Nobody sees it yet, so this can be done again. */
  upload(file: OutgoingFile, bytes: Buffer): Promise<string>;
  /**
   * Resolves with the message's id, if the platform tells it. Where the platform would show the same key twice,
   * the request may leave only while `isStillWanted`.
   */
  post(target: Target, posting: Posting, isStillWanted?: () => boolean): Promise<string | undefined>;
  /** Replaces a card that was posted. Fails with {@link CANNOT_EDIT} where only a new message would do. */
  edit(place: Place, id: string, card: Card): Promise<void>;
  /** Settles whether an attempt at `since` or later arrived. `safe` means that posting again cannot double it. */
  trace(target: Target, posting: Posting, since: Date): Promise<{ id: string } | 'safe' | 'unknown'>;
}

/** Besides these, each platform has secrets of its own. */
export interface Credentials {
  platform: string;
  transport: 'webhook' | 'socket';
  apiUrl?: string | undefined;
}

/** Who the bot is on the platform. */
export interface App {
  /** No other app in the world has it. */
  key: string;
  name: string;
  /** For the adapter. */
  ids: Record<string, string>;
}

/** Where on its platform a message stands. */
export interface Origin extends Place {
  platform: string;
  app: App;
  room: RoomKind;
  id: string;
}

export abstract class Platforms {
  abstract readonly names: string[];
  abstract readonly linkTo: (origin: Origin) => string | undefined;
  /** Throws a Refusal that names what is missing or malformed. */
  abstract parse(credentials: object): Credentials;
  /** `problems` are those that leave the channel usable, such as a missing scope. */
  abstract check(credentials: Credentials): Promise<{ app: App; problems: Problem[] }>;
  abstract open(credentials: Credentials, app: App): Promise<Adapter>;
}
