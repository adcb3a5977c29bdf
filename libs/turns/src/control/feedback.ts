import type { Thumb } from '#libs/conversations';
import type { TenantTx } from '#libs/tenancy';
import { noteRegret } from './regrets.js';

export interface Feedback {
  memberId: string;
  rating: Thumb['direction'];
  at: Date;
}

/** Each person's newest thumb counts. Taking one off leaves the other, if they have put both. */
export async function rateTurn(
  tx: TenantTx,
  turnId: string,
  memberId: string,
  { direction, isRemoved, at }: Pick<Thumb, 'direction' | 'isRemoved' | 'at'>,
): Promise<void> {
  await tx.rows(
    `insert into feedback as f (turn_id, member_id, direction, at) values ($1, $2, $3, $4)
     on conflict (tenant_id, turn_id, member_id) do update set direction = $3, at = $4
       where f.at <= $4 and ($3 is not null or f.direction = $5)`,
    [turnId, memberId, isRemoved ? null : direction, at, direction],
  );
  if (direction === 'down' && !isRemoved) await noteRegret(tx, [turnId]);
}

export function feedbackOn(tx: TenantTx, turnId: string): Promise<Feedback[]> {
  const sql =
    'select member_id as "memberId", direction as rating, at from feedback where turn_id = $1 and direction is not null order by at';
  return tx.rows<Feedback>(sql, [turnId]);
}
