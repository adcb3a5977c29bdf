import { Inject, Injectable } from '@nestjs/common';
import { literally, Outbox, tell } from '#libs/conversations';
import { CHANGES, CodedError, CONFIG, type Config } from '#libs/foundation';
import { Sandboxes } from '#libs/sandbox';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { WORDS } from '../words.js';
import type { Claim } from './claim.js';
import type { Lease } from './lease.js';

/** A link that has just been cut is usually back within this, and nobody needs to hear of it. */
const GRACE_MS = 15_000;

/** Lets the turns of a bot whose machine is back be claimed. If there were any, the caller wakes the tenant. */
export async function unpark(tx: TenantTx, botId: string): Promise<boolean> {
  const sql =
    'update turn set parked_until = null where bot_id = $1 and ended_at is null and parked_until is not null returning 1';
  return (await tx.rows(sql, [botId])).length > 0;
}

/** A turn whose agent is on a machine that is away goes back to the queue, where it holds no place. */
@Injectable()
export class Parking {
  /** No machine is to blame for the time that the server was down. */
  private readonly startedAt = Date.now();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly sandboxes: Sandboxes,
    private readonly outbox: Outbox,
  ) {}

  /** True if it has gone back. One that has waited long enough loses its footing instead. */
  async parks(claim: Claim, lease: Lease): Promise<boolean> {
    const { turn, tenant, conversation, footing, approach, concurrentTurns } = claim;
    if (footing instanceof CodedError || approach === 'finish' || approach === 'cancel') return false;
    const { machine } = footing.runtime;
    if (!machine) return false;
    const place = { tenantId: tenant.id, conversationId: conversation.id, concurrentTurns, elsewhere: machine.place };
    if (await this.sandboxes.answers(place)) {
      if (turn.parkedSince)
        await this.db.run(tenant.id, (tx) => tx.rows('update turn set parked_since = null where id = $1', [turn.id]));
      return false;
    }

    const { connectorWaitMs } = this.config.turns;
    const isParked = await this.db.run(tenant.id, async (tx) => {
      // Before the turn's row, in the order in which a machine's arrival takes them.
      const seenAt = (await machine.awaySince(tx))?.getTime();
      await lease.renew(tx);
      const now = Date.now();
      // A machine can seem to be online all the while that no worker gets through.
      const awaySince = Math.max(this.startedAt, Math.min(seenAt ?? now, turn.parkedSince?.getTime() ?? now));
      const deadline = Math.max(turn.createdAt.getTime(), awaySince) + connectorWaitMs;
      if (deadline <= now || turn.isStopped) return false;
      const tellAt = awaySince + Math.min(GRACE_MS, connectorWaitMs / 4);
      const lookAgainAt = seenAt ? new Date(tellAt <= now ? deadline : tellAt) : null;
      const [parked] = await tx.rows<{ wasTold: boolean }>(
        `update turn set status = 'queued', lease_until = null, attempts = attempts - 1, has_continued = has_continued and not $2,
           parked_since = coalesce(parked_since, now()), parked_until = $3, told_of_absence = told_of_absence or $4 where id = $1
         returning (select told_of_absence from turn where id = $1) as "wasTold", pg_notify('${CHANGES}', id::text)`,
        [turn.id, approach === 'continue', lookAgainAt, tellAt <= now],
      );
      const { language, isAddressed, cause } = turn.terms;
      if (tellAt <= now && !parked?.wasTold && isAddressed && !cause?.isMuted) {
        const minutes = Math.ceil((deadline - now) / 60_000);
        await tell(tx, conversation, language, WORDS[language].machineAway(literally(machine.ownerName), minutes));
      }
      return true;
    });
    if (isParked) this.outbox.wake(tenant.id);
    else
      claim.footing = new CodedError(
        'connector_offline',
        `This bot works on the machine of ${machine.ownerName}, which has stayed offline. Ask again once "workmate connect" runs there.`,
      );
    return isParked;
  }
}
