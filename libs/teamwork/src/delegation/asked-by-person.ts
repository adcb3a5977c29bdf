import { authorKeyOf } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { TurnAtWork } from '#libs/turns';

/** For what outlasts a chain, and so would escape its limits: only a member's own request to this bot can lead to it. */
export async function requirePerson(tx: TenantTx, { turn, conversation }: TurnAtWork): Promise<void> {
  const { cause } = turn.terms;
  const sql = `select from chain_step join turn on id = turn_id where chain_id = $1 and conversation_id = $2 and not terms ? 'cause' limit 1`;
  const isAsked =
    !cause || (cause.kind === 'result' && (await tx.rows(sql, [cause.chainId, conversation.id])).length > 0);
  if (!isAsked || turn.authorKey !== authorKeyOf(turn.requesterId))
    throw new Refusal('forbidden', 'forbidden', 'This can be done only when a member has asked you for it themselves.');
}
