import { Refusal } from '#libs/foundation';
import { opensSession } from '#libs/sessions';
import type { TenantTx } from '#libs/tenancy';
import { findTurn } from '#libs/turns';
import { type Exchange, readRecording, type Recording } from './recording.js';

const MOST_TURNS = 1000;

const INCOMPLETE = new Refusal(
  'conflict',
  'log_too_old',
  "The turn's session began under a version of Workmate that could not replay.",
);

/** The turns, oldest first, that have to be played for an agent to be where it was when it was given `exchange`. */
export async function leadUpTo(
  tx: TenantTx,
  recording: Recording,
  exchange: Exchange | undefined,
): Promise<Recording[]> {
  if (!exchange || opensSession(exchange.text)) return [];
  const rows = await tx.rows<{ id: string }>(
    `select id from turn t where conversation_id = $1 and fence < $2
       and exists (select from event where turn_id = t.id and type = 'prompt' and data->>'sessionId' = $3)
     order by fence limit $4`,
    [recording.turn.conversationId, recording.turn.fence, exchange.sessionId, MOST_TURNS + 1],
  );
  if (rows.length > MOST_TURNS)
    throw new Refusal(
      'too_large',
      'session_too_long',
      `A replay can go through ${MOST_TURNS} earlier turns of a session, and this one has more.`,
    );
  const earlier: Recording[] = [];
  for (const { id } of rows) {
    const turn = await findTurn(tx, id);
    if (turn) earlier.push(await readRecording(tx, turn));
  }
  const [first] = earlier;
  if (!first?.exchanges.some(({ sessionId, text }) => sessionId === exchange.sessionId && opensSession(text)))
    throw INCOMPLETE;
  // Its session may have been renewed in the middle of that turn.
  return [...(await leadUpTo(tx, first, first.exchanges[0])), ...earlier];
}
