import type { LogWriter } from '#libs/audit';
import { messagesOfTurns } from '#libs/conversations';
import { sha256 } from '#libs/foundation';
import type { ProvidedModel } from '#libs/models';
import {
  bindSession,
  type CloseReason,
  closeSession,
  opening,
  SEED_MESSAGES,
  type Session,
  type Sight,
  successorOf,
} from '#libs/sessions';
import { earlierTurnIds } from '../turn.js';
import type { Claim } from './claim.js';

/** The session that a turn runs in, which the turn may have to replace. */
export class TurnSession {
  private session: Session;
  /** What the opening said, and what a runtime's stored history is tied to. */
  private readonly premise: string;

  constructor(
    private readonly claim: Claim,
    private readonly model: ProvidedModel,
    private readonly log: LogWriter,
  ) {
    const { runtime, name, role } = claim.bot.settings;
    this.session = claim.session;
    this.premise = sha256(
      JSON.stringify([runtime, name, role, claim.bot.workspaceId, model.provider.id, model.provider.api]),
    );
  }

  get isOutdated(): boolean {
    return this.session.premise !== null && this.session.premise !== this.premise;
  }

  /** The runtime's id for the session, if the runtime is known to hold its opening. */
  get resumableId(): string | undefined {
    const { agentSessionId, hasAnswered } = this.session;
    return (hasAnswered || this.claim.approach === 'continue') && agentSessionId ? agentSessionId : undefined;
  }

  async replace(reason: CloseReason): Promise<void> {
    const closed = this.session.id;
    this.session = await this.log.write(async (tx) => {
      await closeSession(tx, closed, reason);
      const session = await successorOf(tx, this.claim.conversation.id, closed);
      await tx.rows('update turn set session_id = $2 where id = $1', [this.claim.turn.id, session.id]);
      return session;
    });
    this.log.add({ type: 'session_replaced', data: { closed, sessionId: this.session.id, reason } });
  }

  /** Resolves with what the agent has to be told first. */
  open(agentSessionId: string, sight: Sight): Promise<string> {
    const { bot, conversation } = this.claim;
    return this.log.write(async (tx) => {
      await bindSession(tx, this.session.id, agentSessionId, this.premise);
      const turnIds = await earlierTurnIds(tx, conversation.id, this.session.number, SEED_MESSAGES);
      const history = await messagesOfTurns(tx, conversation.id, turnIds, SEED_MESSAGES);
      return opening(bot.settings, conversation.kind, history, this.model.contextTokens, sight);
    });
  }
}
