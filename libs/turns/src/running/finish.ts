import type { LogWriter } from '#libs/audit';
import { settleAbandonedCalls } from '#libs/billing';
import { addDelivery, addMessage, attachmentsOfTurn, takeBackObserved } from '#libs/conversations';
import { CHANGES, storableKey } from '#libs/foundation';
import { closeSession, markAnswered, markStopped } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { addHold } from '#libs/workspaces';
import type { Ending, TurnStatus } from '../turn.js';
import type { Claim } from './claim.js';
import { outcomeOf } from './outcome.js';

/** A repository that keeps failing must not block its conversation for good. */
const LAST_LANDING_ATTEMPT = 6;

export interface Finished {
  status: TurnStatus;
  /** The tenant has turns that may have been waiting for this one. */
  othersWait: boolean;
}

/** The three steps that end a turn. Each can be done again, so a worker that dies between them leaves nothing half done. */
export async function finish(claim: Claim, ending: Ending, log: LogWriter): Promise<Finished> {
  const { work } = ending;
  if (!work) return log.write((tx) => writeOutcome(tx, claim, ending, undefined, log));

  await storeEnding(claim, ending, log);

  const landing = await claim.repository.land(work.commit).catch((error: unknown) => {
    if (claim.turn.attempts < LAST_LANDING_ATTEMPT) throw error;
  });

  if (landing && 'commit' in landing) return log.write((tx) => writeOutcome(tx, claim, ending, landing.commit, log));
  const holds: Ending['holds'] = [{ ...work, reason: landing ? 'conflict' : 'stopped' }, ...ending.holds];
  return log.write((tx) => writeOutcome(tx, claim, { ...ending, holds }, undefined, log));
}

/** Once this is stored, the turn can be finished without its agent. */
export function storeEnding({ turn }: Claim, ending: Ending, log: LogWriter): Promise<unknown> {
  return log.write((tx) => tx.rows('update turn set ending = $2 where id = $1', [turn.id, JSON.stringify(ending)]));
}

async function writeOutcome(
  tx: TenantTx,
  { turn, bot, session, conversation }: Claim,
  ending: Ending,
  commit: string | undefined,
  log: LogWriter,
): Promise<Finished> {
  const { id: turnId, conversationId, requesterId } = turn;
  const files = turn.hasActed ? await attachmentsOfTurn(tx, turnId) : [];
  const { status, outcome, text } = outcomeOf(ending, commit, files, turn.terms);
  const [ended] = await tx.rows<{ sessionId: string; othersWait: boolean }>(
    `update turn set status = $2, outcome = $3, ending = null, lease_until = null, ended_at = now() where id = $1
     returning session_id as "sessionId", pg_notify('${CHANGES}', id::text),
       exists (select from turn where ended_at is null and status = 'queued') as "othersWait"`,
    [turnId, status, JSON.stringify(outcome)],
  );
  if (!ended) throw new Error('A locked turn has vanished.');

  const occasion = { ...turn.terms, turnId };
  if (text !== undefined) {
    const [kind, authorName] =
      status === 'done' ? (['reply', bot.settings.name] as const) : (['notice', 'Workmate'] as const);
    addMessage(tx, {
      conversationId,
      kind,
      authorKey: storableKey('bot', bot.id),
      authorName,
      content: { text },
      turnId,
      sentAt: new Date(),
    });
    await addDelivery(tx, conversation, occasion, { kind: 'text', text });
  }
  for (const { id, problem } of files)
    if (outcome.sentFiles && !problem)
      await addDelivery(tx, conversation, occasion, { kind: 'file', attachmentId: id });
  for (const hold of ending.holds)
    await addHold(tx, { ...hold, workspaceId: bot.workspaceId, conversationId, turnId, requesterId });
  if (ending.isUnheard) await takeBackObserved(tx, conversationId, turnId);
  if (ending.spoiledSession) await closeSession(tx, ended.sessionId, 'unusable');
  else if (status === 'cancelled' && !ending.isUnheard) await markStopped(tx, ended.sessionId);
  else if ('answer' in ending.result && !(session.hasAnswered && !session.wasStopped && session.id === ended.sessionId))
    await markAnswered(tx, ended.sessionId);
  await settleAbandonedCalls(tx, turnId);
  log.add({
    type: 'turn_ended',
    data: { status, code: outcome.error?.code ?? null, commit: commit ?? null },
    payload: outcome,
  });
  return { status, othersWait: ended.othersWait };
}
