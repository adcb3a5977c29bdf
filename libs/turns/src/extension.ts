import { Injectable } from '@nestjs/common';
import type { Question } from '#libs/approvals';
import type { Shortfall } from '#libs/billing';
import type { Bot } from '#libs/bots';
import type { Conversation } from '#libs/conversations';
import type { AgentTool } from '#libs/gateway';
import type { Mask } from '#libs/masking';
import type { TenantTx } from '#libs/tenancy';
import type { Asking } from './control/questions.js';
import type { Turn } from './turn.js';

export interface TurnAtWork {
  tenantId: string;
  turn: Turn;
  bot: Bot;
  conversation: Conversation;
  mask: Mask;
}

export interface Equipment {
  /** The same for all turns of a conversation and revision, as a warm agent has listed them once. */
  tools: AgentTool[];
  /** Told with the request. */
  notes: string[];
}

export interface TurnEnd {
  /** What the agent has said to the room, if anything. */
  reply: string | undefined;
  shortfall: Shortfall | undefined;
}

/** How a library above this one takes part in turns. A replay goes past all of it. */
export interface TurnExtension {
  /** `ask` resolves with nothing if the turn is ending. */
  equip?(at: TurnAtWork, ask: (asking: Asking) => Promise<Question | 'granted' | undefined>): Promise<Equipment>;
  /** In the outcome's transaction, which holds the turn's lock, and so must wait for no conversation's. */
  ended?(tx: TenantTx, at: TurnAtWork, end: TurnEnd): Promise<void>;
  /** Once that is committed. */
  afterwards?(at: TurnAtWork): void;
  /** The turns that are to stop with these. `from` is set where someone has typed it. Resolves with nothing where there is no such work. */
  alsoStopping?(
    tx: TenantTx,
    turnIds: string[],
    from?: { conversation: Conversation; authorKey: string },
  ): Promise<string[] | undefined>;
  /** Erases what is kept of this person's words beyond conversations. */
  erasePerson?(tx: TenantTx, authorKey: string): Promise<void>;
  /** One member takes another's place. */
  passOn?(tx: TenantTx, from: string, to: string): Promise<void>;
}

@Injectable()
export class TurnExtensions {
  readonly all: TurnExtension[] = [];

  register(extension: TurnExtension): void {
    this.all.push(extension);
  }
}
