import { sha256 } from '#libs/foundation';
import {
  asTold,
  bindSession,
  type CloseReason,
  closeSession,
  type Evidence,
  type Handover,
  memoryChanges,
  opening,
  type Session,
  SessionLimits,
  type Sight,
  successorOf,
} from '#libs/sessions';
import { readChapter, readPast } from '../afterwards/chapter.js';
import type { Workplace } from './workplace.js';

const SHRINKING = 3;

/** The session that a turn runs in, which the turn may have to replace. */
export class TurnSession {
  /** What a new session and a request are fitted to. */
  window: number;
  private session: Session;
  private readonly limits: SessionLimits;
  /** What the opening said, and what a runtime's stored history is tied to. */
  private readonly premise: string;

  constructor(private readonly place: Workplace) {
    const { claim, model } = place;
    const { runtime, name, role, compaction } = claim.bot.settings;
    this.session = claim.session;
    this.limits = new SessionLimits(model, compaction);
    this.window = this.limits.window;
    // An agent that has been told the company's memory cannot unlearn it for people from outside.
    const audience = claim.turn.terms.hasOutsiders ? ['outsiders'] : [];
    this.premise = sha256(
      JSON.stringify([
        runtime,
        name,
        role,
        claim.bot.workspaceId,
        model.provider.id,
        model.provider.api,
        ...audience,
        ...place.instructions,
      ]),
    );
  }

  get id(): string {
    return this.session.id;
  }

  get isOutdated(): boolean {
    return this.session.premise !== null && this.session.premise !== this.premise;
  }

  /** No runtime can read another's history. */
  async hasOtherRuntime(): Promise<boolean> {
    const { claim, log } = this.place;
    const sql = `select r.settings->>'runtime' as runtime from turn t join bot_revision r using (bot_id, revision)
      where conversation_id = $1 and session_id = $2 and status in ('done', 'silent') order by position desc limit 1`;
    const [last] = await log.write((tx) => tx.rows<{ runtime: string }>(sql, [claim.conversation.id, this.session.id]));
    return last !== undefined && last.runtime !== claim.bot.settings.runtime;
  }

  /** The runtime's id for the session, if the runtime is known to hold its opening. */
  get resumableId(): string | undefined {
    const { agentSessionId, hasAnswered } = this.session;
    return (hasAnswered || this.place.claim.approach === 'continue') && agentSessionId ? agentSessionId : undefined;
  }

  /** For an agent that holds the opening already. */
  get memoryNews(): string[] {
    return memoryChanges(this.place.claim.memory, this.session.memory, this.window);
  }

  lacksRoom(requestTokens: number): boolean {
    return this.limits.lacksRoom(this.session, requestTokens);
  }

  /** Compacts it or hands it off. With `isMidTurn`, this turn's own work so far is part of that. Resolves with the latest tool calls. */
  async renew(isMidTurn: boolean): Promise<Evidence['tools']> {
    const { claim, log, renewals, watchdog } = this.place;
    // The log is read, so all that it has been given has to be stored first.
    await log.write(() => undefined);
    const chapter = await log.write((tx) =>
      readChapter(tx, claim.conversation.id, this.session, isMidTurn ? claim.turn.id : undefined),
    );
    await this.replace(
      await renewals.handOver({ ...claim, log }, { ...chapter, window: this.window }, watchdog.signal),
    );
    return chapter.evidence.tools;
  }

  /** For a new session that has overflowed at once: the estimates were too low, or the provider's window is smaller than it was entered. */
  shrink(): Promise<void> {
    this.window /= SHRINKING;
    return this.replace('unusable');
  }

  async replace(ending: CloseReason | Handover): Promise<void> {
    const { claim, log, gateway } = this.place;
    const closed = this.session.id;
    this.session = await log.write(async (tx) => {
      await closeSession(tx, closed, ending);
      const session = await successorOf(tx, claim.conversation.id, closed);
      await tx.rows('update turn set session_id = $2 where id = $1', [claim.turn.id, session.id]);
      return session;
    });
    gateway.models.startOver();
    const cause = typeof ending === 'string' ? { reason: ending, why: null } : { reason: ending.how, why: ending.why };
    log.add({ type: 'session_replaced', data: { closed, sessionId: this.session.id, ...cause } });
  }

  /** Resolves with what the agent has to be told first. */
  open(agentSessionId: string, sight: Sight): Promise<string> {
    const { bot, conversation, memory } = this.place.claim;
    return this.place.log.write(async (tx) => {
      const [past] = await Promise.all([
        readPast(tx, conversation.id, this.session),
        bindSession(tx, this.session.id, agentSessionId, this.premise, asTold(memory)),
      ]);
      return [
        opening(bot.settings, conversation.kind, memory, past, this.window, sight),
        ...this.place.instructions,
      ].join('\n\n');
    });
  }
}
