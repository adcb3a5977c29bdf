import { findModel, type Utilities, type Utility } from '#libs/models';
import type { TenantDb } from '#libs/tenancy';
import type { Subject } from './errand.js';

/** The bot's utility model or, where it has none, its own. Its calls are billed to the turn. */
export async function utilityOf(
  db: TenantDb,
  utilities: Utilities,
  { tenant, bot, turn, log }: Subject,
  signal: AbortSignal,
): Promise<Utility> {
  const model = await db.run(tenant.id, (tx) => findModel(tx, bot.settings.utilityModel ?? bot.settings.model));
  return utilities.open(
    {
      tenant,
      model,
      log,
      payer: { botId: bot.id, memberId: turn.requesterId, turnId: turn.id, pots: turn.terms.cause?.pots },
    },
    signal,
  );
}
