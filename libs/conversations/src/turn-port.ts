import type { Pot } from '#libs/billing';
import type { Bot } from '#libs/bots';
import type { TenantTx } from '#libs/tenancy';
import type { Thumb } from './channels/port.js';
import type { Conversation } from './conversation.js';
import type { Language } from './language.js';
import type { RoomSettings } from './room-settings.js';

/** Why a turn runs, where no person has just asked for it. */
export interface Cause {
  kind: 'delegation' | 'result' | 'round' | 'schedule' | 'webhook' | 'goal';
  /** All the work that follows from one cause shares this, and stops together. */
  chainId: string;
  pots: Pot[];
  /** Neither its panel nor its answer is posted. */
  isMuted?: boolean | undefined;
}

/** How a turn was asked for, as that stood at its trigger. */
export interface Terms extends Pick<RoomSettings, 'maxMessages' | 'maxTokens'> {
  language: Language;
  /** False where the bot only overheard it. */
  isAddressed: boolean;
  /** The platform's id for the trigger. */
  replyTo?: string | undefined;
  /** Someone from outside the company may be reading along. */
  hasOutsiders?: boolean;
  /** Bots that answer the same message of a group share this, and speak one at a time. */
  floor?: string | undefined;
  cause?: Cause;
}

export interface Trigger {
  conversationId: string;
  requesterId: string;
  authorKey: string;
  length: number;
  terms: Terms;
  /** Its conversation, if that is on a platform, where a turn that has to wait says so. */
  shownIn?: Conversation | undefined;
}

/** What the inbox needs of turns, which live a floor above it. */
export abstract class TurnPort {
  /** Resolves with the id of the turn that will answer the trigger. */
  abstract turnFor(tx: TenantTx, bot: Bot, trigger: Trigger): Promise<string>;
  abstract isBusyForAnother(tx: TenantTx, conversationId: string, authorKey: string): Promise<boolean>;
  /** The tenant has as many open turns as it may. */
  abstract isFull(tx: TenantTx): Promise<boolean>;
  abstract isWaiting(tx: TenantTx, turnId: string): Promise<boolean>;
  abstract readonly rate: (tx: TenantTx, turnId: string, memberId: string, thumb: Thumb) => Promise<void>;
  /** A trigger now reads as `text`, which is empty where it was recalled. */
  abstract readonly retract: (tx: TenantTx, messageId: string, text: string) => Promise<void>;
  /** Called once the transaction has committed. */
  abstract wake(tenantId: string): void;
  /** A member is likely to write there soon. */
  abstract expect(tenantId: string, conversationId: string, memberId: string): void;
}
