import { record } from '#libs/audit';
import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { GrantedIntegration } from './integration.js';

/** Makes these bots the ones that have the integration, and records each difference. */
export async function setGrants(
  tx: TenantTx,
  actorId: string,
  { id, slug, bots: before }: Pick<GrantedIntegration, 'id' | 'slug' | 'bots'>,
  wanted: string[],
): Promise<void> {
  const bots = await tx.rows<{ id: string; slug: string }>('select id, slug from bot where slug = any($1)', [wanted]);
  const unknown = wanted.find((each) => !bots.some((bot) => bot.slug === each));
  if (unknown) throw new Refusal('invalid', 'bot_unknown', `bots: there is no bot "${unknown}".`);
  const ids = bots.map((bot) => bot.id);
  await tx.rows('delete from integration_grant where integration_id = $1 and bot_id <> all($2)', [id, ids]);
  await tx.rows(
    'insert into integration_grant (integration_id, bot_id) select $1, unnest($2::uuid[]) on conflict do nothing',
    [id, ids],
  );
  for (const bot of new Set([...before, ...wanted])) {
    if (before.includes(bot) === wanted.includes(bot)) continue;
    const action = wanted.includes(bot) ? 'integration_granted' : 'integration_revoked';
    await record(tx, { action, actorId, data: { integration: slug, bot } });
  }
}
