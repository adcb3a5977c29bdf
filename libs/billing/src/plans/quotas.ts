import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';

/** Null sets no limit of the plan's own. */
export interface Quotas {
  bots: number | null;
  concurrentTurns: number | null;
  storageMb: number | null;
}

const OWN_PLAN = 'plan where slug = (select plan from account)';

/** SQL for the turns that the tenant may run at once, by the operator's word or else by its plan. Null where neither says. */
export const TURNS_AT_ONCE = `coalesce((select concurrent_turns from tenant), (select concurrent_turns from ${OWN_PLAN}))`;

export async function quotasOf(tx: TenantTx): Promise<Quotas> {
  const [quotas] = await tx.rows<Quotas>(
    `select bots, ${TURNS_AT_ONCE} as "concurrentTurns", storage_mb as "storageMb" from (select) as one left join (select * from ${OWN_PLAN}) as own on true`,
  );
  if (!quotas) throw new Error('An outer join returned no row.');
  return quotas;
}

/** Before a bot is added. The account stays locked, so two requests cannot both take the last place. */
export async function requireRoomForBot(tx: TenantTx): Promise<void> {
  const [, { bots }, existing] = await Promise.all([
    tx.rows('select from account for no key update'),
    quotasOf(tx),
    tx.rows('select from bot where not is_retired'),
  ]);
  if (bots !== null && existing.length >= bots)
    throw new Refusal(
      'conflict',
      'quota_exceeded',
      `The company's plan allows ${bots} ${bots === 1 ? 'bot' : 'bots'}, and it has ${existing.length}. Ask the operator for a larger plan.`,
    );
}
